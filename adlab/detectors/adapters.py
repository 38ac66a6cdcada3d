"""Other libraries' detectors. Only this file knows which way their scores point."""

from dataclasses import dataclass
from typing import Self

from adlab.arrays import Floats
from adlab.detectors.base import Detector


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
