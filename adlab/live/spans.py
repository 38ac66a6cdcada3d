"""Stretches of a series. A *place* is a row's position in the timeline's order."""

from typing import NamedTuple

import numpy as np

from adlab.core.arrays import Flags, Ints
from adlab.series.timeline import Timeline


class Span(NamedTuple):
    """A range of places in a series. Both `first` and `last` are included."""

    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    @property
    def part(self) -> slice:
        return slice(self.first, self.last + 1)

    def widened(self, margin: int, within: "Span") -> "Span":
        return Span(max(self.first - margin, within.first), min(self.last + margin, within.last))


def series_firsts(timeline: Timeline) -> Ints:
    return np.flatnonzero(np.diff(timeline.units, prepend=-1))


def series_around(timeline: Timeline, place: int) -> Span:
    its = np.flatnonzero(timeline.units == timeline.units[place])
    return Span(int(its[0]), int(its[-1]))


def place_of(timeline: Timeline, row: int) -> int:
    return int(np.argmax(timeline.order == row))


def runs_of(flags: Flags) -> list[list[int]]:
    """Returns the first and the last index of each unbroken run of True values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return (edges - [0, 1]).tolist()
