"""Other libraries' detectors. Only this file knows which way their scores point."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from adlab.core.arrays import Floats
from adlab.detectors.base import Detector, centre_and_spread, need_rows

warnings.filterwarnings(
    "ignore", module=r"sklearn\.mixture|sklearn\.base", message="Best performing|Number of distinct"
)


@dataclass
class IsolationForest(Detector):
    trees: int
    sample: int

    def fit(self, X: Floats) -> Self:
        from sklearn import ensemble

        size = min(self.sample, len(X))
        self.model_ = ensemble.IsolationForest(n_estimators=self.trees, max_samples=size, random_state=self.seed).fit(X)
        return self

    def score(self, X: Floats) -> Floats:
        return -self.model_.score_samples(X)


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
        kernels = (np.exp(-self.gamma_ * cdist(block, vectors, "sqeuclidean")) for block in blocks)
        return -np.concatenate([np.einsum("ij,j->i", kernel, weights) for kernel in kernels])


@dataclass
class HBOS(Detector):
    bins: int

    def fit(self, X: Floats) -> Self:
        from pyod.models import hbos

        self.model_ = hbos.HBOS(n_bins=self.bins).fit(np.array(X, order="C"))
        return self

    def score(self, X: Floats) -> Floats:
        return self.model_.decision_function(np.array(X, order="C"))  # numba compiles again for each array layout


@dataclass
class GaussianMixture(Detector):
    components: int

    def fit(self, X: Floats) -> Self:
        from sklearn import mixture

        need_rows(X, self.components, f"A mixture of {self.components} components")
        self.mean_, self.spread_ = centre_and_spread(X)
        self.model_ = mixture.GaussianMixture(self.components, random_state=self.seed)
        self.model_.fit((X - self.mean_) / self.spread_)
        if not self.model_.converged_:
            self.notes_ = ("The mixture had not settled after 100 rounds. Try fewer components.",)
        return self

    def score(self, X: Floats) -> Floats:
        return np.log(self.spread_).sum() - self.model_.score_samples((X - self.mean_) / self.spread_)
