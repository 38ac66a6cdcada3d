"""Two oddities that need no window: a value that stands out from the rows around it, and a value that is stuck."""

import numpy as np

from adlab.core.arrays import Floats, Ints
from adlab.detectors.patterns.log import Log

AROUND = 3  # rows on each side
RARE = 0.01


def local_median(values: Floats, log: Log, has_hindsight: bool) -> Floats:
    """The median of the rows around each row, or without hindsight of those before it.

    A stretch is mirrored at its ends.
    """
    offsets = np.arange(-AROUND, AROUND + 1) if has_hindsight else np.arange(-AROUND, 0)
    places, around = np.arange(len(log)), np.empty((len(log), len(offsets)))
    for column, offset in enumerate(offsets):
        near = places + offset
        if has_hindsight:
            near = np.where((near < log.first) | (near > log.last), places - offset, near)
        around[:, column] = values[near.clip(log.first, log.last)]
    around = np.where(np.isnan(around), values[:, None], around)
    return np.sort(around)[:, len(offsets) // 2]


def rarely_passed(sizes: Floats) -> float:
    """The size that one in a hundred reaches. At least three do, so that one or two faults never set it."""
    sizes = sizes[~np.isnan(sizes)]
    rank = min(len(sizes), max(3, int(RARE * len(sizes))))
    return float(np.partition(sizes, -rank)[-rank]) if rank else 0.0


def equal_runs(values: Floats, log: Log) -> tuple[Ints, Ints]:
    """For each place, the first and the last place of the run of equal values that holds it."""
    begins = np.flatnonzero(log.starts | (np.diff(values, prepend=np.nan) != 0))
    lengths = np.diff(begins, append=len(log))
    return begins.repeat(lengths), (begins + lengths - 1).repeat(lengths)
