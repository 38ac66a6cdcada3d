"""How often anomalies that are placed at random would rank as high as the real ones."""

import numpy as np
import scipy

from adlab.core.arrays import Flags, Floats
from adlab.series.stretches import RESAMPLES, Stretches

FEW_ROWS, SMALL_SHARE = 30, 0.2  # a class within both is too small for the normal approximation


def p_of_chance(scores: Floats, anomalous: Flags, stretches: Stretches | None) -> float:
    """Returns the one-sided p-value of “better than chance”."""
    if stretches:
        return _by_moving_incidents(scores, stretches)
    if anomalous.mean() > 0.5:
        scores, anomalous = -scores, ~anomalous  # the same question, about the smaller class
    if anomalous.sum() <= min(FEW_ROWS, SMALL_SHARE * len(scores)):
        ranks = scipy.stats.rankdata(scores)
        by_luck = np.random.default_rng(0).choice(ranks, (RESAMPLES, anomalous.sum())).sum(axis=1)
        return _share_as_high(by_luck, ranks[anomalous].sum())
    test = scipy.stats.mannwhitneyu(scores[anomalous], scores[~anomalous], alternative="greater", method="asymptotic")
    return float(test.pvalue)


def _by_moving_incidents(scores: Floats, stretches: Stretches) -> float:
    """Finds the p-value for a series by moving each stretch of incidents, whole, to a random time.

    A stretch that passes the end of the series continues at its start.
    """
    ranks = np.repeat(scipy.stats.rankdata(scores), stretches.spans)
    numbers = np.repeat(stretches.numbers, stretches.spans)
    sum_before = np.append(0, np.tile(ranks, 2).cumsum())
    rng, by_luck, found = np.random.default_rng(0), np.zeros(RESAMPLES), 0.0
    for number in np.unique(stretches.numbers[stretches.anomalous]):
        edges = np.flatnonzero(np.diff(numbers == number, prepend=False, append=False))
        moved = edges[:, None] + rng.integers(len(ranks), size=RESAMPLES)
        by_luck += np.sum(sum_before[moved[1::2]] - sum_before[moved[::2]], axis=0)
        found += ranks[numbers == number].sum()
    return _share_as_high(by_luck, found)


def _share_as_high(by_luck: Floats, found: float) -> float:
    return float(np.sum(by_luck >= found) + 1) / (len(by_luck) + 1)
