"""Columns that are not measurements: IDs, codes, times, groups and free text."""

from itertools import pairwise

import numpy as np
import pandas as pd

from adlab.reading.cells import is_dates
from adlab.reading.choices import Role
from adlab.reading.labels import words_of
from adlab.reading.stamps import are_stamps
from adlab.reading.times import calendar_parts

Guess = tuple[Role, str]  # the role, and the reason for it
SAMPLE = 5000
ADDED_COLUMNS = ("anomaly_score", "flagged", "reason", "review")
_ID_WORDS = {"id", "uid", "uuid", "guid", "identifier"}
_COUNTER_WORDS = {"no", "nr", "number", "index", "key", "serial", "row", "code", "unnamed"}
_REMARK_WORDS = {"remark", "remarks", "comment", "comments", "note", "notes"}
_TIME_WORDS = {"time", "t", "date", "epoch", "step", "ts", "seconds"}
_CODE_NAMES = {"zip", "zipcode", "postcode", "postalcode", "plz", "postleitzahl", "pincode", "fips", "mcc"}
_CODED_THINGS = {"postal", "post", "zip", "pin", "area", "country", "region", "state", "branch", "store", "product"}


def is_code(name: str, column: pd.Series) -> bool:
    """Tells whether a column's numbers are codes, such as postal codes, and not measurements."""
    words = [word for word in words_of(name) if not word.isdigit()] or [""]
    if words[-1] not in _CODE_NAMES and not (words[-1] == "code" and _CODED_THINGS.intersection(words)):
        return False
    numbers = pd.to_numeric(column.dropna().head(SAMPLE), errors="coerce")
    return len(numbers) > 0 and bool((numbers % 1 == 0).mean() > 0.8)


def guess_roles(values: pd.DataFrame, reads_logs: bool = True) -> dict[str, Guess]:
    columns = dict(values.items())
    guesses = {name: _guess_role(name, column, place == 0) for place, (name, column) in enumerate(columns.items())}
    if any(role == "time" for role, _ in guesses.values()):
        return guesses  # beside a time, calendar parts and counters were added on purpose, as features
    if parts := calendar_parts(values):
        return guesses | dict.fromkeys(parts.values(), ("time", "it is a part of the date"))
    if reads_logs and (name := next((name for name in guesses if _holds_stamps(name, columns[name])), None)):
        return guesses | {name: ("time", "it holds time stamps")}
    for unit, cycle in pairwise(values.columns[:4]):
        if _counts_within(values[unit].head(SAMPLE), values[cycle].head(SAMPLE)):
            guesses[unit] = ("group", f"{cycle} starts again for each of its values")
            guesses[cycle] = ("time", f"it counts the rows of each value of {unit}")
            break
    return guesses


def _holds_stamps(name: str, column: pd.Series) -> bool:
    """Tells whether a column holds time stamps.

    Large numbers easily look like seconds since 1970, so a column of numbers also needs a name such as “time”.
    """
    words = set(words_of(name))
    if words & _ID_WORDS or (column.dtype.kind == "f" and not words & (_TIME_WORDS | {"stamp", "unix", "dt"})):
        return False
    return are_stamps(name, column)


def _counts_within(unit: pd.Series, cycle: pd.Series) -> bool:
    if cycle.dtype.kind != "f" or cycle.is_unique or not 2 <= unit.nunique() <= len(unit) / 5:
        return False
    steps = cycle.groupby(unit).diff().dropna()
    return len(steps) >= 10 and bool((steps == 1).all())


def _guess_role(name: str, values: pd.Series, is_first: bool) -> Guess:
    words, present = words_of(name) or [""], values.dropna() if values.hasnans else values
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
        return "ignored", "it is a code with too many values" if is_code(name, present) else "it is free text"
    return "feature", ""


def _of_numbers(words: list[str], numbers: pd.Series, is_first: bool) -> Guess:
    rises = _TIME_WORDS & set(words) and numbers.is_monotonic_increasing and numbers.iloc[-1] > numbers.iloc[0]
    if {"timestamp", "datetime"} & set(words) or words == ["date"] or rises:
        return "time", "of its name"
    is_counter = words[-1] in _COUNTER_WORDS or words[-1].endswith("id") or words[0] == "unnamed"
    if not (is_counter or is_first) or (numbers.head(SAMPLE) % 1 != 0).any():
        return "feature", ""
    unnamed = words[0] == "column"
    if is_counter and numbers.is_unique:
        return "id", "of its name"
    if is_first and len(numbers) >= (5 if unnamed else 20) and (np.diff(numbers) == 1).all():
        return "id", "it counts the rows"
    is_dense = numbers.max() - numbers.min() < 2 * len(numbers)
    if is_first and len(numbers) >= 20 and is_dense and numbers.is_unique:
        return "id", "its whole numbers lie close together and never repeat"
    if is_first and unnamed and numbers.min() >= 10_000 and numbers.nunique() > 0.9 * len(numbers):
        return "id", "it holds long whole numbers that hardly repeat"
    return "feature", ""
