"""The events among some flagged rows, each with its start, its end and its peak."""

from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags, Floats, Ints
from adlab.series.events import event_numbers
from adlab.series.rows import PlacedRows


def numbers_by_row(rows: PlacedRows, flags: Flags, gap: int) -> pd.Series:
    """Returns each row's event number, counted from 1. It is missing for a row that is not flagged."""
    timeline, numbers = rows.timeline, np.empty(len(flags), int)
    numbers[timeline.order] = event_numbers(flags[timeline.order], timeline.starts(), gap) + 1
    return pd.Series(numbers, dtype="Int64").mask(numbers == 0)


def time_texts(rows: PlacedRows, chosen: Ints) -> list[Any]:
    assert rows.moments is not None
    if rows.timeline.is_dated:
        return rows.clock.iloc[chosen].dt.strftime("%Y-%m-%d %H:%M:%S").tolist()
    return rows.moments.iloc[chosen].tolist()


def events_among(rows: PlacedRows, flags: Flags, scores: Floats, gap: int) -> pd.DataFrame:
    """Returns a table with one row for each event, in order of time, unit by unit.

    `peak_row` counts from 0, and `rows` is the number of flagged rows in the event.
    """
    order = rows.timeline.order[flags[rows.timeline.order]]
    members = pd.DataFrame({"row": order, "score": scores[order]}, order)
    grouped = members.groupby(numbers_by_row(rows, flags, gap).iloc[order].to_numpy(int))
    first, last, peak = (
        each.to_numpy(int) for each in (grouped["row"].first(), grouped["row"].last(), grouped["score"].idxmax())
    )
    times = {name: time_texts(rows, chosen) for name, chosen in {"start": first, "end": last, "peak": peak}.items()}
    unit = {} if rows.group is None else {"unit": rows.group.iloc[first].astype("str").fillna("").tolist()}
    unit |= {} if rows.runs is None else {"run": rows.runs.iloc[first].tolist()}
    return pd.DataFrame(
        unit | times | {"rows": grouped.size().to_numpy(), "peak_row": peak, "peak_score": scores[peak]}
    )
