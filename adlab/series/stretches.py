"""Neighbouring rows of a series are alike, so the evidence in a series is counted in stretches and not in rows."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy

from adlab.core.arrays import ANOMALY, UNKNOWN, Flags, Floats, Ints
from adlab.series.timeline import Timeline

ANOMALOUS_STRETCHES, NORMAL_STRETCHES = 100, 12  # at most
STRETCHES = ANOMALOUS_STRETCHES + NORMAL_STRETCHES
RESAMPLES = 4000
FADED = 1 / np.e  # the autocorrelation at which a series has forgotten a value
MEMORIES_IN_A_PERIOD = 3
LONGEST_SPAN = 4  # times the median span. A longer step is a break in the rows, so it is cut to this length


@dataclass(frozen=True)
class Stretches:
    """Groups the labelled rows of a series into stretches of time.

    `rows` is in the timeline's order, and `numbers` holds each row's stretch. A stretch holds one class. Anomalous
    stretches hold whole incidents, and have the lower numbers. `spans` is how many rows of the series each row stands
    for, which is more than one after a shuffled split.
    """

    rows: Ints
    numbers: Ints
    spans: Ints

    @classmethod
    def of(cls, timeline: Timeline, labels: Ints, scores: Floats, rows: Ints) -> "Stretches":
        is_counted = np.zeros(len(labels), bool)
        is_counted[rows] = labels[rows] != UNKNOWN
        places = np.flatnonzero(is_counted[timeline.order])
        rows, seconds = timeline.order[places], timeline.seconds[places]
        if not len(rows):
            return cls(rows, rows, rows)
        anomalous = labels[rows] == ANOMALY

        # An incident belongs to the period in which it begins. Units share periods, since they may fail together.
        continues = np.append(False, anomalous[:-1] & (np.diff(timeline.units[places]) == 0))
        begins = np.maximum.accumulate(np.where(continues, 0, np.arange(len(rows))))
        memory = _memory(scores[rows[~anomalous]])
        numbers = _periods(seconds, memory, ANOMALOUS_STRETCHES)[begins]
        numbers[~anomalous] = ANOMALOUS_STRETCHES + _periods(seconds[~anomalous], memory, NORMAL_STRETCHES)

        steps = np.diff(places, append=places[-1] + 1)
        return cls(rows, numbers, np.minimum(steps, LONGEST_SPAN * int(np.median(steps))))

    @property
    def anomalous(self) -> Flags:
        return self.numbers < ANOMALOUS_STRETCHES

    def tally(self, kinds: Ints, how_many: int) -> Ints:
        """Counts the rows of each kind in each stretch. `how_many` is the number of kinds."""
        return np.bincount(how_many * self.numbers + kinds, minlength=how_many * STRETCHES).reshape(STRETCHES, -1)


def _periods(seconds: Floats, memory: int, most: int) -> Ints:
    """Cuts time into periods with equally many rows. Scores that change slowly get fewer and longer periods."""
    how_many = np.clip(len(seconds) // (MEMORIES_IN_A_PERIOD * memory), 2, most)
    return np.searchsorted(np.sort(seconds), seconds) * how_many // max(len(seconds), 1)


def _memory(scores: Floats) -> int:
    """Returns the number of rows after which the scores' autocorrelation has fallen to `FADED`."""
    if not len(scores):
        return 1
    centred = scores - scores.mean()
    centred /= np.abs(centred).max() or 1  # so that no product overflows
    covariances = scipy.signal.correlate(centred, centred)[len(scores) - 1 :]
    return max(1, int(np.argmax(covariances <= FADED * covariances[0])))


def typical_size(sizes: Ints) -> float:
    """Returns the mean size of the stretch that a row is in. The mean is over rows, so large stretches weigh more."""
    return float(sizes @ sizes / sizes.sum()) if sizes.any() else 0.0


def resampled(tally: Ints) -> Floats:
    """Draws other totals that the series might have given for each kind of row, by a Bayesian bootstrap."""
    totals = np.zeros((tally.shape[1], RESAMPLES))
    for stretch, kind in np.argwhere(tally):  # most counts are zero
        totals[kind] += tally[stretch, kind] * _weights()[stretch]
    return totals


def one_more(size: float) -> Floats:
    """Returns the weight of one extra stretch of `size` rows in each resample.

    A bootstrap draws only from the cases that it saw, so six successes in six cases look like certainty. One extra case
    that goes against the claim corrects this. For independent rows, it gives exactly Clopper and Pearson's bounds.
    """
    return size * _weights()[-1]


@cache
def _weights() -> Floats:
    return np.random.default_rng(1).exponential(size=(STRETCHES + 1, RESAMPLES))
