"""The rows of one machine, in order of time, as the parts of the detector read them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from adlab.core.arrays import Flags, Floats, Ints
from adlab.series.rows import PlacedRows

PAUSE_STEPS = 10


@dataclass(frozen=True)
class Log:
    """The rows of one machine, in order of time.

    `rows` are positions in the table. The other arrays follow their order.
    `runs` tells apart the series whose times may overlap, and `starts` is set where an unbroken stretch begins.
    `clock` is the local time in seconds, where the rows have dates. `step` is the usual time between two rows,
    and a longer `pause` than this ends a stretch.
    """

    rows: Ints
    seconds: Floats
    clock: Floats | None
    runs: Ints
    starts: Flags
    step: float
    pause: float
    column: Callable[[str], Floats]  # of the whole table

    @classmethod
    def of(cls, table: PlacedRows, places: Ints, pace: tuple[float, float] | None = None) -> "Log":
        """Makes the log of some rows of a table.

        `places` count in the timeline's order. `pace` is the step and the pause, if they are known already.
        """
        timeline = table.timeline
        rows, seconds, runs = timeline.order[places], timeline.seconds[places], table.series_numbers[places]
        steps, is_new = np.diff(seconds, prepend=np.nan), np.diff(runs, prepend=-1) != 0
        step, pause = pace or _pace(steps[~is_new & (steps > 0)])
        clock = table.clock_seconds[rows] if timeline.is_dated else None

        def column(name: str) -> Floats:
            return table.features[name].to_numpy(float)

        return cls(rows, seconds, clock, runs, is_new | (steps > pause), step, pause, column)

    def __len__(self) -> int:
        return len(self.rows)

    def values(self, name: str) -> Floats:
        return self.column(name)[self.rows]

    def only(self, wanted: Flags) -> "Log":
        """Keeps the wanted rows. A new stretch begins wherever rows were taken out."""
        places = np.flatnonzero(wanted)
        return replace(
            self,
            rows=self.rows[places],
            seconds=self.seconds[places],
            clock=None if self.clock is None else self.clock[places],
            runs=self.runs[places],
            starts=self.starts[places] | (np.diff(places, prepend=-2) > 1),
        )

    def between(self, first: int, last: int) -> "Log":
        part = slice(first, last + 1)
        starts = np.append(True, self.starts[first + 1 : last + 1])
        clock = None if self.clock is None else self.clock[part]
        return replace(
            self, rows=self.rows[part], seconds=self.seconds[part], clock=clock, runs=self.runs[part], starts=starts
        )

    @cached_property
    def first(self) -> Ints:
        """For each place, the first place of its stretch."""
        return np.maximum.accumulate(np.where(self.starts, np.arange(len(self)), 0))

    @cached_property
    def last(self) -> Ints:
        ends = np.where(np.append(self.starts[1:], True), np.arange(len(self)), len(self))
        return np.minimum.accumulate(ends[::-1])[::-1]

    @cached_property
    def ticks(self) -> Ints:
        """The time in usual steps. It is the same for a row in whichever file it comes."""
        return np.round(self.seconds / self.step).astype(np.int64)


def _pace(steps: Floats) -> tuple[float, float]:
    step = float(np.median(steps)) if len(steps) else 1.0
    return step, max(PAUSE_STEPS * step, PAUSE_STEPS / 2 * float(np.quantile(steps, 0.95)) if len(steps) else 0)
