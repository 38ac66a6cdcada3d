"""The steps that change numbers. Those that use scikit-learn import it on first use, which takes half a second."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.language.terms import Term, asinh, extreme, first_of, ln, ln_of_one_plus, total
from adlab.preprocessing.base import NumberStep


class ChapterLog(NumberStep):
    def apply(self, X: Floats) -> Floats:
        if X.min() <= -12:
            raise AdlabError(
                f"The chapter's log needs values above -12, and this data goes down to {X.min():g}. "
                "Use the general log or the recommended recipe."
            )
        return np.log(0.1 * X + 1.2)

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        return [ln(0.1 * x + 1.2) for x in row]


class RowMinMax(NumberStep):
    mixes_columns = True
    unit = "0 is the smallest value in its own row, and 1 is the largest"

    def apply(self, X: Floats) -> Floats:
        return (X - X.min(axis=1, keepdims=True)) / (np.ptp(X, axis=1, keepdims=True) + 1e-10)

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        least, greatest = extreme("LEAST", row).named("row least"), extreme("GREATEST", row).named("row greatest")
        return [(x - least) / (greatest - least + 1e-10) for x in row]


class SignedLog(NumberStep):
    def apply(self, X: Floats) -> Floats:
        return np.sign(X) * np.log1p(np.abs(X))

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        return [Term("SIGN", x) * ln_of_one_plus(abs(x)) for x in row]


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

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        return _scaled(row, self.centre_, self.spread_)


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

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        return self.standardise_.as_terms([asinh(x) for x in _scaled(row, self.centre_, self.spread_)])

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

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        scaler = self.transformer_
        return [x * scale + shift for x, scale, shift in zip(row, scaler.scale_, scaler.min_, strict=True)]


class Standardise(_FromScikitLearn):
    def transformer(self, X: Floats) -> Any:
        from sklearn.preprocessing import StandardScaler

        return StandardScaler()

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        return _scaled(row, self.transformer_.mean_, self.transformer_.scale_)


class YeoJohnson(_FromScikitLearn):
    def transformer(self, X: Floats) -> Any:
        from sklearn.preprocessing import PowerTransformer

        return PowerTransformer()

    def as_terms(self, row: Sequence[Term]) -> list[Term] | None:
        powers, scaler = self.transformer_.lambdas_, self.transformer_._scaler
        # An extreme power squeezes a column into its last digits, and there two machines do not agree.
        if np.any(scaler.scale_ < 1e-6 * np.maximum(np.abs(scaler.mean_), 1)):
            return None
        bent = [
            first_of((x >= 0, self._bent(abs(x), power)), otherwise=-self._bent(abs(x), 2 - power))
            for x, power in zip(row, powers, strict=True)
        ]
        return _scaled(bent, scaler.mean_, scaler.scale_)

    @staticmethod
    def _bent(size: Term, power: float) -> Term:
        return ln_of_one_plus(size) if abs(power) < 1e-12 else ((size + 1) ** power - 1) / power


class RankToNormal(_FromScikitLearn):
    def transformer(self, X: Floats) -> Any:
        from sklearn.preprocessing import QuantileTransformer

        return QuantileTransformer(n_quantiles=min(1000, len(X)), output_distribution="normal", random_state=0)


@dataclass
class PrincipalComponents(_FromScikitLearn):
    keep: float

    mixes_columns = True
    rescales = False
    unit = "a component is a weighted sum of the columns, and 0 is its average"
    output_name = "Component"

    def transformer(self, X: Floats) -> Any:
        from sklearn.decomposition import PCA

        if not np.ptp(X, axis=0).any():
            raise AdlabError("PCA needs at least one column that varies among the training rows.")
        return PCA(self.keep if self.keep < 1 else None, svd_solver="full")

    def as_terms(self, row: Sequence[Term]) -> list[Term]:
        centred = [x - mean for x, mean in zip(row, self.transformer_.mean_, strict=True)]
        return [
            total(x * weight for x, weight in zip(centred, axis, strict=True)) for axis in self.transformer_.components_
        ]


def _scaled(row: Sequence[Term], centres: Floats, spreads: Floats) -> list[Term]:
    return [(x - centre) / spread for x, centre, spread in zip(row, centres, spreads, strict=True)]
