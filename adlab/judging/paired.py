"""Whether one way of finding anomalies beats another on the same rows by more than noise."""

from functools import lru_cache
from typing import Literal

import numpy as np
import scipy

from adlab.core.arrays import Flags, Floats

Standing = Literal["better", "no better", "worse"]
RESAMPLES = 2000


def against_chance(scores: Floats, anomalous: Flags, level: float) -> Standing:
    """A one-sided Mann-Whitney test."""
    test = scipy.stats.mannwhitneyu(scores[anomalous], scores[~anomalous], alternative="greater", method="asymptotic")
    return "better" if test.pvalue < level else "no better"


def placements(scores: Floats, anomalous: Flags) -> tuple[Floats, Floats]:
    """For each anomaly, then for each normal row, the share of the other class that is ranked rightly against it."""
    odd, usual = scores[anomalous], scores[~anomalous]
    ranks, among_odd, among_usual = map(scipy.stats.rankdata, (scores, odd, usual))
    return (ranks[anomalous] - among_odd) / len(usual), 1 - (ranks[~anomalous] - among_usual) / len(odd)


def by_roc_auc(ours: Floats, theirs: Floats, anomalous: Flags, level: float) -> Standing:
    """DeLong's paired test."""
    gaps = [our - their for our, their in zip(placements(ours, anomalous), placements(theirs, anomalous), strict=True)]
    if min(map(len, gaps)) < 2:
        return "no better"
    lead, error = gaps[0].mean(), np.sqrt(sum(gap.var(ddof=1) / len(gap) for gap in gaps))
    margin = scipy.stats.norm.isf(level) * error
    return _standing(lead - margin, lead + margin)


def by_f1(ours: Flags, theirs: Flags, anomalous: Flags, level: float) -> Standing:
    """A paired bootstrap. There are only eight kinds of row, so it draws their counts and not the rows."""
    kinds = np.bincount(4 * anomalous + 2 * ours + theirs, minlength=8)
    return _by_kinds(tuple(kinds.tolist()), level)


@lru_cache(maxsize=4096)  # a class tries the same few thresholds many times
def _by_kinds(kinds: tuple[int, ...], level: float) -> Standing:
    rows = sum(kinds)
    drawn = np.random.default_rng(0).multinomial(rows, np.divide(kinds, rows), RESAMPLES).reshape(-1, 2, 2, 2)
    return _standing(*np.quantile(_f1(drawn.sum(axis=3)) - _f1(drawn.sum(axis=2)), [level, 1 - level]))


def _f1(matrices: Floats) -> Floats:
    caught, missed, false_alarms = matrices[:, 1, 1], matrices[:, 1, 0], matrices[:, 0, 1]
    return 2 * caught / np.maximum(2 * caught + missed + false_alarms, 1)


def _standing(least_lead: float, most_lead: float) -> Standing:
    if least_lead > 0:
        return "better"
    return "worse" if most_lead < 0 else "no better"
