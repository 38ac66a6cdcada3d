"""The harmful side of a column. A value on the other side counts as the usual one, so it adds nothing to a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from adlab.core.arrays import Floats, Ints
from adlab.datasets.knowledge import Side
from adlab.preprocessing.base import ContextColumn, ContextStep
from adlab.series.rows import PlacedRows


def bounds(sides: Sequence[Side | None], usual: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest value that each column may keep."""
    is_high, is_low = (np.array([side == harmful for side in sides], bool) for harmful in ("high", "low"))
    return np.where(is_high, usual, -np.inf), np.where(is_low, usual, np.inf)


@dataclass
class HarmfulSides(ContextStep):
    """Replaces a value on the harmless side with the usual one.

    It is for numbers that are measured against their group or their hour, and runs before any window.
    """

    sides: Mapping[str, Side]

    def fit(self, signals: Sequence[ContextColumn], rows: PlacedRows, train: Ints) -> Self:
        usual = np.array([each.values.iloc[train].median() for each in signals])
        least, greatest = bounds([self.sides.get(each.name) for each in signals], usual)
        self.bounds_ = {each.name: (least[place], greatest[place]) for place, each in enumerate(signals)}
        return self

    def apply(self, signal: ContextColumn, rows: PlacedRows) -> ContextColumn:
        return replace(signal, values=signal.values.clip(*self.bounds_[signal.name]))
