"""A bounded store of results that were worked out from content, shared by a process's threads."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Memo(Generic[Result]):
    """Unlike `lru_cache`, it keeps a short key instead of the content, and counts results by their size.

    A key is a hash of all that the result depends on, so no result can go stale.
    """

    def __init__(self, capacity: int, size_of: Callable[[Result], int] = lambda result: 1) -> None:
        self._room, self._size_of = capacity, size_of
        self._results: OrderedDict[Hashable, Result] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, work_out: Callable[[], Result]) -> Result:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = work_out()
        with self._lock:
            if key not in self._results:
                self._results[key] = result
                self._room -= self._size_of(result)
            while self._room < 0:
                self._room += self._size_of(self._results.popitem(last=False)[1])
        return result
