"""Whether one way of finding anomalies beats another on the same rows by more than noise.

A case is a row, or a stretch where the rows form a series. Only cases count as independent evidence.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
import scipy

from adlab.core.arrays import Flags, Floats, Ints
from adlab.evaluation.metrics import Counts
from adlab.series.stretches import RESAMPLES, Stretches, one_more, resampled, typical_size

Standing = Literal["better", "no better", "worse"]


@dataclass(frozen=True)
class Lead:
    """The one-sided p-values of “ours is better” and of “ours is worse”."""

    p_better: float
    p_worse: float

    def standing(self, level_for_better: float, level_for_worse: float) -> Standing:
        if self.p_better < level_for_better:
            return "better"
        return "worse" if self.p_worse < level_for_worse else "no better"


def placements(scores: Floats, anomalous: Flags) -> Floats:
    """Returns, for each row, the share of the other class that is ranked correctly against it.

    The mean over either class is the ROC-AUC.
    """
    ranks, shares = scipy.stats.rankdata(scores), np.empty(len(scores))
    shares[anomalous] = (ranks[anomalous] - scipy.stats.rankdata(scores[anomalous])) / np.sum(~anomalous)
    shares[~anomalous] = 1 - (ranks[~anomalous] - scipy.stats.rankdata(scores[~anomalous])) / np.sum(anomalous)
    return shares


def by_roc_auc(gaps: Floats, anomalous: Flags, stretches: Stretches | None) -> Lead:
    """Compares two ROC-AUCs by DeLong's test, with Student's distribution. `gaps` is our placements minus theirs."""
    cases = stretches.numbers if stretches else np.arange(len(gaps))
    lead = gaps[anomalous].mean()
    variances, freedoms = [], []
    for of_class in (anomalous, ~anomalous):
        sizes, sums = np.bincount(cases[of_class]), np.bincount(cases[of_class], gaps[of_class])
        worth = sizes.sum() / typical_size(sizes)  # the effective number of cases, as if all had the same size
        if worth == 1:
            return Lead(1.0, 1.0)
        variances.append(np.sum((sums - lead * sizes) ** 2) / sizes.sum() ** 2 * worth / (worth - 1) + 1e-30)
        freedoms.append(worth - 1)
    freedom = sum(variances) ** 2 / np.sum(np.square(variances) / freedoms)  # Welch and Satterthwaite's
    t = lead / np.sqrt(sum(variances))
    # Winning k cases of the rarer class is as likely as k heads in a row, so p is never below 0.5 ** k.
    rarer = anomalous if anomalous.mean() <= 0.5 else ~anomalous
    by_case = np.bincount(cases[rarer], gaps[rarer])
    p_better = max(scipy.stats.t.sf(t, freedom), 0.5 ** np.sum(by_case > 0))
    p_worse = max(scipy.stats.t.cdf(t, freedom), 0.5 ** np.sum(by_case < 0))
    return Lead(float(p_better), float(p_worse))


class PairedFlags:
    """Compares our flags with another method's flags on the same rows.

    It counts eight kinds of row: anomalous or not, flagged by us or not, and flagged by them or not.
    """

    def __init__(self, ours: Flags, theirs: Flags, anomalous: Flags, stretches: Stretches | None) -> None:
        kinds = 4 * anomalous.view(np.uint8) + 2 * ours.view(np.uint8) + theirs.view(np.uint8)
        self._by_stretch = stretches.tally(kinds, 8) if stretches else None
        self._totals = np.bincount(kinds, minlength=8) if self._by_stretch is None else self._by_stretch.sum(axis=0)
        by_kind = self._totals.reshape(2, 2, 2)  # anomalous, flagged by us, flagged by them
        self.ours, self.theirs = _counts(by_kind.sum(axis=2)), _counts(by_kind.sum(axis=1))

    def by_f1(self) -> Lead:
        """Compares the two F1 values by a paired Bayesian bootstrap of the cases.

        To be cautious, the test of each side's lead adds one anomalous case that only the other side catches.
        """
        if self._by_stretch is None:
            return _lead_on_single_rows(*self._totals.tolist())
        return _lead(resampled(self._by_stretch), one_more(typical_size(self._by_stretch[:, 4:].sum(axis=1))))


@lru_cache(10_000)
def _lead_on_single_rows(*totals: int) -> Lead:
    """Compares the two F1 values where each row is a case of its own.

    The result is cached, because many thresholds give the same counts, and students in a class try the same ones.
    """
    # The sum of n exponential weights has a gamma distribution, so the rows need not be drawn one by one.
    return _lead(np.random.default_rng(0).gamma(np.array(totals)[:, None], size=(8, RESAMPLES)), one_more(1))


def _lead(drawn: Floats, extra: Floats) -> Lead:
    """Turns the resamples into the two p-values for a lead in F1.

    For each resample, `drawn` has the totals of the eight kinds of row, and `extra` the weight of the added case.
    """
    normal, odd = drawn.reshape(2, 2, 2, -1)
    anomalies = odd.sum(axis=(0, 1)) + extra

    def f1(caught: Floats, false_alarms: Floats) -> Floats:
        return 2 * caught / (caught + false_alarms + anomalies)

    our_catch, our_false_alarms = odd[1].sum(axis=0), normal[1].sum(axis=0)
    their_catch, their_false_alarms = odd[:, 1].sum(axis=0), normal[:, 1].sum(axis=0)
    p_better = np.mean(f1(our_catch, our_false_alarms) <= f1(their_catch + extra, their_false_alarms))
    p_worse = np.mean(f1(our_catch + extra, our_false_alarms) >= f1(their_catch, their_false_alarms))
    return Lead(float(p_better), float(p_worse))


def _counts(matrix: Ints) -> Counts:
    (tn, fp), (fn, tp) = matrix.tolist()
    return Counts(tp, fp, fn, tn)
