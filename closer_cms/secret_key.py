"""The key that signs sessions, where the environment gives none."""

import secrets
from functools import cache
from pathlib import Path


@cache
def stored_secret_key(data_dir: Path) -> str:
    """The installation's key, generated on first use and readable by its owner alone."""
    from filelock import FileLock  # slow to import, and `validate` has no use for it

    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data_dir / "secret_key"
    with FileLock(path.with_suffix(".lock")):  # the first of two processes decides
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
