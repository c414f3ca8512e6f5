"""Sessions as files in the data folder, for SQLite, where writing any row waits for the lock."""

from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends import file

from closer_cms.storage.database import make_data_folder


class SessionStore(file.SessionStore):
    @classmethod
    def _get_storage_path(cls) -> Path:
        folder = settings.DATA_DIR / "sessions"
        if not folder.is_dir():
            make_data_folder()
            folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    @classmethod
    def all_keys(cls) -> list[str]:
        prefix = settings.SESSION_COOKIE_NAME
        return [path.name.removeprefix(prefix) for path in cls._get_storage_path().glob(f"{prefix}*")]
