"""Takes the noting of sign-ins over from Django, which would wait for the library's lock to do it."""

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class AccountsConfig(AppConfig):
    name = "closer_cms.accounts"

    def ready(self) -> None:
        user_logged_in.disconnect(dispatch_uid="update_last_login")  # `attempts.Attempts` does it
