from closer_cms.library.models import Document


class DecisionSet(Document):
    class Meta:
        proxy = True
