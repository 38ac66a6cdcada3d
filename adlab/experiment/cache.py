"""Results that all visitors share, each computed once, under a bound on memory."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from adlab.core import progress
from adlab.core.hosting import CACHE_BYTES
from adlab.experiment.keys import key_of, may_hold
from adlab.experiment.memory import weight
from adlab.experiment.queue import WorkQueue, has_turn, holding

T = TypeVar("T")
LATER_GROWTH = 200_000  # bytes, for what a value computes on first use and keeps

_cache: LRUCache[Hashable, tuple[Any, int]] = LRUCache(CACHE_BYTES, getsizeof=lambda entry: entry[1])
_lock = threading.Lock()
_under_way: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_other_stores: list[Callable[[str], None]] = []
_watchers: dict[int, list[str]] = {}


def remember(work: Callable[..., T], *arguments: Any, title: str = "", queue: WorkQueue | None = None) -> T:
    """Gives `work(*arguments)`, from the cache if it is there.

    The work must depend on its arguments alone. `title` names it while the visitor waits.
    """
    key = key_of([work, *arguments])
    with _lock:
        if key in _cache:
            return _cache[key][0]
        same_work = _under_way.setdefault(key, threading.Lock())
    # A thread that holds a queue slot skips this lock, to avoid a deadlock.
    with progress.task(title), nullcontext() if has_turn.get() else holding(same_work):
        with _lock:
            if key in _cache:
                return _cache[key][0]
        with _watching_removals() as removed:
            with queue.turn() if queue else nullcontext():
                value = work(*arguments)
            size = min(weight(value) + LATER_GROWTH, CACHE_BYTES // 3)
            with _lock:
                if not any(may_hold(key, digest) for digest in removed):
                    _cache[key] = value, size
    return value


@contextmanager
def _watching_removals() -> Iterator[list[str]]:
    """Gives the digests of the files that are removed meanwhile, whose results must not be kept."""
    removed: list[str] = []
    with _lock:
        _watchers[id(removed)] = removed
    try:
        yield removed
    finally:
        with _lock:
            del _watchers[id(removed)]


def forget(digest: str) -> None:
    """Drops all that was computed from the file with this digest."""
    with _lock:
        for key in [key for key in _cache if may_hold(key, digest)]:
            del _cache[key]
        for removed in _watchers.values():
            removed.append(digest)
    for release in _other_stores:
        release(digest)


def on_forget(release: Callable[[str], None]) -> Callable[[str], None]:
    """Registers a function that drops what is held elsewhere of a file."""
    _other_stores.append(release)
    return release
