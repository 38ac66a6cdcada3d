"""The steps that change numbers. Those that use scikit-learn import it on first use, which takes half a second."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.preprocessing.base import NumberStep


class ChapterLog(NumberStep):
    def apply(self, X: Floats) -> Floats:
        if X.min() <= -12:
            raise AdlabError(
                f"The chapter's log needs values above -12, and this data goes down to {X.min():g}. "
                "Use the general log or the recommended recipe."
            )
        return np.log(0.1 * X + 1.2)


class RowMinMax(NumberStep):
    mixes_columns = True

    def apply(self, X: Floats) -> Floats:
        return (X - X.min(axis=1, keepdims=True)) / (np.ptp(X, axis=1, keepdims=True) + 1e-10)


class SignedLog(NumberStep):
    def apply(self, X: Floats) -> Floats:
        return np.sign(X) * np.log1p(np.abs(X))


class RobustScale(NumberStep):
    rescales = True

    def fit(self, X: Floats) -> Self:
        self.centre_ = np.median(X, axis=0)
        spread = scipy.stats.median_abs_deviation(X, axis=0)
        # The MAD is 0 once half of the values tie; the mean deviation then stands in.
        spread = np.where(spread > 0, spread, np.abs(X - self.centre_).mean(axis=0))
        self.spread_ = np.where(spread > 0, spread, 1)
        return self

    def apply(self, X: Floats) -> Floats:
        return (X - self.centre_) / self.spread_


class SoftScale(NumberStep):
    rescales = True

    def fit(self, X: Floats) -> Self:
        self.centre_ = np.median(X, axis=0)
        spread = 2 * np.abs(X - self.centre_).mean(axis=0)
        self.spread_ = np.where(spread > 0, spread, 1)
        self.standardise_ = Standardise().fit(self._softened(X))
        return self

    def apply(self, X: Floats) -> Floats:
        return self.standardise_.apply(self._softened(X))

    def _softened(self, X: Floats) -> Floats:
        return np.arcsinh((X - self.centre_) / self.spread_)


class _FromScikitLearn(NumberStep):
    rescales = True

    @abstractmethod
    def transformer(self, X: Floats) -> Any: ...

    def fit(self, X: Floats) -> Self:
        self.transformer_ = self.transformer(X).fit(X)
        return self

    def apply(self, X: Floats) -> Floats:
        return self.transformer_.transform(X)


class MinMax(_FromScikitLearn):
    def transformer(self, X: Floats) -> Any:
        from sklearn.preprocessing import MinMaxScaler

        return MinMaxScaler()


class Standardise(_FromScikitLearn):
    def transformer(self, X: Floats) -> Any:
        from sklearn.preprocessing import StandardScaler

        return StandardScaler()


class YeoJohnson(_FromScikitLearn):
    def transformer(self, X: Floats) -> Any:
        from sklearn.preprocessing import PowerTransformer

        return PowerTransformer()


class RankToNormal(_FromScikitLearn):
    def transformer(self, X: Floats) -> Any:
        from sklearn.preprocessing import QuantileTransformer

        return QuantileTransformer(n_quantiles=min(1000, len(X)), output_distribution="normal", random_state=0)


@dataclass
class PrincipalComponents(_FromScikitLearn):
    keep: float

    mixes_columns = True
    rescales = False
    output_name = "Component"

    def transformer(self, X: Floats) -> Any:
        from sklearn.decomposition import PCA

        if not np.ptp(X, axis=0).any():
            raise AdlabError("PCA needs at least one column that varies among the training rows.")
        return PCA(self.keep if self.keep < 1 else None, svd_solver="full")
