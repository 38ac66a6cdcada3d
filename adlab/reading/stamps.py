"""Time stamps as logs really have them: as numbers, in rare forms, in a time zone, and with a few bad cells."""

import re
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.reading.labels import words_of
from adlab.reading.times import dates_by_form, joined, likeliest, moments_of

Cells = TypeVar("Cells", pd.Series, pd.DataFrame)
SAMPLE, FEWEST_GOOD = 300, 0.9
_DATE_WORDS = {"date", "datetime", "timestamp", "datum", "fecha"}
_EPOCH_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
_EPOCH_SECONDS = (6.3e8, 4.1e9)  # from 1990 to 2100
_EXCEL_DAYS = (25_569, 73_050)  # from 1970 to 2100
_DIGIT_FORMS = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
# CST, IST and BST mean several zones. Cells with such a name are read by their own clock.
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9, "AEST": 10, "AEDT": 11}
_ZONE = r"(?: ?(?:Z|(?:UTC|GMT)?[+-]\d\d:?\d\d)| (?:UTC|[A-Z]{1,3}[TZ]))"
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
_REWRITES = (
    ("[\u00a0\u202f\u2009]| {2,}", " "),
    (r"^\[(.*)\]$", r"\1"),
    (r"(:\d\d:\d\d),(\d)", r"\1.\2"),  # 18:30:00,123
    (r"^(\d{1,2}/[A-Za-z]{3}/\d{4}):", r"\1 "),  # 01/Sep/2025:01:00:00
    (r"^(\d{1,4}) (\d{1,2}) (\d{2,4})( \d{1,2}:|$)", r"\1/\2/\3\4"),  # 04 03 2024 00:00
    (r"^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4})[ T](\d{1,2})h?$", r"\1 \2:00"),  # 04/03/24 00
)


@dataclass(frozen=True)
class Stamps:
    """Holds a table's time, the columns that it came from, and notes on how it was read.

    `time` holds datetimes or ISO text. If the cells cannot be read as dates, it holds the cells themselves.
    """

    time: pd.Series
    columns: list[str]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Read:
    """Holds parsed time stamps. `ahead` is how many minutes each clock is ahead of UTC, where the cells say so."""

    clock: pd.Series
    ahead: pd.Series | None = None
    form: str = ""


def are_stamps(name: str, cells: pd.Series) -> bool:
    sample = _sample(cells.dropna())
    try:
        return len(sample) >= 5 and _read(name, sample) is not None
    except AdlabError:  # they are dates, although they can be read in two ways
        return True


def read_stamps(columns: pd.DataFrame, zone: str | None) -> Stamps:
    varying = columns.loc[:, _sample(columns).nunique() > 1]
    cells, names = joined(columns)
    if len(names) == 1 and names[0] not in varying and not varying.columns.empty:  # a constant time is of no use
        cells, names = joined(varying)
    try:
        read = _read(str(cells.name), cells) if cells.count() else None
    except AdlabError:  # the order is unclear, which matters only to a step that needs it
        return Stamps(cells, names)
    if read is None:
        unused = [f"{cells.name} holds no dates, so the time zone is not used."] if zone else []
        return Stamps(cells, names, warnings=unused)
    is_bad = cells.notna() & (read.clock.isna() | _is_stray(read.clock))
    notes = [f"{cells.name} is read as {read.form}."] if read.form else []
    is_newest_first = read.clock[~is_bad].dropna().is_monotonic_decreasing and read.clock.max() > read.clock.min()
    if is_newest_first:
        notes.append("The newest row comes first in the file. A series is judged from its oldest row.")
    is_plain = cells.dtype == "str" and not zone and not is_bad.any() and cells.dropna().str.fullmatch(_ISO).all()
    read = replace(read, clock=read.clock.mask(is_bad))
    time = cells if is_plain and not (is_newest_first and cells.hasnans) else _placed(read, zone).rename(cells.name)
    return Stamps(time, names, notes, [_bad_cells(cells, is_bad)] if is_bad.any() else [])


def _sample(cells: Cells) -> Cells:
    return cells.iloc[np.unique(np.linspace(0, len(cells) - 1, min(SAMPLE, len(cells))).astype(int))]


def _bad_cells(cells: pd.Series, is_bad: pd.Series) -> str:
    rows = np.flatnonzero(is_bad)
    named = listing((f"“{str(cells.iloc[row])[:40]}” in row {row + 1:,}" for row in rows[:3]), 3)
    return (
        f"{cells.name} has {count(len(rows), 'cell')} without a fitting time, read as blank: {named}"
        f"{', among others' if len(rows) > 3 else ''}. Such a row keeps its place among its neighbours."
    )


def _read(name: str, cells: pd.Series) -> _Read | None:
    if cells.dtype.kind == "M":
        return _Read(cells)
    sample = _sample(cells.dropna())
    if cells.dtype.kind in "iuf" or pd.to_numeric(sample, errors="coerce").notna().mean() >= FEWEST_GOOD:
        return _of_numbers(name, pd.to_numeric(cells, errors="coerce").astype(float))
    if sample.astype("str").str.contains(r"\d\D+\d|\d{8}T").mean() < FEWEST_GOOD:
        return None
    # Several series share their stamps, so each different cell is parsed once.
    codes, different = pd.factorize(cells.astype("str"))
    if (read := _of_text(pd.Series(different, name=name))) is None:
        return None
    clock, ahead = (
        None if each is None else each.reindex(codes).set_axis(cells.index) for each in (read.clock, read.ahead)
    )
    return _Read(clock, ahead)


