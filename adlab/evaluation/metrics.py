"""Figures for flagged rows. None means undefined. Unlabelled rows count for nothing."""

from dataclasses import dataclass

import numpy as np
import scipy  # its parts load on first use, which keeps the start quick

from adlab.core.arrays import ANOMALY, NORMAL, Flags, Floats, Ints

Interval = tuple[float, float]
OUTCOMES = {
    (ANOMALY, True): "caught",
    (ANOMALY, False): "missed",
    (NORMAL, True): "false alarm",
    (NORMAL, False): "passed",
}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True)
class Counts:
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, flags: Flags, labels: Ints) -> "Counts":
        anomalous, normal = flags[labels == ANOMALY], flags[labels == NORMAL]
        return cls(int(anomalous.sum()), int(normal.sum()), int((~anomalous).sum()), int((~normal).sum()))

    @property
    def rows(self) -> int:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return None if self.recall is None else 2 * self.tp / (2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> float | None:
        return _ratio(self.tp + self.tn, self.rows)

    @property
    def false_alarm_rate(self) -> float | None:
        return _ratio(self.fp, self.fp + self.tn)


def share_interval(part: int, whole: int) -> Interval:
    """Clopper and Pearson's 95% interval, which keeps its coverage however few rows there are."""
    low, high = scipy.stats.binomtest(part, whole).proportion_ci(0.95, "exact")
    return float(low), float(high)


def intervals(counts: Counts) -> dict[str, Interval]:
    """95% intervals for the figures that are defined.

    F1 = 2J / (1 + J), where J = tp / (tp + fp + fn) is a share of rows, so J's interval gives that of F1.
    """
    tp, fp, fn = counts.tp, counts.fp, counts.fn
    found = {}
    if counts.precision is not None:
        found["precision"] = share_interval(tp, tp + fp)
    if counts.recall is not None:
        low, high = share_interval(tp, tp + fp + fn)
        found["recall"] = share_interval(tp, tp + fn)
        found["f1"] = 2 * low / (1 + low), 2 * high / (1 + high)
    return found


def mean_interval(values: Floats, inflation: float = 1.0) -> Interval:
    """Student's 95% interval for a mean. `inflation` multiplies the variance where the values are not independent."""
    if len(values) < 2:
        return np.nan, np.nan
    half = scipy.stats.t.ppf(0.975, len(values) - 1) * np.sqrt(inflation * np.var(values, ddof=1) / len(values))
    return float(np.mean(values) - half), float(np.mean(values) + half)
