"""Results that all visitors share, each computed once, under a bound on memory. Every cache key is built here."""

import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import joblib
import numpy as np
import pandas as pd
from cachetools import LRUCache
from pydantic import BaseModel

from adlab.core import progress
from adlab.core.hosting import CACHE_BYTES
from adlab.experiment.memory import weight
from adlab.experiment.queue import WorkQueue, has_turn, holding

T = TypeVar("T")
LATER_GROWTH = 200_000  # bytes, for what a value computes on first use and keeps

_cache: LRUCache[Hashable, tuple[Any, int]] = LRUCache(CACHE_BYTES, getsizeof=lambda entry: entry[1])
_lock = threading.Lock()
_under_way: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_other_stores: list[Callable[[str], None]] = []


def key_of(value: Any) -> Hashable:
    """A class whose content is large names itself with an attribute `cache_key`."""
    if value is None or isinstance(value, str | int | float | np.generic | range | Path):
        return value
    if isinstance(value, type):
        return value.__module__, value.__qualname__
    if hasattr(value, "cache_key"):
        return value.cache_key
    if isinstance(value, BaseModel):
        return value.model_dump_json()
    if isinstance(value, Mapping):
        return key_of(list(value.items()))
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        return joblib.hash(value)
    if is_dataclass(value):
        return key_of([type(value), *(getattr(value, field.name) for field in fields(value))])
    # A closure or a method would bring inputs that the key does not see.
    if hasattr(value, "__code__") and not value.__closure__ and not hasattr(value, "__self__"):
        return value.__code__.co_filename, value.__code__, key_of(value.__defaults__)
    raise TypeError(f"{value!r} cannot be part of a cache key. Pass what it depends on as arguments.")


def remember(work: Callable[..., T], *arguments: Any, title: str = "", queue: WorkQueue | None = None) -> T:
    """`work(*arguments)`, which must depend on nothing else. `title` names the work while the visitor waits."""
    key = key_of([work, *arguments])
    with _lock:
        if key in _cache:
            return _cache[key][0]
        same_work = _under_way.setdefault(key, threading.Lock())
    # Whoever has a turn must not wait for someone who is still in the queue.
    with progress.task(title), nullcontext() if has_turn.get() else holding(same_work):
        with _lock:
            if key in _cache:
                return _cache[key][0]
        with queue.turn() if queue else nullcontext():
            value = work(*arguments)
        size = min(weight(value) + LATER_GROWTH, CACHE_BYTES // 3)
        with _lock:
            _cache[key] = value, size
    return value


def forget(digest: str) -> None:
    """Drops all that was computed from the file with this digest."""
    with _lock:
        for key in [key for key in _cache if digest in repr(key)]:
            del _cache[key]
    for release in _other_stores:
        release(digest)


def on_forget(release: Callable[[str], None]) -> Callable[[str], None]:
    """Registers a function that drops what is held elsewhere of a file."""
    _other_stores.append(release)
    return release
