"""Signs of life for work that takes over a second. They go to stderr, and only if that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def working(label: str, total: int | None = None) -> Iterator[Callable[[], object]]:
    """Shows a clock, or with a total a bar. Call what it yields after each step."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm  # slow to import, for a command in a commit hook

    layout = None if total and total > 1 else "{desc}: {elapsed}"
    done = Event()
    with tqdm(desc=label, total=total, bar_format=layout, delay=1, miniters=0, leave=False) as bar:

        def keep_time() -> None:  # tqdm draws only when a step ends, and one step may be all there is
            while not done.wait(0.5):
                bar.update(0)

        Thread(target=keep_time, daemon=True).start()
        try:
            yield bar.update
        finally:
            done.set()


def with_progress(steps: Iterable[T], label: str) -> Iterator[T]:
    with working(label, len(steps) if isinstance(steps, Sized) else None) as advance:
        for step in steps:
            yield step
            advance()
