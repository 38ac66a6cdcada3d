"""How the signals move together. Each is predicted from the others, by a linear regression."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Floats, sample_rows
from adlab.detectors.patterns import points, windows
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.stored import Array

MOST_ROWS = 20_000
ROWS_FOR_EACH_SIGNAL = 20
SHRINKAGE = 1e-3
LEAST_EXPLAINED = 0.5  # of a signal's variance
LIMIT = 2.5  # times the error that one row in a hundred reaches
LASTING = 16  # rows, over which a small error that lasts stands out from the noise


@dataclass(frozen=True)
class Together:
    """Predicts each signal from the others.

    `weights[:, j]` gives signal j's error from the rests of all. A signal that follows no other has the limit 0.
    `lasting_limits` are for the mean error of a window.
    """

    centre: Array
    weights: Array
    limits: Array
    lasting_limits: Array

    @classmethod
    def learn(cls, rests: Floats) -> "Together | None":
        """Fits the regressions. `rests` has one column for each signal."""
        whole = rests[~np.isnan(rests).any(axis=1)]
        sample = whole[sample_rows(np.arange(len(whole)), MOST_ROWS)]
        if not 1 < sample.shape[1] <= len(sample) / ROWS_FOR_EACH_SIGNAL:
            return None
        centre, covariance = sample.mean(axis=0), np.cov(sample.T)
        precision = np.linalg.inv(covariance + SHRINKAGE * np.eye(len(covariance)))
        weights = precision / np.diag(precision)
        follows = ((sample - centre) @ weights).var(axis=0) < (1 - LEAST_EXPLAINED) * np.diag(covariance)
        together = cls(centre, weights, np.zeros(len(centre)), np.zeros(len(centre)))
        for signal in np.flatnonzero(follows).tolist():
            errors = together.errors(whole, signal)
            together.limits[signal], together.lasting_limits[signal] = _limit(errors), _limit(_window_means(errors))
        return together if follows.any() else None

    def errors(self, rests: Floats, signal: int) -> Floats:
        """How far one signal lies from its prediction. It is NaN in a row where any of the signals is missing."""
        return rests @ self.weights[:, signal] - self.centre @ self.weights[:, signal]

    def lasting(self, errors: Floats, signal: int, log: Log, has_hindsight: bool) -> tuple[Floats, Floats]:
        """The rows' own oddity, and the oddity around them, from the windows' mean errors."""
        ends = np.flatnonzero(windows.are_whole(LASTING, errors, log))
        oddity = np.abs(_window_means(np.nan_to_num(errors))[ends]) / self.lasting_limits[signal]
        return windows.over_rows(oddity, ends, LASTING, 1, log, has_hindsight)


def _limit(errors: Floats) -> float:
    return LIMIT * max(points.rarely_passed(np.abs(errors)), 0.01)


def _window_means(errors: Floats) -> Floats:
    """The mean error of the window that ends at each place."""
    return np.convolve(errors, np.full(LASTING, 1 / LASTING))[: len(errors)]
