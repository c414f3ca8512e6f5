from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def with_progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Show a bar once the work has taken a second, and only on a terminal."""
    return tqdm(steps, desc=label, total=total, delay=1, disable=None, leave=False)
