from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "closer_cms.review"

    def ready(self) -> None:
        from closer_cms.library.signals import storing
        from closer_cms.review.receivers import note_writers

        storing.connect(note_writers)
