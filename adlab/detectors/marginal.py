"""Detectors that look at the tails of one feature at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from adlab.core.arrays import Floats
from adlab.detectors.base import Detector


@dataclass
class Quantiles(Detector):
    """The share of a row's features that lie strictly outside the training quantiles."""

    tail: float

    def fit(self, X: Floats) -> Self:
        self.low_, self.high_ = np.quantile(X, [self.tail, 1 - self.tail], axis=0)
        return self

    def outside(self, X: Floats) -> Floats:
        return ((self.low_ > X) | (self.high_ < X)).astype(float)

    def score(self, X: Floats) -> Floats:
        return self.outside(X).mean(axis=1)

    def contributions(self, X: Floats) -> Floats:
        return self.outside(X) / X.shape[1]

    def workings(self, row: Floats) -> dict[str, Floats]:
        return {"Lower quantile": self.low_, "Upper quantile": self.high_, "Outside": self.outside(row)}


class ECOD(Detector):
    """Sums, over the features, -ln of the share of training rows that are at least as far out in the nearer tail."""

    def fit(self, X: Floats) -> Self:
        self.columns_ = np.sort(X.T, axis=1)
        return self

    def contributions(self, X: Floats) -> Floats:
        n = self.columns_.shape[1]
        tails = [
            np.minimum(np.searchsorted(column, values, side="right"), n - np.searchsorted(column, values, side="left"))
            for column, values in zip(self.columns_, X.T, strict=True)
        ]
        return -np.log((np.column_stack(tails) + 1) / (n + 1))

    def score(self, X: Floats) -> Floats:
        return self.contributions(X).sum(axis=1)
