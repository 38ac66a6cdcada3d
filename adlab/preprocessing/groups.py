"""A number measured against its own group: its card, its machine or its store."""

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats

PRIOR_ROWS = 30  # a group with this many rows has half of the say in its own spread
_MAD_TO_DEVIATION = 1.4826


class GroupNorm:
    """A small or new group is shrunk toward the whole table, by the weight w = n τ² / (n τ² + σ²).

    n is the group's rows, τ² the variance between groups, and σ² the variance within them.
    """

    def __init__(self, values: pd.Series, groups: pd.Series) -> None:
        self._is_ratio = bool(values.min() > 0)  # amounts differ by factors, so they are compared as logarithms
        self._least = values.min()
        scaled = self._scaled(values)
        medians, sizes = scaled.groupby(groups).median(), scaled.groupby(groups).count()
        distances = (scaled - groups.map(medians)).abs()[groups.map(sizes) > 2]
        self._centre = scaled.median()
        self._spread = _first_positive(scaled.std())
        within = _first_positive(_MAD_TO_DEVIATION * distances.median(), distances.mean(), self._spread)
        between = _first_positive(medians.var() - (within**2 / sizes.clip(lower=1)).mean(), 1e-6 * within**2)
        weights = sizes * between / (sizes * between + within**2)
        own = (_MAD_TO_DEVIATION * distances.groupby(groups).median()).reindex(sizes.index).fillna(within)
        variances = (sizes * own**2 + PRIOR_ROWS * within**2) / (sizes + PRIOR_ROWS)
        self._centres = weights * medians + (1 - weights) * self._centre
        self._spreads = np.sqrt(variances + (1 - weights) * between)

    def usual(self, groups: pd.Series) -> Floats:
        centres = groups.map(self._centres).fillna(self._centre).to_numpy(float)
        return np.exp(centres) if self._is_ratio else centres

    def deviations(self, values: pd.Series, groups: pd.Series) -> pd.Series:
        centres = groups.map(self._centres).fillna(self._centre)
        return (self._scaled(values) - centres) / groups.map(self._spreads).fillna(self._spread)

    def with_deviation(self, deviation: float, group: str) -> float:
        value = self._centres.get(group, self._centre) + deviation * self._spreads.get(group, self._spread)
        return float(np.exp(value) if self._is_ratio else value)

    def _scaled(self, values: pd.Series) -> pd.Series:
        return pd.Series(np.log(values.clip(lower=self._least / 100))) if self._is_ratio else values


def _first_positive(*candidates: float) -> float:
    return next((float(each) for each in candidates if each > 0), 1.0)
