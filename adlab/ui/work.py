"""Shared results, computed once, with a bound on memory and a queue for heavy work."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache
from streamlit.runtime.scriptrunner import get_script_run_ctx

from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.core.hosting import CACHE_BYTES
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.memory import weight
from adlab.experiment.value import Choice

T = TypeVar("T")
Status = Callable[[str, float], None]
MOST_WAITING = 60
_TICK = 0.25

progress_slot: ContextVar[Any] = ContextVar("progress_slot", default=None)
_cache: LRUCache[Hashable, tuple[Any, int]] = LRUCache(CACHE_BYTES, getsizeof=lambda entry: entry[1])
_lock = threading.Lock()
_under_way: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


class Lane:
    def __init__(self, at_once: int, waiting: int) -> None:
        self._running, self._admitted = threading.Semaphore(at_once), threading.Semaphore(at_once + waiting)

    @contextmanager
    def turn(self, status: Status) -> Iterator[None]:
        if not self._admitted.acquire(blocking=False):
            raise AdlabError("The queue for slow work is full. Try again in a minute, or choose a quicker detector.")
        try:
            with _holding(self._running, status, "Waiting for other visitors' work"):
                yield
        finally:
            self._admitted.release()


# Separate lanes, so that a neural network holds up only other work as slow as itself.
SLOW, ORDINARY = Lane(at_once=1, waiting=8), Lane(at_once=2, waiting=MOST_WAITING)


def lane_for(data: Dataset | None, detectors: Iterable[Choice]) -> Lane:
    keys = [key for choice in detectors for key in choice.params.get("members", [choice.key])]  # type: ignore[union-attr]
    entries = [DETECTORS[key] for key in keys]
    rows, columns = data.features.shape if data else (0, 0)
    is_slow = any(entry.neural or (entry.quadratic and rows > 10_000) for entry in entries)
    return SLOW if is_slow or rows * columns > 1_000_000 else ORDINARY


@contextmanager
def _holding(lock: Any, status: Status, waiting_for: str) -> Iterator[None]:
    while not lock.acquire(timeout=_TICK):
        status(waiting_for, 0)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def showing(title: str) -> Iterator[Status]:
    """A progress bar. Each update also lets Streamlit cancel work that the visitor has moved on from."""
    if not title or not get_script_run_ctx(suppress_warning=True):
        yield lambda text, share: None
        return
    slot, last = progress_slot.get() or st.empty(), -_TICK

    def status(text: str, share: float) -> None:
        nonlocal last
        if time.monotonic() - last >= _TICK:
            last = time.monotonic()
            slot.progress(min(share, 1.0), f"{text}…")

    status(title, 0)
    try:
        with progress.listening(lambda share: status(title, share)):
            yield status
    finally:
        slot.empty()


def remember(key: Hashable, compute: Callable[[], T], title: str = "", lane: Lane | None = None) -> T:
    """The key must cover all that the value depends on. Without a title, nothing is drawn."""
    with _lock:
        if key in _cache:
            return _cache[key][0]
        only_one = _under_way.setdefault(key, threading.Lock())
    with showing(title) as status, _holding(only_one, status, title):
        with _lock:
            if key in _cache:
                return _cache[key][0]
        with lane.turn(status) if lane else nullcontext():
            value = compute()
        # The floor stands for what is computed later, on first use, and kept with the value.
        entry = value, min(weight(value) + 200_000, CACHE_BYTES // 3)
        with _lock:
            _cache[key] = entry
    return value
