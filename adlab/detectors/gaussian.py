"""Bell curves, kept in log space so that a product of many densities cannot vanish."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.detectors.base import Detector, centre_and_spread
from adlab.language.terms import Term, extreme, total

VARIANCE_OF_A_CONSTANT = 1e-10
ROUNDING = 4 * np.finfo(float).eps


@dataclass
class Gaussian(Detector):
    """One bell curve for each feature. p(x) is the product or the mean of their densities. The score is -ln p(x)."""

    combine: str

    def fit(self, X: Floats) -> Self:
        self.mean_ = X.mean(axis=0)
        # Only a feature that does not vary gets a floor: a floor for all would hide one that has a tiny unit.
        variance = X.var(axis=0)
        varies = (np.ptp(X, axis=0) > ROUNDING * np.abs(self.mean_)) & (variance > 0)
        self.variance_ = np.where(varies, variance, np.maximum(variance, VARIANCE_OF_A_CONSTANT))
        return self

    def log_densities(self, X: Floats) -> Floats:
        return -0.5 * np.log(2 * np.pi * self.variance_) - (X - self.mean_) ** 2 / (2 * self.variance_)

    def score(self, X: Floats) -> Floats:
        if self.combine == "product":
            return -self.log_densities(X).sum(axis=1)
        return np.log(X.shape[1]) - scipy.special.logsumexp(self.log_densities(X), axis=1)

    def contributions(self, X: Floats) -> Floats:
        """How far each feature falls short of its bell's peak: in ln p for the product, in p for the mean."""
        peak, here = self.log_densities(self.mean_), self.log_densities(X)
        return peak - here if self.combine == "product" else (np.exp(peak) - np.exp(here)) / X.shape[1]

    def workings(self, row: Floats) -> dict[str, Floats]:
        return {"μ": self.mean_, "σ": np.sqrt(self.variance_), "Density": np.exp(self.log_densities(row))}

    def as_term(self, row: Sequence[Term]) -> Term:
        peaks, bells = self.log_densities(self.mean_), zip(row, self.mean_, self.variance_, strict=True)
        falls = [(x - mean) ** 2 / (2 * variance) for x, mean, variance in bells]
        if self.combine == "product":
            return total(falls) - peaks.sum()
        # Each density is taken as a share of the greatest, so that their sum cannot vanish.
        log_densities = [(peak - fall).named("log density") for peak, fall in zip(peaks, falls, strict=True)]
        greatest = extreme("GREATEST", log_densities).named("greatest log density")
        shares = (Term("EXP", (each - greatest).clipped(-700.0, np.inf)) for each in log_densities)
        return np.log(len(row)) - (greatest + Term("LN", total(shares)))


@dataclass
class MultivariateGaussian(Detector):
    """p(x) = exp(-(x - μ)ᵀ Σ⁻¹ (x - μ) / 2) / √det(2πΣ), with mean μ and covariance matrix Σ. The score is -ln p(x).

    Along Σ's eigenvectors (`axes_`) the features are independent, and its eigenvalues are their variances.
    """

    ridge: float

    def fit(self, X: Floats) -> Self:
        # Standardising first lets one ridge serve columns of any unit.
        self.mean_, self.spread_ = centre_and_spread(X)
        Z = (X - self.mean_) / self.spread_
        Sigma = Z.T @ Z / len(Z)
        variances, self.axes_ = np.linalg.eigh(Sigma)
        self.variances_ = np.maximum(variances, 0) + self.ridge
        return self

    def squared_projections(self, X: Floats) -> Floats:
        return ((X - self.mean_) / self.spread_ @ self.axes_) ** 2 / self.variances_

    def score(self, X: Floats) -> Floats:
        mahalanobis_squared = self.squared_projections(X).sum(axis=1)
        return mahalanobis_squared / 2 + self.log_volume

    @property
    def log_volume(self) -> float:
        return np.log(2 * np.pi * self.variances_).sum() / 2 + np.log(self.spread_).sum()

    def as_term(self, row: Sequence[Term]) -> Term:
        Z = [((x - mean) / spread).named("z") for x, mean, spread in zip(row, self.mean_, self.spread_, strict=True)]
        projections = [total(z * weight for z, weight in zip(Z, axis, strict=True)) for axis in self.axes_.T]
        squares = (
            each.named("axis") ** 2 / variance for each, variance in zip(projections, self.variances_, strict=True)
        )
        return total(squares) / 2 + self.log_volume


@dataclass
class PCA(Detector):
    """The score is the sum of a row's squared projections on the principal axes, each divided by its variance."""

    skip: int

    def fit(self, X: Floats) -> Self:
        if self.skip >= X.shape[1]:
            raise AdlabError(f"PCA cannot skip {self.skip} of only {count(X.shape[1], 'component')}. Skip fewer.")
        self.gaussian_ = MultivariateGaussian(ridge=1e-6).fit(X)
        if not self.skip:
            self.notes_ = (
                "With no direction ignored, PCA ranks the rows exactly as the multivariate Gaussian does by default. "
                "Raise “Widest directions to ignore” to make them differ.",
            )
        return self

    def score(self, X: Floats) -> Floats:
        smallest_first = self.gaussian_.squared_projections(X)
        return smallest_first[:, : X.shape[1] - self.skip].sum(axis=1)
