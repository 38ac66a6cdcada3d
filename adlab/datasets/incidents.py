"""A table of start and end times, as stretches that were faults."""

import re
from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.datasets.dataset import Dataset
from adlab.datasets.knowledge import MOST_STRETCHES, Knowledge, Stretch
from adlab.datasets.stretches import rows_in, rows_of_series, time_text
from adlab.reading.choices import Reading
from adlab.reading.labels import words_of
from adlab.reading.table import Table
from adlab.reading.times import moments_of

_START_WORDS = {"start", "started", "starts", "begin", "began", "from", "since", "opened", "onset", "von", "beginn"}
_END_WORDS = {"end", "ended", "ends", "stop", "stopped", "to", "until", "closed", "resolved", "finish", "bis", "ende"}
_CLOCK = r"(?i)\d{1,2}:\d\d(?::[\d.]+)? ?(?:[ap]m)?"


def with_incidents(knowledge: Knowledge, read: Callable[[Reading], Table], data: Dataset) -> tuple[Knowledge, str]:
    """Adds a file's incidents to the knowledge, and gives a sentence on what was read.

    Incidents outside the data are left out.
    """
    if data.time is None:
        raise AdlabError("Incidents need a time column, and this data has none.")
    table = read(Reading())
    if any(re.match(r"\d+[-./:]\d", name) for name in table.shown):  # the first incident was taken for a header
        table = read(Reading(header=0))
    starts, ends = _starts_and_ends(table, data)
    if len(starts) > MOST_STRETCHES:
        raise AdlabError(f"The table has {len(starts):,} incidents, and the limit is {MOST_STRETCHES}.")
    cells, series = pd.concat([starts, ends.fillna(starts)]).sort_index(kind="stable"), _series(table, data)
    inside = _best_reading(_readings(cells, data), series, data)
    if not inside:
        raise AdlabError(f"No incident in {table.source.name} lies within the time that the data covers.")
    said = f"{count(len(inside), 'incident')} from {table.source.name} {'is' if len(inside) == 1 else 'are'} used."
    if outside := len(starts) - len(inside):
        said += f" {outside:,} more {'covers' if outside == 1 else 'cover'} no row of the data."
    return knowledge.but(stretches=[*knowledge.stretches, *inside]), said


def _starts_and_ends(table: Table, data: Dataset) -> tuple[pd.Series, pd.Series]:
    """Finds the columns of starts and ends by their names, or else takes the first two that hold times.

    An incident without an end is one moment.
    """
    is_dated = data.rows.timeline.is_dated
    numbers = list(table.values.select_dtypes("number"))
    names = list(table.shown)
    starts, ends = ([name for name in names if words & set(words_of(name))] for words in (_START_WORDS, _END_WORDS))
    if not (starts and ends):
        times = [name for name in names if name in table.named("time") or (not is_dated and name in numbers)]
        starts, ends = times[:1], times[1:2]
    if not ends:
        raise AdlabError(f"Incidents need a column “start” and a column “end”. This table has {listing(names)}.")
    dates = [name for name in table.named("time") if name not in starts + ends]
    first, last = (_cells(table.shown, columns, dates, is_dated) for columns in (starts, ends))
    if first.hasnans:
        raise AdlabError(f"Incident {int(first.isna().argmax()) + 1} has no start.")
    return first, last


def _cells(table: pd.DataFrame, names: list[str], dates: list[str], is_dated: bool) -> pd.Series:
    """The times of one end of the incidents, as text.

    The date and the time of day may stand in two columns, and the start and the end may share a date.
    """
    texts = {name: table[name].astype("str") for name in [*names, *dates]}
    clocks = [name for name in names if texts[name].dropna().str.fullmatch(_CLOCK).all()]
    days = [name for name in texts if name not in clocks]
    if is_dated and clocks and days and texts[clocks[0]].count():
        return texts[days[0]].str.removesuffix(" 00:00:00") + " " + texts[clocks[0]]
    return texts[names[0]]


