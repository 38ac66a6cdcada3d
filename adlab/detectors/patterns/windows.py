"""Windows of one width, each judged by its distance to the nearest training windows that it does not overlap."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from adlab.core.arrays import Flags, Floats, Ints
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.stored import Array

SHAPE_POINTS = 16
PERIODS, NEIGHBOURS = 40, 3  # The nearest windows must come from different periods, so that an oddity has no twin.
FEWEST_WIDTHS = 8  # The training rows must hold this many windows side by side.
SHAPE_WEIGHT, LEVEL_WEIGHT = 0.9, 10.0
USUAL_SHARE = 0.95
GRID = 128  # On this grid, 32-bit sums are exact. So a distance is the same in whichever batch it is computed.
BATCH = 256
LEVEL_STATISTICS = [0, 2, 3]  # the mean, the least and the greatest


@dataclass(frozen=True)
class Windows:
    """The statistics and shapes of windows, with one column for each window. `first` and `last` are its times."""

    statistics: Array
    shapes: Array
    runs: Array
    first: Array
    last: Array

    @classmethod
    def ending_at(cls, ends: Ints, width: int, values: Floats, log: Log) -> "Windows":
        cells = values[ends - np.arange(width)[::-1, None]]
        mean, spread, steps = cells.mean(axis=0), cells.std(axis=0), np.abs(np.diff(cells, axis=0))
        statistics = [mean, spread, cells.min(axis=0), cells.max(axis=0), steps.mean(axis=0), steps.max(axis=0)]
        points = cells.reshape(min(width, SHAPE_POINTS), -1, len(ends)).mean(axis=1)
        shapes = _on_grid((points - mean) / np.maximum(spread, 1e-6))
        return cls(np.array(statistics), shapes, log.runs[ends], log.seconds[ends - width + 1], log.seconds[ends])


@dataclass(frozen=True)
class Width:
    """The training windows of one width, against which other windows are judged.

    `centre` and `spread` standardise the statistics. `usual` and `unit` do the same for the two distances.
    """

    rows: int
    references: Windows
    centre: Array
    spread: Array
    usual: Array
    unit: Array

    @classmethod
    def learn(cls, rows: int, values: Floats, log: Log, most: int) -> "Width | None":
        """Picks the training windows to compare with. Gives None if the training rows are too few for this width."""
        ends = np.flatnonzero(are_whole(rows, values, log))
        if len(ends) < max(PERIODS, (FEWEST_WIDTHS - 1) * rows):
            return None
        size = min(most, len(ends)) // PERIODS * PERIODS
        windows = Windows.ending_at(ends[np.linspace(0, len(ends) - 1, size).astype(int)], rows, values, log)
        centre = windows.statistics.mean(axis=1, keepdims=True)
        spread = windows.statistics.std(axis=1, keepdims=True) + 0.01
        references = replace(windows, statistics=_on_grid((windows.statistics - centre) / spread))
        distances = _distances(references, references)
        usual = np.median(distances, axis=1, keepdims=True)
        clipped = np.minimum(distances, np.quantile(distances, USUAL_SHARE, axis=1, keepdims=True))
        unit = np.sqrt(np.mean((clipped - usual) ** 2, axis=1)) + 0.2 * distances.std(axis=1) + 0.02
        return cls(rows, references, centre, spread, usual, unit[:, None])

    def oddity(self, ends: Ints, values: Floats, log: Log, drift: Floats) -> Floats:
        """How far each window lies from the training windows, in deviations from the usual distance.

        A window's level may lie outside the training range by `drift`.
        """
        windows = Windows.ending_at(ends, self.rows, values, log)
        means = self.references.statistics[0] * self.spread[0] + self.centre[0]
        beyond = windows.statistics[0] - windows.statistics[0].clip(means.min(), means.max())
        windows.statistics[LEVEL_STATISTICS] -= beyond  # so that a new level counts only once
        windows = replace(windows, statistics=_on_grid((windows.statistics - self.centre) / self.spread))
        by_statistics, by_shape = (_distances(windows, self.references) - self.usual) / self.unit
        by_level = np.maximum(np.abs(beyond) - drift, 0) / np.hypot(self.spread[0], 1)
        return by_statistics + SHAPE_WEIGHT * by_shape + LEVEL_WEIGHT * by_level


def are_whole(width: int, values: Floats, log: Log) -> Flags:
    """Whether the window that ends at each place lies in one stretch, and has no missing value."""
    places = np.arange(len(log))
    after_missing = np.maximum.accumulate(np.where(np.isnan(values), places + 1, 0))
    return places - np.maximum(log.first, after_missing) >= width - 1


def _on_grid(values: Floats) -> Floats:
    return (np.round(values.clip(-1e6, 1e6) * GRID) / GRID).astype(np.float32)


def _distances(windows: Windows, references: Windows) -> Floats:
    """Each window's distance to its nearest references, by statistics and by shape.

    The square root makes the distances spread more like a bell curve.
    """
    found = np.empty((2, len(windows.runs)))
    pairs = [(windows.statistics, references.statistics), (windows.shapes, references.shapes)]
    # |a − b|² = |a|² − 2ab + |b|². One matrix product gives the last two terms, if a ends in a 1.
    extended = [np.vstack([-2 * known, (known**2).sum(axis=0)]).T for _, known in pairs]
    for start in range(0, found.shape[1], BATCH):
        batch = slice(start, start + BATCH)
        near, overlaps = _overlaps(windows, references, batch)
        for way, (described, _) in enumerate(pairs):
            own = described[:, batch]
            squares = extended[way] @ np.vstack([own, np.ones_like(own[0])])
            squares[near] = np.where(overlaps, np.inf, squares[near])
            nearest = np.sort(squares.reshape(PERIODS, -1, own.shape[1]).min(axis=1), axis=0)[:NEIGHBOURS]
            found[way, batch] = np.sqrt(np.maximum(nearest + (own**2).sum(axis=0), 0)).mean(axis=0)
    return np.sqrt(np.where(np.isfinite(found), found, 0))


def _overlaps(windows: Windows, references: Windows, batch: slice) -> tuple[Ints, Flags]:
    """The references that could overlap this batch, and for each of them the windows that it does overlap."""
    first, last, runs = windows.first[batch], windows.last[batch], windows.runs[batch]
    could = (references.last >= first.min()) & (references.first <= last.max())
    near = np.flatnonzero(could & (references.runs >= runs.min()) & (references.runs <= runs.max()))
    in_time = (references.last[near, None] >= first) & (references.first[near, None] <= last)
    return near, in_time & (references.runs[near, None] == runs)


def over_rows(
    oddity: Floats, ends: Ints, width: int, stride: int, log: Log, has_hindsight: bool
) -> tuple[Floats, Floats]:
    """From the oddity of windows, each row's own oddity and the oddity around it."""
    if not len(ends):
        return np.zeros(len(log)), np.zeros(len(log))
    if not has_hindsight:
        latest = _latest(oddity, ends, stride, log)
        return latest, latest
    around = _mean(oddity, ends, width, len(log))
    return np.minimum(_least(oddity, ends, width, stride, len(log)), around), around


