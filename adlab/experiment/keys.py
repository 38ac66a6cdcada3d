"""The one builder of cache keys. A key is derived from a value's content, so no class can leave an input out."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import joblib
import numpy as np
import pandas as pd
from pydantic import BaseModel

from adlab.datasets import Dataset

Marker = Enum("Marker", ["CELLS", "DATASET"])

_of_large_values: WeakKeyDictionary[Any, Hashable] = WeakKeyDictionary()


def key_of(value: Any) -> Hashable:
    """The cache key of a value.

    A dataclass is known by its fields. So a class that computes something lists its inputs as fields.
    """
    if value is None or isinstance(value, str | range | Path | datetime):
        return value
    if isinstance(value, int | float | np.generic):
        return type(value).__name__, value  # 1, 1.0 and True are equal, but are not written alike
    if isinstance(value, type):
        return value.__module__, value.__qualname__
    if isinstance(value, BaseModel):
        return type(value).__qualname__, value.model_dump_json()
    if isinstance(value, Mapping):
        return key_of(list(value.items()))
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray | bytes):
        return Marker.CELLS, joblib.hash(value, "sha1")
    if is_dataclass(value):
        return _of_dataclass(value)
    # A closure or a method would bring inputs that the key does not see.
    if hasattr(value, "__code__") and not value.__closure__ and not hasattr(value, "__self__"):
        return value.__code__.co_filename, value.__code__, key_of(value.__defaults__)
    raise TypeError(f"{value!r} cannot be part of a cache key. Pass what it depends on as arguments.")


def _of_dataclass(value: Any) -> Hashable:
    """The key of a dataclass, made from its fields.

    A frozen one that is compared by identity holds whole tables, so its key is derived only once.
    """
    is_large = value.__dataclass_params__.frozen and not value.__dataclass_params__.eq
    if is_large and value in _of_large_values:
        return _of_large_values[value]
    kind = Marker.DATASET if isinstance(value, Dataset) else key_of(type(value))
    key = kind, *(key_of(getattr(value, field.name)) for field in fields(value) if field.compare)
    if is_large:
        _of_large_values[value] = key
    return key


def may_hold(key: Hashable, digest: str) -> bool:
    """Whether a result may have come from the file with this digest.

    A dataset names its file. Cells without a dataset, such as a histogram's bars, may have come from any file.
    """
    leaves = list(_leaves(key))
    names_the_file = any(isinstance(leaf, str) and digest in leaf for leaf in leaves)
    return names_the_file or (Marker.CELLS in leaves and Marker.DATASET not in leaves)


def _leaves(key: Hashable) -> Iterator[Hashable]:
    if isinstance(key, tuple):
        for part in key:
            yield from _leaves(part)
    else:
        yield key
