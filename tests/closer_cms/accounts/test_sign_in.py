import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import F
from django.test import Client
from django.urls import reverse

from closer_cms.accounts.sign_in import locked_out_usernames
from tests.support import PASSWORD


def sign_in(username, password=PASSWORD, **extra):
    return Client().post(reverse("admin:login"), {"username": username, "password": password}, **extra)


@pytest.fixture
def locked_out(editor):
    """Changing the browser's name, or padding the username, earns no more tries."""
    for number in range(settings.AXES_FAILURE_LIMIT):
        sign_in("editor" + " " * number, "wrong", HTTP_USER_AGENT=f"Browser {number}")
    return editor


def test_after_five_wrong_passwords_even_the_right_one_is_refused(locked_out):
    response = sign_in("editor")

    assert response.status_code == 429
    assert "After 5 wrong passwords, “editor” cannot sign in from here for 15 minutes." in response.text


def test_a_lockout_spares_other_people_and_other_addresses(locked_out, reviewer):
    assert sign_in("reviewer").status_code == 302
    assert sign_in("editor", REMOTE_ADDR="127.0.0.2").status_code == 302


def test_a_lockout_ends_by_itself(locked_out):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - settings.AXES_COOLOFF_TIME)

    assert locked_out_usernames() == set()
    assert sign_in("editor").status_code == 302


def test_a_lead_sees_a_lockout_and_lifts_it(locked_out, lead, client_of):
    client = client_of(lead)
    assert "Lift the lockout" in client.get(reverse("people:person", args=[locked_out.id])).text

    client.post(reverse("people:lift_lockout", args=[locked_out.id]))

    assert sign_in("editor").status_code == 302


@pytest.mark.parametrize("username", ["a" * 300, "a\0b", "nobody"])
def test_an_odd_username_gets_the_form_again(db, username):
    response = sign_in(username)

    assert response.status_code == 200
    assert response.context["form"].errors
