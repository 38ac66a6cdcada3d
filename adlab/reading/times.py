"""Reads time columns as dates or times of day, and puts rows in order of time."""

import re
import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from adlab.core.arrays import Ints
from adlab.core.errors import AdlabError

_PARTS = {"year": (1700, 2200), "month": (1, 12), "day": (1, 31), "hour": (0, 24), "minute": (0, 59), "second": (0, 60)}
_SHORT_PARTS = {"yr": "year", "mo": "month", "mnth": "month", "hr": "hour", "min": "minute", "sec": "second"}
_CLOCK = r"(?i)^(\d{1,2})[:.](\d\d)(?:[:.](\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?$"
_CLOCK_FORMS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", " %I:%M%p", " %H.%M.%S")
_DATE_FORMS = ("%d/%m/%y", "%m/%d/%y", "%d/%b/%y", "%d/%B/%y", "%b/%d, %y", "%b/%y", "%d/%m/%Y", "%m/%d/%Y", "%d/%b/%Y")


def calendar_parts(columns: pd.DataFrame) -> dict[str, str]:
    """Finds the columns that hold the year, the month, the day and so on.

    It stops at the first part that is missing, and needs at least a year and a month.
    """
    named = {_SHORT_PARTS.get(name.lower(), name.lower()): name for name in columns.columns}
    parts = {}
    for part, limits in _PARTS.items():
        if part not in named or not _lies_within(columns[named[part]], limits):
            break
        parts[part] = named[part]
    return parts if len(parts) > 1 else {}


def _lies_within(column: pd.Series, limits: tuple[int, int]) -> bool:
    first = pd.to_numeric(column.dropna().head(5000), errors="coerce")
    return len(first) > 0 and bool(first.between(*limits).all())


def joined(columns: pd.DataFrame) -> tuple[pd.Series, list[str]]:
    """Joins time columns into one, and returns it with the names of the columns used.

    It joins calendar parts, or a date and a time of day. Otherwise it takes the first column.
    """
    if parts := calendar_parts(columns):
        numbers = pd.DataFrame(
            {part: pd.to_numeric(columns[name], errors="coerce").astype(float) for part, name in parts.items()}
        )
        numbers["day"] = numbers.get("day", 1)
        names = list(parts.values())
        return pd.to_datetime(numbers, errors="coerce").rename(", ".join(names)), names
    clocks = [name for name, column in columns.items() if _is_clock(column)]
    dates = [name for name, column in columns.items() if _all_match(column, r"[^:]+$") and name not in clocks]
    if clocks and dates:
        names = [str(dates[0]), str(clocks[0])]
        return (columns[names[0]] + " " + columns[names[1]].fillna("00:00")).rename(", ".join(names)), names
    return columns.iloc[:, 0], [columns.columns[0]]


def _all_match(column: pd.Series, pattern: str) -> bool:
    first = column.dropna().head(200)
    return column.dtype == "str" and len(first) > 0 and all(re.match(pattern, cell) for cell in first)


def _is_clock(column: pd.Series) -> bool:
    """Tells whether a column holds times of day. 18.00.00 is one, but 09.02.21 is a date."""
    return _all_match(column, _CLOCK) and not _dates(column.dropna().head(200))


def _hours(clocks: pd.Series) -> pd.Series:
    fields = clocks.str.extract(_CLOCK)
    hour, minute, second = (fields[position].astype(float) for position in range(3))
    hour = hour.where(fields[3].isna(), hour % 12 + 12 * (fields[3].str.lower() == "p"))
    return hour + minute / 60 + second.fillna(0) / 3600


def _over_days(hours: pd.Series) -> pd.Series:
    """Turns times of day into hours that keep counting past midnight.

    If the clock runs steadily one way, each jump the other way starts another day.
    """
    steps = hours.diff()
    for direction in (1, -1):
        jumps = steps * direction < 0
        if (steps[jumps].abs() > 12).all() or 4 * jumps.sum() <= (steps * direction > 0).sum():
            return hours + 24 * direction * jumps.cumsum()
    return hours


def _parse(cells: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)


def _forms(cell: str) -> Iterator[list[str]]:
    """Yields groups of formats that a date like this one may have, the most likely group first."""
    if re.match(r"\d{4}", cell):
        yield ["ISO8601"]
    mark = next(iter(re.findall(r"[-./ ]", cell)), "/")

    def with_clocks(*dates: str) -> list[str]:
        return [date.replace("/", mark) + clock for date, clock in product(dates, _CLOCK_FORMS)]

    yield with_clocks(*_DATE_FORMS)
    with warnings.catch_warnings(action="ignore"):
        guessed = dict.fromkeys(guess_datetime_format(cell, dayfirst=day_first) for day_first in (False, True))
    yield [form for form in guessed if form]
    yield with_clocks("%y/%m/%d", "%Y/%m/%d")


