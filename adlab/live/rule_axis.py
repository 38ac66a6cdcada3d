"""The axis of one quantity in its own unit: its bins, its ticks, and the round numbers at which a limit stops."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from adlab.core.arrays import Floats

BINS = 56
STOPS = 220
TICKS = 8
MARGIN = 0.025
LEAST_BULK = 0.2  # the share of the axis that the middle 90% of the rows should get
LARGEST = 1e150  # so that no difference overflows
FINEST = 1e-11  # as a share of the values' size. Smaller differences are rounding errors


class ValueAxis:
    """Lays out the axis for the values of one quantity.

    A skewed quantity gets a stretched axis, which is linear within about `scale` of `centre` and logarithmic beyond.
    """

    def __init__(self, values: Floats) -> None:
        values = values[np.isfinite(values)].clip(-LARGEST, LARGEST)
        values = values if len(values) else np.zeros(1)
        self.least, self.most = float(values.min()), float(values.max())
        noise = max(FINEST * max(-self.least, self.most), 1 / LARGEST)
        gaps = np.diff(np.unique(values))
        gaps = gaps[gaps > noise]
        self.resolution = float(gaps.min()) if len(gaps) else max(abs(self.most), 1.0)
        self.centre, self.scale = 0.0, 0.0
        if len(gaps) > TICKS:
            self._choose_stretch(values, noise)
        self.bins = self._bins()

    def _stretched(self, values: Any) -> Any:
        return np.arcsinh((values - self.centre) / self.scale) if self.scale else values

    def _evenly(self, parts: int) -> Floats:
        """Returns the values that cut the axis into parts of equal width."""
        places = np.linspace(self._stretched(self.least), self._stretched(self.most), parts + 1)
        return np.sinh(places) * self.scale + self.centre if self.scale else places

    def _choose_stretch(self, values: Floats, noise: float) -> None:
        """Chooses how to stretch the axis, so that the middle 90% of the rows get enough room.

        It tries no stretch, then a stretch around zero, and last a stretch around the median.
        """
        bulk = np.quantile(values, [0.05, 0.95])
        # The last is the hardest to read, so it is used only when the bulk would get very little.
        for centre, share, enough in ((0.0, 0.15, LEAST_BULK), (float(np.median(values)), 0.8, LEAST_BULK / 2)):
            whole = np.ptp(self._stretched(np.array([self.least, self.most])))
            if np.ptp(self._stretched(bulk)) >= enough * whole:
                return
            distances = np.abs(values - centre)
            self.centre, self.scale = centre, float(np.quantile(distances[distances > noise / 2], share))

    def _bins(self) -> Floats:
        """Returns the edges of the bins. On a linear axis, each bin covers equally many of the possible values."""
        if self.scale:
            return self._evenly(BINS)
        steps = round((self.most - self.least) / self.resolution) + 1
        steps_in_a_bin = math.ceil(steps / BINS)
        places = np.arange(math.ceil(steps / steps_in_a_bin) + 1) * float(steps_in_a_bin) - 0.5
        return self.least + places * self.resolution

    @property
    def stops(self) -> list[float]:
        """Returns the round numbers at which a dragged limit can stop.

        They are no finer than the data, so a column of whole numbers gets whole limits.
        """
        finest = 10.0 ** math.floor(math.log10(self.resolution * 1.001))
        found = set()
        for low, high in pairwise(self._evenly(STOPS).tolist()):
            step = _round_step(max(high - low, finest))
            found |= {_multiple(math.floor(low / step + 1e-6), step), _multiple(math.ceil(high / step - 1e-6), step)}
        return sorted(found)

    @property
    def ticks(self) -> list[float]:
        """Returns the ticks. The most important come first, because the browser leaves out any that has no room."""
        if self.scale:
            parts = (pairwise(self._evenly(number).tolist()) for number in (TICKS // 2, TICKS, 2 * TICKS))
            return list(dict.fromkeys(_roundest(low, high) for part in parts for low, high in part))
        step = _round_step(max((self.most - self.least) / TICKS, self.resolution))
        first, last = math.ceil(self.bins[0] / step), math.floor(self.bins[-1] / step)
        return [_multiple(times, step) for times in range(first, last + 1)]

    def as_dict(self) -> dict[str, Any]:
        low, high = self._stretched(self.bins[[0, -1]]).tolist()
        margin = MARGIN * (high - low)
        ends = {"low": low - margin, "high": high + margin, "centre": self.centre, "scale": self.scale}
        return ends | {"bins": self.bins.tolist(), "stops": self.stops, "ticks": self.ticks}


def _round_step(least: float) -> float:
    """Rounds `least` up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return power * next(factor for factor in (1, 2, 5, 10) if factor * power >= least * 0.999)


def _multiple(times: int, step: float) -> float:
    """Multiplies `step` by `times` and removes the rounding error, so 3 × 0.1 is 0.3, not 0.30000000000000004."""
    return float(f"{times * step:.14g}")


def _roundest(low: float, high: float) -> float:
    """Returns the number between `low` and `high` that has the fewest digits."""
    power = 10.0 ** math.ceil(math.log10(max(abs(low), abs(high), 1 / LARGEST)))
    for step in (power * factor / 10**digits for digits in range(15) for factor in (1, 0.5, 0.2)):
        if (multiple := _multiple(math.ceil(low / step), step)) <= high:
            return multiple
    return low