def _least(oddity: Floats, ends: Ints, width: int, stride: int, rows: int) -> Floats:
    """For each row, the least oddity of the windows that hold it. It is high only where the oddity itself lies.

    Windows that end within a stride of these count too, because one that just misses the oddity may not be computed.
    """
    size = width + 2 * (stride - 1)
    placed = np.full(rows + size, np.inf)
    placed[ends + stride - 1] = oddity
    least = scipy.ndimage.minimum_filter1d(placed, size, origin=-(size // 2))[:rows]
    return np.where(np.isinf(least), 0, least)


def _mean(oddity: Floats, ends: Ints, width: int, rows: int) -> Floats:
    """For each row, the mean oddity of the windows that hold it. It also rises beside an oddity."""
    sums, counts = (np.bincount(ends + 1, weights, rows + width).cumsum() for weights in (oddity, None))
    return (sums[width:] - sums[:rows]) / np.maximum(counts[width:] - counts[:rows], 1)


def _latest(oddity: Floats, ends: Ints, stride: int, log: Log) -> Floats:
    """For each row, the oddity of the window that has just ended."""
    places = np.arange(len(log))
    latest = np.searchsorted(ends, places, side="right") - 1
    is_fresh = (latest >= 0) & (places - ends[latest] < 2 * stride) & (ends[latest] >= log.first)
    return np.where(is_fresh, oddity[latest], 0)
