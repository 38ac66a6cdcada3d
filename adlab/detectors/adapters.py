"""Other libraries' detectors. Only this file knows which way their scores point."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from adlab.core.arrays import Floats, Ints
from adlab.core.wording import count
from adlab.detectors.base import Detector, centre_and_spread, need_rows

warnings.filterwarnings(
    "ignore", module=r"sklearn\.mixture|sklearn\.base", message="Best performing|Number of distinct"
)

FAR = 1e30  # fits in 32 bits
LONE_SHARE = 0.02


def _typical_size(deviations: Floats) -> float:
    return float(np.median(np.abs(deviations[deviations != 0]))) if deviations.any() else 1.0


@dataclass
class IsolationForest(Detector):
    trees: int
    sample: int

    def fit(self, X: Floats) -> Self:
        from sklearn import ensemble

        size = min(self.sample, len(X))
        self.centre_ = np.quantile(X, 0.5, axis=0, method="lower")
        self.unit_ = np.array([_typical_size(column) for column in (X - self.centre_).T])
        self.model_ = ensemble.IsolationForest(n_estimators=self.trees, max_samples=size, random_state=self.seed)
        self.model_.fit(self.without_units(X))
        return self

    def score(self, X: Floats) -> Floats:
        return -self.model_.score_samples(self.without_units(X))

    def without_units(self, X: Floats) -> Floats:
        """Centres and scales the columns.

        The library rounds to 32 bits and takes a range below 1e-7 for none, which loses offset and tiny columns.
        """
        return np.clip((X - self.centre_) / self.unit_, -FAR, FAR)


@dataclass
class OneClassSVM(Detector):
    nu: float
    sharpness: float

    def fit(self, X: Floats) -> Self:
        from sklearn import svm

        self.gamma_ = self.sharpness / X.shape[1]
        self.model_ = svm.OneClassSVM(nu=self.nu, gamma=self.gamma_).fit(X)
        return self

    def score(self, X: Floats) -> Floats:
        # The kernel sum itself. The library subtracts an offset, which rounds all far rows to one value.
        vectors, weights = self.model_.support_vectors_, self.model_.dual_coef_[0]
        blocks = np.array_split(X, 1 + len(X) * len(vectors) // 200_000)
        kernels = (
            np.exp(-self.gamma_ * scipy.spatial.distance.cdist(block, vectors, "sqeuclidean")) for block in blocks
        )
        return -np.concatenate([np.einsum("ij,j->i", kernel, weights) for kernel in kernels])


@dataclass
class GaussianMixture(Detector):
    components: int

    def fit(self, X: Floats) -> Self:
        from sklearn import mixture

        need_rows(X, self.components, f"A mixture of {count(self.components, 'component')}")
        self.mean_, self.spread_ = centre_and_spread(X)
        self.model_ = mixture.GaussianMixture(self.components, random_state=self.seed)
        owners = self.model_.fit_predict((X - self.mean_) / self.spread_)
        if not self.model_.converged_:
            self.notes_ = ("The mixture had not converged after 100 iterations. Try fewer components.",)
        self._drop_lone_components(np.bincount(owners, minlength=self.components), X.shape[1])
        return self

    def _drop_lone_components(self, sizes: Ints, features: int) -> None:
        """Gives no weight to the components that cover too few rows.

        A component with too few rows for a covariance shrinks onto them, and makes them the most normal of all.
        """
        too_few = min(features + 2, max(1, LONE_SHARE * sizes.sum()))
        lone = (sizes > 0) & (sizes <= too_few) & (sizes < sizes.max())
        if lone.any():
            weights = np.where(lone, 0, self.model_.weights_)
            self.model_.weights_ = weights / weights.sum()
            dropped, rows = count(int(lone.sum()), "component"), count(int(sizes[lone].sum()), "row")
            self.notes_ += (f"The mixture left out {dropped} that covered only {rows}.",)

    def score(self, X: Floats) -> Floats:
        return np.log(self.spread_).sum() - self.model_.score_samples((X - self.mean_) / self.spread_)
