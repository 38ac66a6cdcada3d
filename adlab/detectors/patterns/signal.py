"""All that the detector learns about one signal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.datasets.knowledge import Side
from adlab.detectors.patterns import points, windows
from adlab.detectors.patterns.cycles import Cycle, learn_cycles
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.noise import Noise
from adlab.detectors.patterns.windows import Width
from adlab.series.kinds import Kind, judged

SHORTEST_WINDOW = 8
LONGEST_FILL = 10  # For the windows, a missing value repeats the one before it, for at most this many rows.
BAND = (0.025, 0.975)
SPIKE_LIMIT = 3.1  # times the distance from the local median that one row in a hundred reaches
BAND_IN_NOISE, SCHEDULE_LIMIT = 2.0, 8.0  # times the noise
HOUR = 3600
WINDOW_LIMIT = 9.0  # deviations
STUCK_LIMIT, SHORTEST_STUCK = 5, 8  # times the longest usual run of equal values; rows
DRIFT_BLOCKS, DRIFT_GROWTH = 4, 2.0


@dataclass(frozen=True)
class Settings:
    """How the windows are laid over a signal.

    `windows_per_width` says how closely the windows follow each other, and `references` how many are kept.
    """

    longest: int
    has_hindsight: bool
    windows_per_width: int
    references: int

    @property
    def widths(self) -> list[int]:
        return [width for power in range(10) if (width := SHORTEST_WINDOW * 2**power) <= self.longest]

    def stride(self, width: int) -> int:
        return max(1, width // self.windows_per_width)

    def reach(self, width: int) -> int:
        """How many rows, on one side, a row's result can depend on through windows of this width."""
        return width + self.stride(width) - 2


