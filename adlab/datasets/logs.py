"""Understands a user's log: which rows form a series, and what kind each signal is."""

from dataclasses import replace

import numpy as np

from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.datasets.dataset import Dataset
from adlab.reading.choices import Kind, column_named
from adlab.reading.table import Table
from adlab.series.event_table import time_texts
from adlab.series.gaps import short
from adlab.series.keys import find_keys, group_of
from adlab.series.kinds import guess_kind

_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
_MEANINGS = {
    "total": ("is a running total, so its increase is judged", "are running totals, so their increase is judged"),
    "angle": ("is an angle, so 359° lies next to 0°", "are angles, so 359° lies next to 0°"),
    "switch": ("is a switch with two states", "are switches with two states"),
}


def understood(data: Dataset, table: Table) -> Dataset:
    """Finds a log's series, and the kind of each signal.

    The user's choices come first, then the recorded guesses, then new guesses.
    """
    source, reading = table.source, table.reading
    keys = tuple(column_named(name, data.table) for name in reading.series or ())
    chosen = {column_named(name, data.table): kind for name, kind in reading.kinds.items()}
    data = replace(data, group=group_of(data.table[list(keys)])) if keys else data
    if not source.guesses.reads_logs or not _has_order(data):
        return data
    found = source.guesses.series
    if reading.series is None and data.group is None:
        found = _found_keys(data, table) if found is None else found
        keys = tuple(column_named(name, data.table) for name in found)
        data = replace(data, group=group_of(data.table[list(keys)])) if keys else data
    numbers = [name for name, dtype in data.features.dtypes.items() if dtype.kind == "f"]
    guessed = _guessed_kinds(data, keys) if source.guesses.kinds is None else source.guesses.kinds
    kinds = {name: kind for name, kind in (guessed | chosen).items() if kind != "level" and name in numbers}
    # A key that is a number is no signal. Like a switch, it is not judged and has no say in what is a series.
    log = _with(data, kinds=kinds | {name: "switch" for name in keys if name in numbers})
    if not log.is_series:
        return _with(data, source=source.but(guesses=source.guesses.but(series=found, kinds={})))
    log = _with(log, source=source.but(guesses=source.guesses.but(series=found, kinds=guessed)))
    return _with(log, notes=(*data.notes, *series_notes(log), *kind_notes(log), *log.gaps.notes))


def without_found_keys(data: Dataset) -> Dataset:
    """Treats the data as one series, unless the user named the keys."""
    source = data.source
    if source is None or source.reading.series is not None or not source.guesses.series:
        return data
    if "group" in source.reading.roles.values():
        return data
    of_several = {*series_notes(data), *kind_notes(data), *data.gaps.notes}
    notes = tuple(note for note in data.notes if note not in of_several)
    recorded = source.but(guesses=source.guesses.but(series=(), kinds={}))
    original = None if data.original is None else without_found_keys(data.original)
    return replace(data, group=None, kinds={}, source=recorded, notes=notes, original=original)


def _with(data: Dataset, **changes: object) -> Dataset:
    """A copy that keeps the parsed and sorted times, which none of these changes touches."""
    changed = replace(data, **changes)  # type: ignore[arg-type]
    vars(changed).update(moments=data.moments, rows=data.rows)
    return changed


def _has_order(data: Dataset) -> bool:
    try:
        return data.moments is not None
    except AdlabError:
        return False


def _found_keys(data: Dataset, table: Table) -> tuple[str, ...]:
    assert data.moments is not None
    names = [name for name in table.named("id") + table.named("feature") if name in data.table]
    rows = slice(None) if data.runs is None else (data.runs == data.runs.iloc[0]).to_numpy()  # runs may share stamps
    return find_keys(data.table[names][rows], data.features[rows], data.moments[rows])


def _guessed_kinds(data: Dataset, keys: tuple[str, ...]) -> dict[str, Kind]:
    timeline = data.rows.timeline
    begins = np.append(True, np.diff(timeline.units) != 0)
    signals = data.features.select_dtypes("number").drop(columns=list(keys), errors="ignore")
    kinds = {
        str(name): guess_kind(str(name), cells.to_numpy()[timeline.order], begins) for name, cells in signals.items()
    }
    return {name: kind for name, kind in kinds.items() if kind != "level"}


def time_in_words(data: Dataset) -> str:
    first, last = (short(time) for time in time_texts(data.rows, data.order[[0, -1]]))
    timeline, zone = data.rows.timeline, data.source and data.source.reading.timezone
    if not timeline.is_dated:
        return f"This is a log, in the order of {data.time_columns[0]}."
    size, unit = next((each for each in _UNITS if timeline.step % each[0] == 0), _UNITS[-1])
    pace = unit if timeline.step == size else f"{round(timeline.step / size, 6):,g} {unit}s"
    pace = f"every {pace}" if timeline.is_even else f"about every {pace}"
    clock = f", by the clock of {zone}" if zone else ""
    return f"This log runs from {first} to {last}{clock}, with a row {pace}."


def series_notes(data: Dataset) -> list[str]:
    if data.group is None:
        return []
    return [f"Each {data.group.name} has a series of its own: {data.group.nunique():,} in all."]


def kind_notes(data: Dataset) -> list[str]:
    notes, keys = [], data.source.series if data.source else ()
    for kind, (one, several) in _MEANINGS.items():
        names = [name for name, its in data.kinds.items() if its == kind and name not in keys]
        if names:
            notes.append(f"{listing(names)} {one if len(names) == 1 else several}.")
        if kind == "total":
            notes += filter(None, (_restarts(data, name) for name in names[:3]))
    return notes


def _restarts(data: Dataset, name: str) -> str:
    timeline = data.rows.timeline
    values = data.features[name].to_numpy()[timeline.order]
    known = np.flatnonzero(~np.isnan(values))
    falls = known[1:][(np.diff(values[known]) < 0) & (np.diff(timeline.units[known]) == 0)]
    times = [short(time) for time in time_texts(data.rows, timeline.order[falls[:3]])]
    if len(falls) > len(times):
        return f"{name} restarts {count(len(falls), 'time')}, first at {times[0]}. A restart is not flagged."
    return f"{name} restarts at {listing(times)}. A restart is not flagged." if times else ""