def _of_numbers(name: str, numbers: pd.Series) -> _Read | None:
    sample = _sample(numbers.dropna())

    def mostly(fits: pd.Series) -> bool:
        return bool(fits.mean() >= FEWEST_GOOD)

    def as_digits(cells: pd.Series, digits: int) -> pd.Series:
        whole = cells.where(cells.between(19 * 10 ** (digits - 2), 21 * 10 ** (digits - 2)) & (cells % 1 == 0))
        return pd.to_datetime(whole.astype("Int64").astype("str"), format=_DIGIT_FORMS[digits], errors="coerce")

    for digits in _DIGIT_FORMS:
        if mostly(as_digits(sample, digits).notna()):
            return _Read(as_digits(numbers, digits), form="the digits of a date, with the year first")
    for unit, size in _EPOCH_UNITS.items():
        if mostly((sample / size).between(*_EPOCH_SECONDS)):
            micro = (numbers.where((numbers / size).between(*_EPOCH_SECONDS)) * (1e6 / size)).round()
            return _Read(from_microseconds(micro), pd.Series(0, numbers.index), f"{unit} since 1970, in UTC")
    if _DATE_WORDS & set(words_of(name)) and mostly(sample.between(*_EXCEL_DAYS)):
        seconds = (numbers.where(numbers.between(*_EXCEL_DAYS)) - _EXCEL_DAYS[0]) * 86_400
        digits = 0 if seconds.round().nunique() == seconds.nunique() else 3  # a day's fraction is never exact
        return _Read(from_microseconds((seconds.round(digits) * 1e6).round()), form="Excel's day numbers")
    return None


def from_microseconds(numbers: pd.Series) -> pd.Series:
    moments = numbers.fillna(0).to_numpy(np.int64).astype("datetime64[us]")
    return pd.Series(moments, numbers.index, name=numbers.name).where(numbers.notna())


def _of_text(text: pd.Series) -> _Read | None:
    for pattern, instead in _REWRITES:
        if any(re.search(pattern, cell) for cell in _sample(text)):
            text = text.str.replace(pattern, instead, regex=True)
    ahead, zoned = None, rf"^(.*:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?)({_ZONE})$"
    if _sample(text).str.fullmatch(zoned).mean() > 0.5:
        zones = text.str.replace(zoned, r"\2", regex=True).where(text.str.fullmatch(zoned)).str.strip()
        text = text.str.replace(zoned, r"\1", regex=True)
        minutes = {zone: _minutes_ahead(zone) for zone in zones.dropna().unique()}
        ahead = None if None in minutes.values() else zones.map(minutes).astype(float).ffill().bfill()
    readings = dates_by_form(text, _sample(text), FEWEST_GOOD)
    readings = [each for each in readings if each.dropna().is_monotonic_decreasing and len(each) > 2] or readings
    return _Read(likeliest(readings, text), ahead) if readings else None


def _minutes_ahead(zone: str) -> int | None:
    if found := re.search(r"([+-])(\d\d):?(\d\d)", zone):
        return int(f"{found[1]}1") * (60 * int(found[2]) + int(found[3]))
    return 0 if zone == "Z" else 60 * _ZONE_HOURS[zone] if zone in _ZONE_HOURS else None


def _is_stray(clock: pd.Series) -> pd.Series:
    """Marks stamps that are far from both of their neighbours, as one with a mistyped year is.

    It marks none unless the rows are almost sorted by time.
    """
    known = clock.dropna()
    steps = np.diff(known.to_numpy("datetime64[us]").astype(np.int64)).astype(float)
    is_stray = np.zeros(len(known), bool)
    if len(steps) >= 20 and steps.any() and min(np.mean(steps > 0), np.mean(steps < 0)) <= 0.02:
        before, after = steps[:-1], steps[1:]
        usual = np.maximum(np.abs(before + after), np.median(np.abs(steps[steps != 0])))
        is_stray[1:-1] = np.minimum(np.abs(before), np.abs(after)) > 100 * usual
    return pd.Series(is_stray, known.index).reindex(clock.index, fill_value=False)


def _placed(read: _Read, zone: str | None) -> pd.Series:
    """Puts the stamps in the time zone `zone`. Without a zone, they keep the offsets from UTC that the cells name.

    Cells that name their own zone are converted to `zone`. The others are taken to show its local time already.
    """
    if read.ahead is None:
        return read.clock if zone is None else _localized(read.clock, zone)
    if zone is not None:
        return (read.clock - pd.to_timedelta(read.ahead, unit="min")).dt.tz_localize("UTC").dt.tz_convert(zone)
    return with_offsets(moments_of(read.clock), read.ahead.ffill().bfill()) if read.ahead.any() else read.clock


def _localized(clock: pd.Series, zone: str) -> pd.Series:
    """Attaches a time zone to local clock times.

    The hour that comes twice in autumn is told apart by the order of the rows, where that is possible.
    """
    skipped = pd.Timedelta(hours=1)
    try:
        return clock.dt.tz_localize(zone, ambiguous="infer", nonexistent=skipped)
    except ValueError:
        return clock.dt.tz_localize(zone, ambiguous=np.ones(len(clock), bool), nonexistent=skipped)


def with_offsets(clock: pd.Series, ahead: pd.Series) -> pd.Series:
    """Writes times as ISO text with their offset from UTC, such as “2024-03-31 18:00+02:00”.

    Only this form keeps both the true time and the local clock when the zone has no name.
    """
    offsets = {
        minutes: f"{'-' if minutes < 0 else '+'}{int(abs(minutes)) // 60:02}:{int(abs(minutes)) % 60:02}"
        for minutes in ahead.dropna().unique()
    }
    text = clock.astype("str").where(clock.notna()).str.replace(r"^(.{10})$", r"\1 00:00", regex=True)
    return text + ahead.map(offsets).astype("str")