@dataclass(frozen=True)
class Signal:
    """The learnt pattern of one column of a series.

    A *rest* is what is left of the judged quantity after its expected value, in units of `spread`.
    `band` holds the usual rests. `drift` is how fast the level may move after the time `until`.
    """

    name: str
    kind: Kind
    side: Side | None
    cycles: list[Cycle]
    centre: float
    spread: float = 1.0
    band: tuple[float, float] = (0, 0)
    spike_limit: float = 1.0
    stuck_limit: int = SHORTEST_STUCK
    drift: float = 0.0
    until: float = 0.0
    widths: tuple[Width, ...] = ()
    noise: Noise | None = None  # only with a calendar

    @classmethod
    def learn(cls, name: str, kind: Kind, side: Side | None, log: Log, settings: Settings) -> "Signal | None":
        """Learns one signal from the training rows. Gives None if they hold no value of it."""
        quantity = cls(name, kind, side, [], 0).quantity(log)
        if np.isnan(quantity).all():
            return None
        cycles = learn_cycles(quantity, log)
        left = quantity - sum(cycle.at(log) for cycle in cycles)
        centre = float(np.nanmedian(left))
        spread = float(max(np.nanstd(left), 1e-3 * np.nanstd(quantity), 1e-9 * abs(centre)) or 1)
        signal = cls(name, kind, side, cycles, centre, spread)
        low, high = np.nanquantile((left - centre) / spread, BAND)
        rests = signal.rests(log)
        spikes = np.abs(rests - points.local_median(rests, log, settings.has_hindsight))
        first, last = points.equal_runs(quantity, log)
        lengths = last - first + 1
        # One or two long runs may be faults, unless they hold much of the series.
        usual_run = max(np.sort(lengths[first == np.arange(len(log))])[-3:][0], np.quantile(lengths, 0.6))
        has_calendar = any(cycle.kind != "found" for cycle in cycles)
        filled = _filled(rests, log)
        widths = (Width.learn(rows, filled, log, settings.references) for rows in settings.widths)
        return replace(
            signal,
            band=(float(low), float(high)),
            spike_limit=SPIKE_LIMIT * max(points.rarely_passed(spikes), _resolution(quantity) / spread, 0.02),
            stuck_limit=max(SHORTEST_STUCK, STUCK_LIMIT * int(usual_run)),
            drift=_drift(rests, log),
            until=float(log.seconds.max()),
            widths=tuple(filter(None, widths)),
            noise=Noise.learn(signal.expected(log), left - centre, _resolution(quantity)) if has_calendar else None,
        )

    def quantity(self, log: Log) -> Floats:
        return judged(self.kind, log.values(self.name), log.starts, np.diff(log.seconds, prepend=np.nan) / log.step)

    def expected(self, log: Log) -> Floats:
        return sum((cycle.at(log) for cycle in self.cycles), np.full(len(log), self.centre))

    def rests(self, log: Log) -> Floats:
        """Each value minus its expected value, in units of `spread`.

        A value on the harmless side counts as the expected one.
        """
        rests = (self.quantity(log) - self.expected(log)) / self.spread
        return rests.clip(0 if self.side == "high" else -np.inf, 0 if self.side == "low" else np.inf)

    def usual_rests(self, log: Log) -> tuple[Floats, Floats]:
        if self.noise is None:
            return np.full(len(log), self.band[0]), np.full(len(log), self.band[1])
        reach = BAND_IN_NOISE * self.noise.at(self.expected(log)) / self.spread
        return -reach, reach

    def off_schedule(self, rests: Floats, log: Log) -> Floats:
        """How far a value lies from what the calendar expects. A routine may come an hour early or late."""
        if self.noise is None or self.drift or log.clock is None:
            return np.zeros(len(log))
        shifts = (0, -HOUR, HOUR) if log.step <= HOUR else (0,)
        expected = np.array([self.expected(replace(log, clock=log.clock + shift)) for shift in shifts])
        values = expected[0] + rests * self.spread
        beyond = np.abs(values - values.clip(expected.min(axis=0), expected.max(axis=0)))
        return np.nan_to_num(beyond / self.noise.at(expected).max(axis=0)) / SCHEDULE_LIMIT

    def spikes(self, rests: Floats, log: Log, settings: Settings) -> Floats:
        """How far each row stands out from the rows around it. Like every oddity, it is above 1 where that is clear."""
        distance = rests - points.local_median(rests, log, settings.has_hindsight)
        harmful = {"high": distance, "low": -distance, None: np.abs(distance)}[self.side]
        return np.nan_to_num(harmful) / self.spike_limit

    @property
    def stuck_reach(self) -> int:
        """The length at which a run of equal values stops getting odder."""
        return 2 * self.stuck_limit

    def stuck(self, log: Log, settings: Settings) -> Floats:
        first, last = points.equal_runs(self.quantity(log), log)
        rows = np.minimum((last if settings.has_hindsight else np.arange(len(log))) - first + 1, self.stuck_reach)
        is_repeat = (first != np.arange(len(log))) | (self.kind in ("total", "angle"))  # the first value is a true one
        is_stuck = is_repeat & (rows >= self.stuck_limit) & (self.stuck_reach <= settings.longest)
        return np.where(is_stuck, 1.5 * rows / self.stuck_limit, 0)

    def by_width(self, rests: Floats, log: Log, settings: Settings) -> Iterator[tuple[int, Floats, Floats]]:
        """For each width, its rows' own oddity, and the oddity around them."""
        filled = _filled(rests, log)
        for width in self.widths:
            stride, is_whole = settings.stride(width.rows), windows.are_whole(width.rows, filled, log)
            is_due = np.diff(log.ticks // stride, prepend=0) != 0
            is_due |= (np.diff(log.seconds, prepend=np.nan) == 0) | (stride == 1) | ~np.append(False, is_whole[:-1])
            is_due |= settings.has_hindsight & ~np.append(is_whole[1:], False)
            if not len(ends := np.flatnonzero(is_whole & is_due)):
                continue
            drift = self.drift * np.maximum(log.seconds[ends] - self.until, 0)
            oddity = width.oddity(ends, filled, log, drift) / WINDOW_LIMIT
            yield width.rows, *windows.over_rows(oddity, ends, width.rows, stride, log, settings.has_hindsight)


def _filled(rests: Floats, log: Log) -> Floats:
    if not np.isnan(rests).any():
        return rests
    return pd.Series(rests).groupby(log.first).ffill(LONGEST_FILL).to_numpy()


def _resolution(quantity: Floats) -> float:
    """The usual step between neighbouring values. A sensor that moves by one such step has not spiked."""
    steps = np.diff(np.unique(quantity[~np.isnan(quantity)][:10_000]))
    return float(np.median(steps)) if len(steps) > 2 else 0.0


def _drift(rests: Floats, log: Log) -> float:
    """How fast the signal's level may move.

    It is 0 unless the level moves more from block to block of the training rows than it does within a block.
    """
    blocks = pd.Series(rests).groupby(np.arange(len(log)) * DRIFT_BLOCKS // len(log))
    moved = (DRIFT_BLOCKS - 1) * blocks.median().diff().abs().median()  # so that one jump is no drift
    return float(DRIFT_GROWTH * moved / (len(log) * log.step)) if moved > blocks.std().median() else 0.0
