"""The sign-in form, and who is locked out of it."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.admin.forms import AdminAuthenticationForm
from django.core.validators import MaxLengthValidator
from django.db.models import Sum
from django.utils import timezone

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignInForm(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Capitals count.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The stock form leaves this to the browser, and a failed attempt is stored in a column of limited width.
        self.fields["username"].validators.append(MaxLengthValidator(self.username_field.max_length or 0))


def locked_out_usernames() -> set[str]:
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    by_client = recent.values("username", "ip_address").annotate(failures=Sum("failures_since_start"))
    return {client["username"] for client in by_client.filter(failures__gte=settings.AXES_FAILURE_LIMIT)}
