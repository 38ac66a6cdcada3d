"""What the normal training rows look like, in the original columns."""

import warnings

import numpy as np
import scipy

from adlab.core.arrays import ANOMALY, Floats, Ints, sample_rows
from adlab.experiment.fit import Fit
from adlab.preprocessing.categories import FEWEST_IN_A_GROUP

REFERENCE_ROWS = 5000
ORDINARY_SHARE = 0.8


class NormalRows:
    """The normal rows that a reason compares with. It takes coded rows, as `Preparation` defines them."""

    def __init__(self, fit: Fit) -> None:
        self.preparation, train = fit.preparation, fit.split.train
        normal = train[fit.data.labels[train] != ANOMALY]
        self.rows = sample_rows(normal if len(normal) else train, REFERENCE_ROWS)
        self.coded = fit.prepared.coded[self.rows]
        self._is_borderline = fit.scores[self.rows] > np.quantile(fit.scores[self.rows], ORDINARY_SHARE)
        self.filled = self.preparation.fill(self.coded)
        with warnings.catch_warnings(action="ignore"):  # a column may be empty among the training rows
            self.low, self.high = np.nanquantile(self.coded, [0.05, 0.95], axis=0)
            self.least, self.most = np.nanmin(self.preparation.train, axis=0), np.nanmax(self.preparation.train, axis=0)
        self.spread = np.where(np.ptp(self.filled, axis=0) > 0, self.filled.std(axis=0), 1)
        two_valued = ((self.filled == self.filled.min(axis=0)) | (self.filled == self.filled.max(axis=0))).all(axis=0)
        self.is_quantity = ~self.preparation.is_category & ~(two_valued & (np.ptp(self.filled, axis=0) > 0))

    def range_within(self, column: int, category: int, code: float) -> Floats:
        """Where nine in ten rows of one category lie. NaN if it has too few rows to say."""
        values = self.coded[(self.coded[:, category] == code) & ~np.isnan(self.coded[:, column]), column]
        return np.quantile(values, [0.05, 0.95]) if len(values) >= FEWEST_IN_A_GROUP else np.full(2, np.nan)

    def share_with(self, column: int, code: float) -> float:
        return float(np.mean(self.coded[:, column] == code))

    def outside_training_range(self, row: Floats) -> Ints:
        return np.flatnonzero((row < self.least) | (row > self.most))

    def differences(self, rows: Floats, others: Floats) -> Floats:
        """How far the rows differ in each column, in standard deviations. Another category counts as one."""
        return np.where(self.preparation.is_category, rows != others, np.abs(rows - others) / self.spread)

    def nearest(self, filled: Floats, count: int, ordinary: bool = False, mismatch: float = 1) -> Ints:
        """Finds the reference rows nearest to each row.

        It gives their positions. With `ordinary`, it looks only at those that the detector too finds ordinary.
        Summed differences keep one wild value from deciding. Another category counts as `mismatch`.
        """
        category = self.preparation.is_category
        distances = np.zeros((len(filled), len(self.filled)))
        if not category.all():
            distances += scipy.spatial.distance.cdist(
                *((X / self.spread)[:, ~category] for X in (filled, self.filled)), "cityblock"
            )
        if category.any():
            distances += (
                mismatch
                * category.sum()
                * scipy.spatial.distance.cdist(filled[:, category], self.filled[:, category], "hamming")
            )
        distances[distances == 0] = np.inf  # a row is not its own neighbour
        distances[:, self._is_borderline & ordinary] = np.inf
        return np.argpartition(distances, np.arange(min(count, len(self.filled))), axis=1)[:, :count]
