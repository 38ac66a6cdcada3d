"""A rough count of the bytes that a value holds, for the bounds on caches and uploads."""

from contextlib import suppress
from types import FunctionType, MethodType, ModuleType

import numpy as np
import pandas as pd

from adlab.datasets import Dataset


def weight(value: object) -> int:
    """Roughly how many bytes a value holds.

    A dataset inside something else is left out, as it is counted where it is kept.
    """
    seen, waiting, total = {}, [value], 0
    while waiting:
        item = waiting.pop()
        if id(item) in seen or (isinstance(item, Dataset) and item is not value):
            continue
        seen[id(item)] = item
        total += 64
        if isinstance(item, pd.DataFrame):
            total += int(item.memory_usage().sum())
        elif isinstance(item, np.ndarray | pd.Series | pd.Index) or hasattr(type(item), "nbytes"):
            total += int(item.nbytes) if not isinstance(item, type) else 0  # type: ignore[attr-defined]
        elif isinstance(item, str | bytes):
            total += len(item)
        elif isinstance(item, dict | list | tuple):
            waiting += item.values() if isinstance(item, dict) else item
        elif not isinstance(item, int | float | type | FunctionType | MethodType | ModuleType):
            with suppress(TypeError):
                waiting.append(item.__getstate__())
    return total
