"""Counts at every threshold that makes a difference."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints


@dataclass(frozen=True)
class Sweep:
    """The catches and false alarms at every threshold.

    Cut k flags the rows that have the k highest distinct scores, so cut 0 flags nothing and ties move together.
    """

    scores: Floats
    tp: Ints
    fp: Ints

    @classmethod
    def of(cls, scores: Floats, anomalous: Ints) -> "Sweep":
        if not len(scores):
            return cls(scores, np.zeros(1, int), np.zeros(1, int))
        # Sorting the values is several times quicker than finding the order of the rows.
        distinct, rows = np.unique(scores, return_counts=True)
        places = np.searchsorted(distinct, np.sort(scores[anomalous == ANOMALY]))
        anomalies = np.bincount(places, minlength=len(distinct))
        tp, fp = (np.append(0, counts[::-1].cumsum()) for counts in (anomalies, rows - anomalies))
        return cls(distinct[::-1], tp, fp)

    @classmethod
    def of_labelled(cls, scores: Floats, labels: Ints) -> "Sweep":
        return cls.of(scores[labels != UNKNOWN], labels[labels != UNKNOWN])

    @property
    def anomalies(self) -> int:
        return int(self.tp[-1])

    @property
    def normals(self) -> int:
        return int(self.fp[-1])

    @property
    def alerts(self) -> Ints:
        return self.tp + self.fp

    @property
    def errors(self) -> Ints:
        return self.fp + self.anomalies - self.tp

    @property
    def precision(self) -> Floats:
        return np.append(np.nan, self.tp[1:] / self.alerts[1:])

    @property
    def recall(self) -> Floats:
        return self.tp / max(self.anomalies, 1)

    @property
    def false_alarm_rate(self) -> Floats:
        return self.fp / max(self.normals, 1)

    @property
    def f1(self) -> Floats:
        return 2 * self.tp / np.maximum(self.alerts + self.anomalies, 1)

    @property
    def roc_auc(self) -> float | None:
        return float(np.trapezoid(self.recall, self.false_alarm_rate)) if self.anomalies and self.normals else None

    @property
    def average_precision(self) -> float | None:
        return float(np.diff(self.recall) @ self.precision[1:]) if self.anomalies and self.normals else None

    def cut_at(self, thresholds: Floats) -> Ints:
        return len(self.scores) - np.searchsorted(self.scores[::-1], thresholds, side="right")

    def gap(self, cut: int) -> tuple[float, float]:
        """The range of thresholds that make this cut. It includes the first value, but not the second."""
        top, bottom = float(self.scores[0]), float(self.scores[-1])
        if cut == 0:
            return top, top + 0.02 * (abs(top) or 1)
        if cut == len(self.scores):
            return bottom - 0.02 * (abs(bottom) or 1), bottom
        return float(self.scores[cut]), float(self.scores[cut - 1])
