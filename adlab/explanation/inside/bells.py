"""The two Gaussian detectors."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import scipy

from adlab.core.arrays import Floats
from adlab.core.scale import DENSITY
from adlab.core.wording import quantity
from adlab.detectors.gaussian import Gaussian, MultivariateGaussian
from adlab.experiment.fit import Fit

MOST_TERMS = 9


def terms(texts: Sequence[str], sign: str) -> str:
    more = [f"… ({len(texts) - MOST_TERMS:,} more)"] if len(texts) > MOST_TERMS else []
    return f" {sign} ".join([*texts[:MOST_TERMS], *more])


class GaussianTerms:
    """The terms of the Gaussian's score for one row.

    `order` lists the features, with the one that is farthest from its mean first.
    """

    def __init__(self, fit: Fit, row: Floats) -> None:
        detector = cast(Gaussian, fit.trained.detector)
        self.names, self.row, self.is_product = fit.preparation.names, row, detector.combine == "product"
        self.means, self.deviations = detector.mean_, np.sqrt(detector.variance_)
        self.train = fit.preparation.prepared_train
        self.log_densities = detector.log_densities(row)
        self.distances = np.abs(row - self.means) / self.deviations
        self.order = np.argsort(-self.distances, kind="stable")

    @property
    def score(self) -> float:
        if self.is_product:
            return -float(self.log_densities.sum())
        return float(np.log(len(self.row)) - scipy.special.logsumexp(self.log_densities))

    @property
    def answer(self) -> str:
        first = self.order[0]
        return (
            f"Each feature's bell curve gives this row a density. {self.names[first]} is farthest out, "
            f"{quantity(self.distances[first], 2)} standard deviations from its mean."
        )

    @property
    def formula(self) -> list[str]:
        densities = [DENSITY.text(-self.log_densities[column], 3) for column in self.order]
        if self.is_product:
            worked = f"the product of the densities = {terms(densities, '×')}"
        else:
            worked = f"the mean of the densities = ({terms(densities, '+')}) / {len(densities)}"
        return [f"p(x) = {worked} = {DENSITY.text(self.score, 3)}"]


class Ellipse:
    """The multivariate Gaussian's view of one row.

    `pair` holds the two features on which the row is farthest out, given how they vary together.
    """

    def __init__(self, fit: Fit, row: Floats) -> None:
        detector = cast(MultivariateGaussian, fit.trained.detector)
        self.names, self.row, self.means = fit.preparation.names, row, detector.mean_
        self.squared_distance = float(detector.squared_projections(row[None]).sum())
        self.log_volume = float(np.log(2 * np.pi * detector.variances_).sum() / 2 + np.log(detector.spread_).sum())
        correlations = detector.axes_ * detector.variances_ @ detector.axes_.T
        self.covariance = correlations * np.outer(detector.spread_, detector.spread_)
        z = (row - self.means) / detector.spread_
        first = int(np.abs(z).argmax())
        slopes = correlations[first] / correlations[first, first]
        left_over = np.abs(z - slopes * z[first]) / np.sqrt(
            np.maximum(np.diag(correlations) - slopes * correlations[first], 1e-12)
        )
        left_over[first] = -1
        self.pair = [first, int(left_over.argmax())]

    @property
    def score(self) -> float:
        return self.squared_distance / 2 + self.log_volume

    def outline(self) -> Floats:
        """The ellipse through the row, on the two features of `pair`."""
        variances, axes = np.linalg.eigh(self.covariance[np.ix_(self.pair, self.pair)])
        deviations = np.sqrt(np.maximum(variances, 1e-300))
        radius = np.linalg.norm((self.row - self.means)[self.pair] @ axes / deviations)
        angles = np.linspace(0, 2 * np.pi, 90)
        return self.means[self.pair] + radius * np.column_stack([np.cos(angles), np.sin(angles)]) * deviations @ axes.T

    @property
    def answer(self) -> str:
        return (
            "All places on one ellipse are equally likely. Measured along the ellipse's own axes, this row is "
            f"d = {quantity(np.sqrt(self.squared_distance))} standard deviations from the centre."
        )

    @property
    def formula(self) -> list[str]:
        squared, volume = quantity(self.squared_distance), DENSITY.text(-self.log_volume, 3)
        return [
            f"d² = (x − μ)ᵀ Σ⁻¹ (x − μ) = {squared}",
            f"p(x) = exp(−d² / 2) / √det(2πΣ) = exp(−{squared} / 2) / {volume} = {DENSITY.text(self.score, 3)}",
        ]