def _dates(times: pd.Series) -> list[pd.Series]:
    """Parses the cells as dates, once for each of the likeliest formats that fit every cell.

    Most formats are quickly ruled out by the first cell alone.
    """
    for forms in _forms(str(times.iloc[0])):
        readings = (_parse(times, form) for form in forms if _parse(times.head(1), form).notna().all())
        if whole := [reading for reading in readings if reading.notna().all()]:
            return whole
    return []


def dates_by_form(times: pd.Series, sample: pd.Series, share: float) -> list[pd.Series]:
    """Parses the cells as dates, once for each of the formats that fit the most cells.

    A format must fit at least `share` of the sample. Only the best formats are tried on the whole column.
    """
    shapes = sample.str.replace(r"\d+", "0", regex=True).str.replace("[A-Za-z]+", "a", regex=True)
    usual = sample[shapes == shapes.mode()[0]]
    if _is_clock(usual):
        return []
    for forms in _forms(usual.iloc[len(usual) // 2]):
        fits = {form: _parse(sample, form).count() for form in forms if _parse(usual.head(3), form).count()}
        if (most := max(fits.values(), default=0)) >= share * len(sample):
            readings = [_parse(times, form) for form, fit in fits.items() if fit >= most - 1]
            most = max(reading.count() for reading in readings)
            readings = [reading for reading in readings if reading.count() == most]
            if most == len(times):
                return readings
            # The other cells may be good too, as where a spreadsheet leaves out midnight.
            is_left = readings[0].isna()
            is_short = times[is_left].str.fullmatch(r"\d+\D\w+\D\d+").any()
            return (_readings(times) if is_short else []) or readings
    return [reading for reading in _readings(times) if reading.dtype.kind == "M"] if _readings(sample) else []


def _readings(times: pd.Series) -> list[pd.Series]:
    """Each way to read all of the cells: as they are, as times of day, or as dates."""
    if times.dtype.kind in "iufM":
        return [times if times.dtype.kind == "M" else times.astype(float)]
    times = times.astype("str")
    if _is_clock(times) and (hours := _hours(times)).notna().all():
        return [_over_days(hours)]
    if dates := _dates(times):
        return dates
    # A date and a time of day may each have any form, and a spreadsheet leaves out midnight.
    halves = times.str.extract(r"(?i)^(.+?)(?:,? (\d{1,2}[:.]\d\d(?:[:.][\d.]+)? ?(?:[ap]\.?m\.?)?))?$")
    since_midnight = pd.to_timedelta(_hours(halves[1].fillna("0:00")), unit="h").dt.round("ms")
    return [day + since_midnight for day in _dates(halves[0])] if since_midnight.notna().all() else []


def moments_of(times: pd.Series) -> pd.Series:
    """Converts a time column to values that sort: datetimes for dates, and hours for times of day.

    A blank takes the time of the row above, or one between its neighbours if the datetimes are sorted and unique. If
    the cells cannot be read as times, the rows are numbered in their stored order.
    """
    filled = (_evenly_filled(times) if times.dtype.kind == "M" and times.hasnans else times).ffill().bfill()
    readings = _readings(filled) if filled.count() else []
    if not readings:
        return pd.Series(np.arange(len(times), dtype=float), times.index, name=times.name)
    return likeliest(readings, filled)


def _evenly_filled(moments: pd.Series) -> pd.Series:
    """Fills each blank with a time between its neighbours, but only if the times are sorted and all different."""
    known = moments.dropna()
    is_sorted = known.is_monotonic_increasing or known.is_monotonic_decreasing
    return moments.interpolate() if len(known) > 1 and is_sorted and known.is_unique else moments


def likeliest(readings: list[pd.Series], times: pd.Series) -> pd.Series:
    """Chooses between readings of the same dates, such as day first and month first.

    It prefers a reading in which the rows are sorted, and raises an error if the order of the rows stays unclear.
    """
    if len(readings) == 1:
        return readings[0].rename(times.name)
    readings = [reading for reading in readings if reading.dropna().is_monotonic_increasing] or readings
    if not np.array_equal(order_of(readings[0]), order_of(readings[-1])):
        raise AdlabError(
            f"Dates such as “{times.iloc[0]}” in {times.name} can be read with the day or the month first, and the "
            "order differs. Sort the file by time, or write the year first."
        )
    # Swapping the day and the month makes long gaps, so the reading whose longest gap is shortest wins.
    return min(readings, key=lambda reading: reading.sort_values().diff().max()).rename(times.name)


def order_of(moments: pd.Series) -> Ints:
    if isinstance(moments.dtype, pd.DatetimeTZDtype):
        moments = moments.dt.tz_convert(None)
    return np.argsort(moments.to_numpy(), kind="stable")
