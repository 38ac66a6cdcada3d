"""Figures for flagged rows. None means undefined. Unlabelled rows count for nothing."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import scipy  # its parts load on first use, which keeps the start quick

from adlab.core.arrays import ANOMALY, NORMAL, Flags, Floats, Ints
from adlab.series.stretches import Stretches, one_more, resampled, typical_size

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


@dataclass(frozen=True)
class Evaluation(Counts):
    """The figures for the labelled rows of one part. None means undefined."""

    roc_auc: float | None
    average_precision: float | None
    by_stretch: tuple[Counts, ...] = field(default=(), repr=False)  # only for a series

    @property
    def intervals(self) -> dict[str, Interval]:
        return intervals(self, self.by_stretch)

    def as_dict(self) -> dict[str, Any]:
        shares = ("precision", "recall", "f1", "accuracy", "false_alarm_rate")
        figures = asdict(self) | {name: getattr(self, name) for name in shares}
        del figures["by_stretch"]
        return figures | {"intervals": self.intervals} if self.rows else dict.fromkeys(figures)


def share_interval(part: int, whole: int) -> Interval:
    """Clopper and Pearson's 95% interval, which keeps its coverage however few rows there are."""
    low, high = scipy.stats.binomtest(part, whole).proportion_ci(0.95, "exact")
    return float(low), float(high)


def counts_by_stretch(flags: Flags, stretches: Stretches) -> tuple[Counts, ...]:
    """The four counts in each stretch of time. `flags` covers every row."""
    tally = stretches.tally(2 * stretches.anomalous + flags[stretches.rows], 4)
    return tuple(Counts(tp, fp, fn, tn) for tn, fp, fn, tp in tally.tolist())


def intervals(counts: Counts, by_stretch: tuple[Counts, ...] = ()) -> dict[str, Interval]:
    """95% intervals for the figures that are defined. With a series' counts `by_stretch`, they allow for time.

    F1 = 2J / (1 + J), where J = tp / (tp + fp + fn) is a share of rows, so J's interval gives that of F1.
    """

    def share(split: Callable[[Counts], tuple[int, int]]) -> Interval:
        hits, others = split(counts)
        low, high = share_interval(hits, hits + others)
        if not by_stretch:
            return low, high
        low_in_time, high_in_time = _share_interval_in_time(np.array([split(each) for each in by_stretch]))
        return min(low, low_in_time), max(high, high_in_time)

    found = {}
    if counts.precision is not None:
        found["precision"] = share(lambda each: (each.tp, each.fp))
    if counts.recall is not None:
        low, high = share(lambda each: (each.tp, each.fp + each.fn))
        found["recall"] = share(lambda each: (each.tp, each.fn))
        found["f1"] = 2 * low / (1 + low), 2 * high / (1 + high)
    if counts.false_alarm_rate is not None:
        found["false_alarm_rate"] = share(lambda each: (each.fp, each.tn))
    return found


def _share_interval_in_time(tally: Ints) -> Interval:
    """Clopper and Pearson's interval with stretches in place of rows. `tally` holds each one's hits and errors."""
    hits, errors = resampled(tally)
    extra = one_more(max(typical_size(sizes) for sizes in (*tally.T, tally.sum(axis=1))))
    whole = hits + errors + extra
    return float(np.quantile(hits / whole, 0.025)), float(np.quantile((hits + extra) / whole, 0.975))


def mean_interval(values: Floats, inflation: float = 1.0) -> Interval:
    """Student's 95% interval for a mean. `inflation` multiplies the variance where the values are not independent."""
    if len(values) < 2:
        return np.nan, np.nan
    half = scipy.stats.t.ppf(0.975, len(values) - 1) * np.sqrt(inflation * np.var(values, ddof=1) / len(values))
    return float(np.mean(values) - half), float(np.mean(values) + half)
