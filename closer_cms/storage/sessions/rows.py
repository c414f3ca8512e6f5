"""Sessions as rows, for PostgreSQL, where several machines share them."""

from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    @classmethod
    def all_keys(cls) -> list[str]:
        return list(cls.get_model_class().objects.values_list("session_key", flat=True))
