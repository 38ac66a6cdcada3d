"""Runs the steps that set a row in its context: its group, its hour, and the rows before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from adlab.core.arrays import Ints
from adlab.datasets.knowledge import Side
from adlab.preprocessing.base import ContextColumn, ContextStep, Stage
from adlab.preprocessing.preparation import Steps
from adlab.preprocessing.sides import HarmfulSides
from adlab.series.rows import PlacedRows


@dataclass
class Derived:
    """The features after these steps. `made` holds their numbers by title, and `rows` the table that they came from."""

    features: pd.DataFrame
    rows: PlacedRows
    made: dict[str, ContextColumn]


@dataclass(frozen=True)
class OwnUnit:
    """Converts between one row's value in the table and the same value in its context."""

    name: str
    steps: Sequence[ContextStep] = ()
    row: PlacedRows = field(default_factory=lambda: PlacedRows(pd.DataFrame()))

    def in_table(self, value: float) -> float:
        for step in reversed(self.steps):
            value = step.undo(self.name, value, self.row)
        return value

    def in_context(self, value: float) -> float:
        return float(self.measured(value).values.iloc[0])

    def measured(self, value: float) -> ContextColumn:
        signal = ContextColumn(self.name, self.name, pd.Series([value]))
        for step in self.steps:
            signal = step.apply(signal, self.row)
        return signal


class Context:
    """Fits the steps on groups and time, and applies them.

    Learns from the training rows. `derived` holds the features of all the rows that it was given.
    """

    def __init__(self, rows: PlacedRows, train: Ints, steps: Steps, sides: Mapping[str, Side] | None = None) -> None:
        self._steps: list[ContextStep] = [entry.build(**params) for entry, params in steps if entry.needs_context]
        if self._steps and sides:
            self._steps.insert(sum(step.stage < Stage.WINDOWS for step in self._steps), HarmfulSides(sides))
        self._numbers = list(rows.features.select_dtypes("number")) if self._steps else []
        signals = self._signals(rows)
        for step in self._steps:
            signals = step.fit_apply(signals, rows, train)
        self.derived = _as_features(signals, rows)
        self.notes = [note for step in self._steps for note in step.notes_]
        self.needs_time = any(step.needs_time for step in self._steps)
        self.reach = max((step.reach for step in self._steps), default=0)

    def apply(self, rows: PlacedRows) -> Derived:
        signals = self._signals(rows)
        for step in self._steps:
            signals = [step.apply(signal, rows) for signal in signals]
        return _as_features(signals, rows)

    def own_units(self, rows: PlacedRows, row: int) -> dict[str, OwnUnit]:
        """For each feature that was measured against a group or an hour, the way back to the table's own unit."""
        if not self._steps:
            return {}
        one, steps = rows.take(np.array([row])), [step for step in self._steps if not step.reach]
        units = [OwnUnit(name, steps, one) for name in self._numbers]
        return {unit.measured(one.features[unit.name].iloc[0]).title: unit for unit in units}

    def _signals(self, rows: PlacedRows) -> list[ContextColumn]:
        return [ContextColumn(name, name, rows.features[name]) for name in self._numbers]


def _as_features(signals: Sequence[ContextColumn], rows: PlacedRows) -> Derived:
    """Puts the steps' columns together as a table of features.

    The categories come first. If no step has made a column, the table keeps its own order.
    """
    made = [each for signal in signals for each in (signal, *signal.companions)]
    names = {signal.name for signal in signals}
    columns = {name: column for name, column in rows.features.items() if name not in names}
    columns |= {signal.title: signal.values for signal in made}
    order = rows.features.columns if columns.keys() == set(rows.features.columns) else list(columns)
    features = pd.DataFrame({name: columns[name] for name in order}, copy=False) if made else rows.features
    return Derived(features, rows, {signal.title: signal for signal in made})
