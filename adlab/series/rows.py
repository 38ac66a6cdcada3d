"""Features with what places each row: its time and its group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core.arrays import Ints
from adlab.series.timeline import Timeline, in_seconds, on_the_clock, unit_names


@dataclass(frozen=True, eq=False)
class PlacedRows:
    """`time` holds the cells as they were read, and `moments` the times that they name."""

    features: pd.DataFrame
    time: pd.Series | None = None
    moments: pd.Series | None = None
    group: pd.Series | None = None

    @cached_property
    def units(self) -> pd.Series:
        return unit_names(self.group, len(self.features))

    @cached_property
    def timeline(self) -> Timeline:
        assert self.moments is not None
        return Timeline(self.moments, self.group)

    @cached_property
    def clock(self) -> pd.Series:
        assert self.time is not None and self.moments is not None
        return on_the_clock(self.time, self.moments)

    def take(self, rows: Ints) -> "PlacedRows":
        parts = (self.features, self.time, self.moments, self.group)
        return PlacedRows(*(None if part is None else part.iloc[rows].reset_index(drop=True) for part in parts))  # type: ignore[arg-type]

    def followed_by(self, later: "PlacedRows", kept: int) -> "PlacedRows":
        """The later rows, and after them the last `kept` rows of each unit that came before them all."""
        if self.moments is None or later.moments is None or self.timeline.is_dated != later.timeline.is_dated:
            return later
        firsts = pd.Series(in_seconds(later.moments)).groupby(later.units).min()
        is_before = in_seconds(self.moments) < self.units.map(firsts).to_numpy(float)
        order = self.timeline.order[is_before[self.timeline.order]]
        last = self.take(np.asarray(pd.Series(order).groupby(self.units.to_numpy()[order]).tail(kept)))
        pairs = zip(*((rows.features, rows.time, rows.moments, rows.group) for rows in (later, last)), strict=True)
        return PlacedRows(*(None if new is None or old is None else _joined(new, old) for new, old in pairs))  # type: ignore[arg-type]


def _joined(new: pd.Series, old: pd.Series) -> pd.Series:
    joined = pd.concat([new, old], ignore_index=True)
    return joined.rename(old.name) if isinstance(joined, pd.Series) else joined
