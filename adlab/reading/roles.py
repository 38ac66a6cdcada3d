"""Columns that are not measurements: IDs, times and free text."""

import numpy as np
import pandas as pd

from adlab.reading.cells import is_dates
from adlab.reading.choices import Role
from adlab.reading.labels import words_of

ADDED_COLUMNS = ("anomaly_score", "flagged", "reason", "review")
_ID_WORDS = {"id", "uid", "udi", "uuid", "guid", "identifier"}
_COUNTER_WORDS = {"no", "nr", "number", "index", "key", "serial", "row", "code", "unnamed"}
_REMARK_WORDS = {"remark", "remarks", "comment", "comments", "note", "notes"}
_TIME_WORDS = {"time", "t", "date", "epoch", "step", "ts", "seconds"}


def guess_role(name: str, values: pd.Series, is_first: bool) -> tuple[Role, str]:
    """The role, and the reason for it."""
    words, present = words_of(name) or [""], values.dropna()
    if present.empty:
        return "ignored", "it is empty"
    if name in ADDED_COLUMNS[:2]:
        return "ignored", "adlab wrote it"
    if {words[0], words[-1]} & _ID_WORDS:
        return "id", "of its name"
    if pd.api.types.is_numeric_dtype(values):
        return _of_numbers(words, present, is_first)
    if is_dates(present):
        return "time", "it holds dates or times"
    distinct = present.nunique()
    if distinct == len(values) >= 5:
        return "id", "every value is different"
    if distinct > max(50, len(present) / 2) or name in ADDED_COLUMNS or words[-1] in _REMARK_WORDS:
        return "ignored", "it is free text"
    return "feature", ""


def _of_numbers(words: list[str], numbers: pd.Series, is_first: bool) -> tuple[Role, str]:
    rises = numbers.is_monotonic_increasing and numbers.iloc[-1] > numbers.iloc[0]
    if {"timestamp", "datetime"} & set(words) or words == ["date"] or (rises and _TIME_WORDS & set(words)):
        return "time", "of its name"
    if (numbers % 1 != 0).any():
        return "feature", ""
    unnamed = words[0] == "column"
    if (words[-1] in _COUNTER_WORDS or words[-1].endswith("id") or words[0] == "unnamed") and numbers.is_unique:
        return "id", "of its name"
    if is_first and len(numbers) >= (5 if unnamed else 20) and (np.diff(numbers) == 1).all():
        return "id", "it counts the rows"
    if is_first and unnamed and numbers.min() >= 10_000 and numbers.nunique() > 0.9 * len(numbers):
        return "id", "it holds long whole numbers that hardly repeat"
    return "feature", ""
