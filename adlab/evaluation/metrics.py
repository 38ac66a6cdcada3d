"""Figures for flagged rows. None means undefined. Unlabelled rows count for nothing."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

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


def bootstrap(counts: Counts, seed: int = 0, draws: int = 4000) -> dict[str, Interval]:
    """95% intervals from resampling each class on its own, which for flags comes down to two binomial draws."""
    if counts.recall is None:
        return {}
    rng, anomalies = np.random.default_rng(seed), counts.tp + counts.fn
    tp = rng.binomial(anomalies, counts.recall, draws)
    fp = rng.binomial(counts.fp + counts.tn, counts.false_alarm_rate or 0, draws)
    alerts = tp + fp
    samples = {
        "precision": tp[alerts > 0] / alerts[alerts > 0],
        "recall": tp / anomalies,
        "f1": 2 * tp / (alerts + anomalies),
    }
    return {name: tuple(np.quantile(values, [0.025, 0.975])) for name, values in samples.items() if len(values)}


def mean_interval(values: Floats, inflation: float = 1.0) -> Interval:
    """Student's 95% interval for a mean. `inflation` multiplies the variance where the values are not independent."""
    if len(values) < 2:
        return np.nan, np.nan
    half = stats.t.ppf(0.975, len(values) - 1) * np.sqrt(inflation * np.var(values, ddof=1) / len(values))
    return float(np.mean(values) - half), float(np.mean(values) + half)
