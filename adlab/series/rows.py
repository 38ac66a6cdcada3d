"""Rows of features, together with each row's time and group."""

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, Ints
from adlab.series.timeline import Timeline, in_seconds, on_the_clock, unit_names


@dataclass(frozen=True, eq=False)
class PlacedRows:
    """Holds the features of some rows, with each row's time, group and run.

    `time` holds the cells as they were read, and `moments` the times that they name. A *unit* is a group, such as a
    machine. A *series* is one run of one unit, where there are several `runs`.
    """

    features: pd.DataFrame
    time: pd.Series | None = None
    moments: pd.Series | None = None
    group: pd.Series | None = None
    runs: pd.Series | None = None

    @cached_property
    def units(self) -> pd.Series:
        return unit_names(self.group, len(self.features))

    @cached_property
    def series_names(self) -> pd.Series:
        return self.units if self.runs is None else self.units + "/" + unit_names(self.runs, len(self.runs))

    @cached_property
    def series_numbers(self) -> Ints:
        """Numbers each row by its series, in the timeline's order. A series has the same number in every file."""
        timeline = self.timeline
        firsts = timeline.order[np.diff(timeline.units, prepend=-1) != 0]
        return np.array([crc32(name.encode()) for name in self.series_names.iloc[firsts]], np.int64)[timeline.units]

    @cached_property
    def timeline(self) -> Timeline:
        assert self.moments is not None
        return Timeline(self.moments, self.group if self.runs is None else self.series_names)

    @cached_property
    def clock_seconds(self) -> Floats:
        return in_seconds(self.clock)

    @cached_property
    def clock(self) -> pd.Series:
        assert self.time is not None and self.moments is not None
        return on_the_clock(self.time, self.moments)

    @property
    def _parts(self) -> tuple[pd.DataFrame | pd.Series | None, ...]:
        return self.features, self.time, self.moments, self.group, self.runs

    def take(self, rows: Ints) -> "PlacedRows":
        parts = self._parts
        return PlacedRows(*(None if part is None else part.iloc[rows].reset_index(drop=True) for part in parts))  # type: ignore[arg-type]

    def followed_by(self, later: "PlacedRows", kept: int) -> "PlacedRows":
        """Returns the `later` rows, with some of these rows appended as their history.

        The history of a unit is its last `kept` rows from before its first row in `later`.
        """
        if self.moments is None or later.moments is None or self.timeline.is_dated != later.timeline.is_dated:
            return later
        if self.runs is not None or later.runs is not None:  # a run does not go on from another
            return later
        firsts = pd.Series(in_seconds(later.moments)).groupby(later.units).min()
        is_before = in_seconds(self.moments) < self.units.map(firsts).to_numpy(float)
        order = self.timeline.order[is_before[self.timeline.order]]
        last = self.take(np.asarray(pd.Series(order).groupby(self.units.to_numpy()[order]).tail(kept)))
        pairs = zip(later._parts, last._parts, strict=True)
        return PlacedRows(*(None if new is None or old is None else _joined(new, old) for new, old in pairs))  # type: ignore[arg-type]


def _joined(new: pd.Series, old: pd.Series) -> pd.Series:
    joined = pd.concat([new, old], ignore_index=True)
    return joined.rename(old.name) if isinstance(joined, pd.Series) else joined
