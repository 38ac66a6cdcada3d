"""The detector for one machine: all of its signals, and the score that joins their oddities."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from adlab.core import progress
from adlab.core.arrays import Floats, Ints
from adlab.datasets.knowledge import Side
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.points import AROUND
from adlab.detectors.patterns.signal import SHORTEST_WINDOW, Settings, Signal
from adlab.detectors.patterns.together import LASTING, Together
from adlab.series.kinds import Kind

MOST_FROM_AROUND = 0.8  # The oddity around a row adds less than this to its score, so alone it never passes 1.
# A row's own oddity below 1 is raised to a power, so that noise does not hide the oddity around the row.
WINDOW_FADING, POINT_FADING = 6, 12
GROWTH = 0.04  # Above 1 it grows this slowly, so that an oddity in many signals or widths ranks above a tall spike.
SPIKE_OVER_WINDOW = 1.5  # A spike counts for at most this times its shortest windows, since some spikes are routine.


class OddityKind(IntEnum):
    SPIKE, STUCK, APART, WINDOW, SCHEDULE = range(5)


class Findings:
    """For each row its strongest oddity: how large it is, the signal, the part that found it, and a window's width.

    `own` is known `wait` rows later. `scores` adds the oddity around the row, which needs the whole hindsight.
    """

    def __init__(self, rows: int) -> None:
        self.own, self.scores = np.zeros(rows), np.zeros(rows)
        self.signal, self.part, self.width, self.wait = (np.zeros(rows, np.int32) for _ in range(4))

    def offer(self, oddity: Floats, signal: int, part: OddityKind, width: int, wait: int) -> None:
        stronger = np.flatnonzero(oddity > self.own)
        self.own[stronger], self.signal[stronger], self.part[stronger] = oddity[stronger], signal, part
        self.width[stronger], self.wait[stronger] = width, wait

    @property
    def faded(self) -> Floats:
        power = np.where(self.width > 1, WINDOW_FADING, POINT_FADING)
        return np.minimum(self.own, 1) ** power + GROWTH * np.log(np.maximum(self.own, 1))

    @property
    def early_scores(self) -> Floats:
        """What each score is known to reach after `wait` rows."""
        return np.minimum(self.scores, self.faded)

    def put(self, rows: Ints, other: "Findings") -> None:
        for name, values in vars(other).items():
            getattr(self, name)[rows] = values


@dataclass(frozen=True)
class Machine:
    """The learnt patterns of one machine's signals.

    `together` leaves out the signals that drift or have a harmless side.
    `step` is the usual time between two rows, and no window crosses a pause that is longer than `pause`.
    """

    step: float
    pause: float
    signals: list[Signal]
    together: Together | None = None

    @classmethod
    def learn(cls, log: Log, kinds: Mapping[str, Kind], sides: Mapping[str, Side], settings: Settings) -> "Machine":
        def learn_one(name: str) -> Signal | None:
            return Signal.learn(name, kinds[name], sides.get(name), log, settings)

        machine = cls(log.step, log.pause, list(filter(None, progress.each(learn_one, list(kinds)))))
        return replace(machine, together=Together.learn(machine.steady_rests(log)))

    @property
    def steady(self) -> list[int]:
        return [number for number, signal in enumerate(self.signals) if not (signal.drift or signal.side)]

    def steady_rests(self, log: Log) -> Floats:
        rests = np.empty((len(log), len(self.steady)), order="F")
        for column, number in enumerate(self.steady):
            rests[:, column] = self.signals[number].rests(log)
        return rests

    def findings(self, log: Log, settings: Settings) -> Findings:
        found, hindsight = Findings(len(log)), settings.has_hindsight
        around = {width: np.zeros(len(log)) for width in settings.widths}

        def add(number: int) -> None:
            signal = self.signals[number]
            rests = signal.rests(log)
            is_present, spikes, wait = ~np.isnan(rests), signal.spikes(rests, log, settings), AROUND
            for width, own, its_around in signal.by_width(rests, log, settings):
                if width == SHORTEST_WINDOW:
                    spikes, wait = np.where(own != 0, np.minimum(spikes, SPIKE_OVER_WINDOW * own), spikes), width - 1
                found.offer(own * is_present, number, OddityKind.WINDOW, width, settings.reach(width) * hindsight)
                around[width] += its_around / len(self.signals)
            found.offer(spikes, number, OddityKind.SPIKE, 1, wait * hindsight)
            found.offer(signal.off_schedule(rests, log), number, OddityKind.SCHEDULE, 1, 0)
            found.offer(signal.stuck(log, settings), number, OddityKind.STUCK, 1, signal.stuck_limit * hindsight)

        progress.each(add, range(len(self.signals)))
        lasting = self._apart(found, log, hindsight)
        by_width = np.array(list(around.values()))
        nearby = by_width.max(axis=0) + by_width.mean(axis=0) + lasting
        found.scores = found.faded + MOST_FROM_AROUND * nearby / (1 + np.abs(nearby))
        return found

    def _apart(self, found: Findings, log: Log, has_hindsight: bool) -> Floats:
        """Adds to `found` the rows in which a signal stops following the others. Gives the oddity around each row."""
        if self.together is None:
            return np.zeros(len(log))
        rests, following = self.steady_rests(log), np.flatnonzero(self.together.limits).tolist()
        around = np.zeros(len(log))
        for column in following:
            errors, number = self.together.errors(rests, column), self.steady[column]
            found.offer(np.abs(errors) / self.together.limits[column], number, OddityKind.APART, 1, 0)
            own, its_around = self.together.lasting(errors, column, log, has_hindsight)
            found.offer(own, number, OddityKind.APART, LASTING, (LASTING - 1) * has_hindsight)
            around += its_around / len(following)
        return around
