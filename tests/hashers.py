from django.contrib.auth.hashers import PBKDF2PasswordHasher


class QuickHasher(PBKDF2PasswordHasher):
    """The production algorithm, so that a real server accepts what a test has stored."""

    iterations = 1
