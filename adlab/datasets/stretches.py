"""The rows that a stated stretch of time covers, and the stretch that covers some rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, Flags, Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.datasets.dataset import Dataset
from adlab.datasets.knowledge import Stretch, StretchKind
from adlab.datasets.words import TECHNICAL, Words
from adlab.series.timeline import DAY, in_seconds, unit_names

# Fewer healthy rows than this show too little of a machine's life to be all that a detector knows.
FEWEST_HEALTHY_ROWS, LEAST_HEALTHY_SHARE = 200, 0.05
_ZONE = r":\d\d(?:\.\d+)?\s?(?:Z|UTC|[+-]\d\d:?\d\d)$"
_SLACK = 1e-6  # seconds, for the rounding of a stamp


def series_titles(data: Dataset) -> pd.Series | None:
    """Each row's series as the user knows it: its group, its run, or both."""
    parts = [part.astype("str").fillna("") for part in (data.group, data.runs) if part is not None]
    if not parts:
        return None
    return parts[0] if len(parts) == 1 else parts[0] + "/" + parts[1]


def rows_of_series(name: str, data: Dataset) -> Flags:
    """The rows of the group or run with this name.

    A group's name covers all of its runs, and a run's name all of its groups. A file's ending may be left out.
    """
    titles = series_titles(data)
    if titles is None:
        raise AdlabError(f"The data is one series, so a stretch cannot name the series “{name}”.")
    wanted = unit_names(pd.Series([name]), 1)[0]
    stems = None if data.runs is None else data.runs.str.replace(r"\.\w+(\.gz)?$", "", regex=True)
    for names in (titles, data.group, data.runs, stems):
        if names is not None and (found := (unit_names(names, len(data)) == wanted).to_numpy()).any():
            return found
    raise AdlabError(f"There is no series “{name}”. The series are {listing(titles.unique())}.")


def _has_zone(data: Dataset) -> bool:
    assert data.time is not None and data.moments is not None
    is_written = any(re.search(_ZONE, str(cell)) for cell in data.time.dropna().head(1))
    return is_written or not np.array_equal(data.rows.clock_seconds, in_seconds(data.moments))


def _times_and_limit(text: str, data: Dataset) -> tuple[Floats, float]:
    """The rows' times and a typed time, on one scale. A time without a zone is a time on the data's own clock."""
    rows = data.rows
    assert rows.moments is not None
    try:
        if not rows.timeline.is_dated:
            return rows.moments.to_numpy(float), float(text)
        stamp = pd.to_datetime(text, format="ISO8601")
    except ValueError as error:
        example = "a date such as 2024-03-09 14:30" if rows.timeline.is_dated else "a number, as the time column does"
        raise AdlabError(f"“{text}” is not a time of this data. Give {example}.") from error
    if stamp.tzinfo and _has_zone(data):
        return in_seconds(rows.moments), stamp.timestamp()
    return rows.clock_seconds, stamp.tz_localize(None).timestamp()


def rows_in(stretch: Stretch, data: Dataset) -> Flags:
    """The rows inside a stretch. Both ends count, and an end that is only a date stands for that whole day."""
    if data.time is None:
        raise AdlabError("A stretch of time needs a time column, and this data has none.")
    (since, start), (until, end) = (_times_and_limit(text, data) for text in (stretch.start, stretch.end))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", stretch.end):
        end += DAY - 1000 * _SLACK
    if end < start and since is until:
        raise AdlabError(f"The stretch {stretch.span} ends before it starts.")
    inside = (since >= start - _SLACK) & (until <= end + _SLACK)
    return inside & rows_of_series(stretch.series, data) if stretch.series else inside


def stretch_between(kind: StretchKind, first_row: int, last_row: int, data: Dataset) -> Stretch:
    if data.moments is None:
        raise AdlabError("A stretch of time needs a time column, and this data has none.")
    if not (0 <= first_row < len(data) and 0 <= last_row < len(data)):
        raise AdlabError("The stretch lies outside the data.")
    titles = series_titles(data)
    if titles is not None and titles.iloc[first_row] != titles.iloc[last_row]:
        raise AdlabError("A stretch must lie within one series. Mark each series by itself.")
    times = data.rows.clock if data.rows.timeline.is_dated else data.moments
    start, end = (time_text(each) for each in sorted(times.iloc[[first_row, last_row]]))
    return Stretch(kind=kind, start=start, end=end, series="" if titles is None else titles.iloc[first_row])


def time_text(moment: pd.Timestamp | float) -> str:
    return str(moment) if isinstance(moment, pd.Timestamp) else repr(float(moment)).removesuffix(".0")


def served_by_healthy_rows(data: Dataset) -> Flags:
    """The rows of each machine or sensor whose healthy stretches are long enough to train alone."""
    healthy = pd.Series(data.kept & (False if data.healthy is None else data.healthy))
    by_unit = pd.DataFrame({"healthy": healthy, "all": data.kept}).groupby(data.rows.units).transform("sum")
    return (by_unit["healthy"] >= np.maximum(FEWEST_HEALTHY_ROWS, LEAST_HEALTHY_SHARE * by_unit["all"])).to_numpy()


def with_stretches(stretches: Sequence[Stretch], data: Dataset) -> Dataset:
    """Applies the user's stretches of time to the data. Where stretches overlap, the later statement holds."""
    if not stretches:
        return data
    kinds = {kind: np.zeros(len(data), bool) for kind in ("healthy", "ignore", "fault")}
    for stretch in stretches:
        inside = rows_in(stretch, data)
        for kind, rows in kinds.items():
            rows[inside] = kind == stretch.kind
    labels, notes = data.labels.copy(), []
    if data.labelled:
        labels[kinds["healthy"]] = NORMAL
    elif kinds["fault"].any():
        labels[:] = NORMAL
        notes.append("The data has no labels of its own, so every row outside your faults counts as normal.")
    labels[kinds["fault"]] = ANOMALY
    data = replace(
        data,
        labels=labels,
        left_out=kinds["ignore"] | ~data.kept if kinds["ignore"].any() else data.left_out,
        healthy=kinds["healthy"] if kinds["healthy"].any() else None,
    )
    return replace(data, notes=(*data.notes, *notes, *filter(None, [healthy_note(data)])))


def healthy_note(data: Dataset, words: Words = TECHNICAL) -> str:
    if data.healthy is None:
        return ""
    rows = words.count(int(np.sum(data.healthy & data.kept)), "healthy")
    held_out = (
        f" They are no longer {words.either('held out', 'kept aside')} to check the result." if data.labelled else ""
    )
    served = served_by_healthy_rows(data)
    if served.all():
        return f"The {words.detector} learns from your {rows} alone.{held_out}"
    if served.any():
        group, train = data.rows.group.name, words.either("train", "are used")  # type: ignore[union-attr]
        return f"Your {rows} {train} alone for their own {group}. The others {train} as before.{held_out}"
    its_rows = data.kept & data.rows.units.isin(data.rows.units[data.healthy][:1]).to_numpy()
    needed = int(np.ceil(max(FEWEST_HEALTHY_ROWS, LEAST_HEALTHY_SHARE * its_rows.sum())))
    sources = f"your {rows} and the other {words.training_rows}"
    return f"The {words.detector} learns from {sources}. From {needed:,}, it uses yours alone."