def _is_series(name: str, data: Dataset) -> bool:
    with suppress(AdlabError):
        return bool(rows_of_series(name, data).any())
    return False


def _series(table: Table, data: Dataset) -> list[str]:
    """The group or run of each incident.

    It comes from a column that names them. Without one, an incident holds for all of them.
    """
    own = [str(part.name).lower() for part in (data.group, data.runs) if part is not None]
    for name, column in table.shown.items():
        cells = column.astype("str")
        may_name = str(name).lower() in own or column.dtype == "str"  # a number could be a count or a rank
        if own and may_name and any(_is_series(cell, data) for cell in cells.dropna().unique()[:20]):
            return cells.fillna("").tolist()
    return [""] * len(table.shown)


def _readings(cells: pd.Series, data: Dataset) -> list[list[str]]:
    """The ways to read the times. Each lists every start and its end in turn.

    A few dates seldom show whether the day comes first, so the data decides later.
    """
    cells = cells.reset_index(drop=True)
    if not data.rows.timeline.is_dated:
        is_number = pd.to_numeric(cells, errors="coerce").notna().all()
        numbers = cells.astype(float) if is_number else moments_of(cells)
        if not (is_number or cells.str.fullmatch(_CLOCK).all()):
            raise AdlabError(f"The data's time is a number, so “{cells[0]}” is not one of its times.")
        return [[time_text(number) for number in numbers]]
    readings = []
    for order in (r"\3-\2-\1", r"\3-\1-\2"):
        with suppress(AdlabError):
            readings.append([_as_iso(_year_first(cell, order)) for cell in cells])
    return readings or [[_as_iso(cell) for cell in cells]]  # which names the cell that cannot be read


def _year_first(cell: str, order: str) -> str:
    with_century = re.sub(r"^(\d{1,2}[-./]\d{1,2}[-./])(\d\d)\b", r"\g<1>20\2", cell)
    return re.sub(r"^(\d{1,2})[-./](\d{1,2})[-./](\d{4})", order, with_century)


def _as_iso(cell: str) -> str:
    """Writes one time in ISO form. Each cell is read alone, since a list kept by hand mixes its spellings."""
    if re.fullmatch(r"\d{10}(\.\d+)?|\d{13}", cell):
        return str(pd.Timestamp(float(cell) / (1000 if len(cell) == 13 and cell.isdigit() else 1), unit="s", tz="UTC"))
    try:
        date = re.match(r"(\d{4})-(\d{1,2})-(\d{1,2})", cell)
        stamp = pd.Timestamp(cell.replace(",", " ")) if re.search(r"\d{4}", cell) else pd.NaT
        if stamp is pd.NaT or (date and stamp.month != int(date[2])):
            raise ValueError(cell)
    except (ValueError, OverflowError) as error:
        raise AdlabError(f"“{cell}” cannot be read as a date. Write it as 2024-03-09 14:30.") from error
    return str(stamp) if ":" in cell or stamp != stamp.normalize() else str(stamp.date())


def _inside(times: list[str], series: list[str], data: Dataset) -> list[Stretch]:
    """Keeps the incidents that lie inside the data.

    A list of incidents often covers more time, and more machines, than the data does.
    """
    known = {name for name in set(series) if not name or _is_series(name, data)}
    stretches = [
        Stretch(kind="fault", start=start, end=end, series=name)
        for start, end, name in zip(times[::2], times[1::2], series, strict=True)
        if name in known
    ]
    return [stretch for stretch in stretches if rows_in(stretch, data).any()]


def _best_reading(readings: list[list[str]], series: list[str], data: Dataset) -> list[Stretch]:
    """Takes the reading of the dates that puts the most incidents inside the data.

    With the day and the month swapped, some incidents end too early.
    """
    found = []
    for times in readings:
        with suppress(AdlabError):
            found.append(_inside(times, series, data))
    return max(found, key=len) if found else _inside(readings[0], series, data)
