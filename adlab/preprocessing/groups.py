"""A number measured against its own group: its card, its machine or its store."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from adlab.core.arrays import Ints
from adlab.core.errors import AdlabError
from adlab.preprocessing.base import ContextColumn, ContextStep, Stage
from adlab.series.rows import PlacedRows

PRIOR_ROWS = 30  # a group with this many rows has half of the say in its own spread
FEWEST_FOR_A_HABIT = 3  # a smaller group has no usual value to quote
_MAD_TO_DEVIATION = 1.4826


class WithinGroup(ContextStep):
    stage = Stage.GROUP

    def fit(self, signals: Sequence[ContextColumn], rows: PlacedRows, train: Ints) -> Self:
        if rows.group is None:
            raise AdlabError("“Within a group” needs a group column. Choose one on the Data page, or pass --within.")
        self.norms_ = {each.name: GroupNorm(each.values.iloc[train], rows.units.iloc[train]) for each in signals}
        self.notes_ = [f"Each number is measured against the usual for its own {rows.group.name}."]
        return self

    def apply(self, signal: ContextColumn, rows: PlacedRows) -> ContextColumn:
        if (group := rows.group) is None:
            raise AdlabError("The rows are measured within their groups, and this file lacks the group column.")
        norm = self.norms_[signal.name]
        return replace(
            signal,
            title=f"{signal.title} for its {group.name}",
            values=norm.deviations(signal.values, rows.units),
            in_table=lambda row, deviation: norm.around_own_median(deviation, rows.units.iloc[row]),
            group_size=lambda row: int(norm.sizes.get(rows.units.iloc[row], 0)),
        )

    def undo(self, name: str, value: float, row: PlacedRows) -> float:
        return self.norms_[name].with_deviation(value, row.units[0])


class GroupNorm:
    """The centre and spread of one number in each group.

    A small or new group is shrunk toward the whole table, by the weight w = n τ² / (n τ² + σ²).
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
        self.sizes, self._own_medians = sizes, medians[sizes >= FEWEST_FOR_A_HABIT]

    def deviations(self, values: pd.Series, groups: pd.Series) -> pd.Series:
        centres = groups.map(self._centres).fillna(self._centre)
        return (self._scaled(values) - centres) / groups.map(self._spreads).fillna(self._spread)

    def with_deviation(self, deviation: float, group: str) -> float:
        value = self._centres.get(group, self._centre) + deviation * self._spreads.get(group, self._spread)
        return float(np.exp(value) if self._is_ratio else value)

    def around_own_median(self, deviation: float, group: str) -> float:
        """The value that lies this many spreads from the group's own median.

        Reasons use it, because a reader can find that median in the file. The score uses a shrunk centre.
        """
        value = self._own_medians.get(group, self._centre) + deviation * self._spreads.get(group, self._spread)
        return float(np.exp(value) if self._is_ratio else value)

    def _scaled(self, values: pd.Series) -> pd.Series:
        return pd.Series(np.log(values.clip(lower=self._least / 100))) if self._is_ratio else values


def _first_positive(*candidates: float) -> float:
    return next((float(each) for each in candidates if each > 0), 1.0)
