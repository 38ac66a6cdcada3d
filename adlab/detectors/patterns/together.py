"""How the signals move together. Each is predicted from the others, by a linear regression."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Floats, sample_rows
from adlab.detectors.patterns import points
from adlab.detectors.patterns.stored import Array

MOST_ROWS = 20_000
ROWS_FOR_EACH_SIGNAL = 20
SHRINKAGE = 1e-3
LEAST_EXPLAINED = 0.5  # of a signal's variance
LIMIT = 2.5  # times the error that one row in a hundred reaches


@dataclass(frozen=True)
class Together:
    """`weights[:, j]` gives signal j's error from the rests of all. A signal that follows no other has the limit 0."""

    centre: Array
    weights: Array
    limits: Array

    @classmethod
    def learn(cls, rests: Floats) -> "Together | None":
        """`rests` has one column for each signal."""
        rests = rests[sample_rows(np.flatnonzero(~np.isnan(rests).any(axis=1)), MOST_ROWS)].astype(float)
        if not 1 < rests.shape[1] <= len(rests) / ROWS_FOR_EACH_SIGNAL:
            return None
        centre, covariance = rests.mean(axis=0), np.cov(rests.T)
        precision = np.linalg.inv(covariance + SHRINKAGE * np.eye(len(covariance)))
        weights = precision / np.diag(precision)
        errors = (rests - centre) @ weights
        follows = errors.var(axis=0) < (1 - LEAST_EXPLAINED) * np.diag(covariance)
        limits = [LIMIT * max(points.rarely_passed(np.abs(error)), 0.02) for error in errors.T]
        return cls(centre, weights, np.where(follows, limits, 0)) if follows.any() else None

    def errors(self, rests: Floats, signal: int) -> Floats:
        """NaN in a row where any of the signals is missing."""
        return rests @ self.weights[:, signal] - self.centre @ self.weights[:, signal]
