import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def stored_secret_key(data_dir: Path) -> str:
    """The installation's key, generated on first use and readable by its owner alone."""
    path = data_dir / "secret_key"
    if not path.exists():
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as fresh, suppress(FileExistsError):
            fresh.write(secrets.token_urlsafe(50))
            fresh.flush()
            path.hardlink_to(fresh.name)  # whole or not at all, and the first of two processes wins
    return path.read_text()
