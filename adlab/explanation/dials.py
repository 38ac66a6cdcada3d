"""One row's values as a what-if offers them: in the table's own units, each with a range and a step."""

import math
from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.wording import quantity
from adlab.explanation.reasons import Explainer
from adlab.explanation.what_if import changed_columns
from adlab.preprocessing.context import OwnUnit

STEPS_IN_A_RANGE = 1000
Setting = float | str


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    step: float


class Dials:
    """The controls that change one row's values in a what-if.

    A column is known by its place among the coded columns. A category is set by its name.
    """

    def __init__(self, explainer: Explainer, row: int) -> None:
        fit = explainer.fit
        self._usual, self._preparation, self.original = explainer.usual, fit.preparation, fit.prepared.coded[row]
        own = fit.prepared.context.own_units(fit.data.rows, row)
        self._units = [own.get(name, OwnUnit(name)) for name in explainer.names]
        self._own, self.following = fit.data.uninformed.features.columns, explainer.following
        self.names = [unit.name for unit in self._units]

    def categories(self, column: int) -> list[str]:
        return list(self._preparation.categories.get(self._preparation.columns[column], []))

    def setting(self, column: int, coded: Floats) -> Setting:
        """Where a column's dial stands. A missing value stands at what the detector puts in its place."""
        value = self._preparation.decode(column, self._preparation.fill(coded)[column])
        return value if isinstance(value, str) else float(f"{self._units[column].in_table(value):.12g}")

    def text(self, column: int, coded: Floats) -> str:
        if np.isnan(coded[column]):
            return "missing"
        value = self.setting(column, coded)
        is_computed = (
            self._units[column].name != self._preparation.columns[column] or self.names[column] not in self._own
        )
        return f"“{value}”" if isinstance(value, str) else quantity(value, 4 if is_computed else 12)

    def range(self, column: int, *values: float) -> Range:
        """The training range, widened to take in the row's own value and these."""
        ends = np.nan_to_num([self._usual.least[column], self._usual.most[column]])
        reach = [*map(self._units[column].in_table, ends), float(self.setting(column, self.original)), *values]
        step = 10.0 ** math.floor(math.log10((np.ptp(reach) or 1) / STEPS_IN_A_RANGE))
        if np.all(self._usual.filled[:, column] % 1 == 0):
            step = max(step, 1.0)
        low, high = math.floor(min(reach) / step), math.ceil(max(reach) / step)
        return Range(min(low * step, *reach), max(max(high, low + 1) * step, *reach), step)

    def changed(self, coded: Floats) -> list[int]:
        """The columns whose dials must move to give this row."""
        return [column for column in changed_columns(self.original, coded) if column not in self.following.trees]

    def coded(self, settings: dict[int, Setting]) -> Floats:
        coded = self.original.copy()
        for column, value in settings.items():
            if known := self.categories(column):
                coded[column] = known.index(str(value)) if value in known else coded[column]
            elif not isinstance(value, str):
                coded[column] = self._units[column].in_context(value)
        return self.following.recomputed(coded[None])[0]
