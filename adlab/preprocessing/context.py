"""The steps that set a row in its context: its group, its hour, and the rows before it. They run before all others."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, Ints
from adlab.core.catalogue import Value
from adlab.core.errors import AdlabError
from adlab.core.wording import percent, quantity
from adlab.preprocessing.groups import GroupNorm
from adlab.preprocessing.steps import USUAL_FOR_TIME, WINDOWS, WITHIN_GROUP
from adlab.series.rows import PlacedRows
from adlab.series.seasons import Season

MOST_CELLS = 100_000_000
SHORTEST_WINDOW, GROWTH = 6, 4


@dataclass
class Derived:
    """The features after these steps. For each new one, `clauses` can say what a row's value means."""

    features: pd.DataFrame
    clauses: dict[str, Callable[[int], str]] = field(default_factory=dict)


@dataclass(frozen=True)
class OwnUnit:
    """Between one row's value in the table and the same value in its context."""

    name: str
    norm: GroupNorm | None = None
    group: str = ""
    usual_for_time: float = 0.0

    def in_table(self, measured: float) -> float:
        value = measured + self.usual_for_time
        return self.norm.with_deviation(value, self.group) if self.norm else value

    def in_context(self, value: float) -> float:
        if self.norm:
            value = self.norm.deviations(pd.Series([value]), pd.Series([self.group]))[0]
        return value - self.usual_for_time


def _against(name: str, value: float, usual: float, context: str) -> str:
    if np.isnan(value):
        return f"{name} was missing"
    if usual > 0 and value >= 2 * usual:
        gap = f"{quantity(value / usual, 2)} times"
    else:
        size = percent(abs(value / usual - 1)) if usual > 0 and value >= 0 else quantity(abs(value - usual))
        gap = f"{size} {'above' if value > usual else 'below'}"
    return f"{name} was {quantity(value)}, {gap} the usual for {context}"


class Context:
    """Learnt from the training rows. A row's new features depend on that row and on earlier rows only."""

    def __init__(self, rows: PlacedRows, train: Ints, steps: Mapping[str, Mapping[str, Value]]) -> None:
        self.notes: list[str] = []
        self._numbers = list(rows.features.select_dtypes("number"))
        self._norms: dict[str, GroupNorm] = {}
        self._season: Season | None = None
        self.widths: list[int] = []
        self._fillers: dict[str, float] = {}
        training = rows.take(train)
        if WITHIN_GROUP in steps:
            self._learn_groups(training)
        if USUAL_FOR_TIME in steps:
            self._learn_season(training)
        if WINDOWS in steps:
            self._choose_windows(rows, training, int(str(steps[WINDOWS]["longest"])))
        self.derived = self.apply(rows, train)

    @property
    def needs_time(self) -> bool:
        return bool(self._season or self.widths)

    def apply(self, rows: PlacedRows, train: Ints | None = None) -> Derived:
        """With `train`, it also learns what stands in for a window that is too short."""
        if self._norms and rows.group is None:
            raise AdlabError("The rows are measured within their groups, and this file lacks the group column.")
        if self.needs_time and (rows.time is None or (self._season and not rows.timeline.is_dated)):
            raise AdlabError("The rows are measured in time, and this file lacks such a time column.")
        derived = Derived(rows.features)
        if not (self._norms or self.needs_time):
            return derived
        columns = dict(rows.features.items())
        for name in self._numbers:
            title, values = self._measured(name, columns.pop(name), rows, derived)
            columns[title] = values
            columns |= self._windows(name, values, rows, derived, train) if self.widths else {}
        derived.features = pd.DataFrame(columns, copy=False)
        return derived

    def own_units(self, rows: PlacedRows, row: int) -> dict[str, OwnUnit]:
        """For each feature that was measured against a group or an hour, the way back to the table's own unit."""
        if not (self._norms or self._season):
            return {}
        one = rows.take(np.array([row]))
        units = {}
        for name in self._numbers:
            title, _ = self._measured(name, one.features[name], one, Derived(one.features))
            expected = self._season.usual(name, one.clock)[0] if self._season else 0.0
            units[title] = OwnUnit(name, self._norms.get(name), one.units[0], expected)
        return units

    def _learn_groups(self, training: PlacedRows) -> None:
        if training.group is None:
            raise AdlabError("“Within a group” needs a group column. Choose one on the Data page, or pass --within.")
        self._norms = {name: GroupNorm(training.features[name], training.units) for name in self._numbers}
        self.notes.append(f"Each number is measured against the usual for its own {training.group.name}.")

    def _learn_season(self, training: PlacedRows) -> None:
        if training.time is None or not training.timeline.is_dated:
            raise AdlabError("“Usual for the hour and weekday” needs a time column that holds dates.")
        numbers = pd.DataFrame({name: self._within(name, training) for name in self._numbers})
        season = Season(numbers, training.clock)
        self._season = season if season.is_known else None
        if not season.is_known:
            self.notes.append(
                "The training rows cover too few days to tell what is usual for an hour, so that is left out."
            )
        elif not training.clock.equals(training.moments):
            self.notes.append("Rows are ordered by their true time, and compared by the hour on the local clock.")

    def _choose_windows(self, rows: PlacedRows, training: PlacedRows, longest: int) -> None:
        if rows.time is None:
            raise AdlabError("“Trailing windows” needs a time column, because rows without one have no order.")
        self.widths = [width for power in range(5) if (width := SHORTEST_WINDOW * GROWTH**power) <= longest]
        self._step = training.timeline.step
        if len(rows.features) * len(self._numbers) * (3 + 2 * len(self.widths)) > MOST_CELLS:
            raise AdlabError("The table is too large for trailing windows. Ignore some of its columns.")
        self.notes += rows.timeline.notes

    def _within(self, name: str, rows: PlacedRows) -> pd.Series:
        values = rows.features[name]
        return self._norms[name].deviations(values, rows.units) if self._norms else values

    def _measured(self, name: str, raw: pd.Series, rows: PlacedRows, derived: Derived) -> tuple[str, pd.Series]:
        title, values = name, self._within(name, rows)
        if self._norms and rows.group is not None:
            group, usual = rows.group, self._norms[name].usual(rows.units)
            title = f"{name} for its {group.name}"
            derived.clauses[title] = lambda row: _against(
                name, raw.iloc[row], usual[row], f"{group.name} {group.iloc[row]}"
            )
        if season := self._season:
            expected, clause = season.usual(name, rows.clock), derived.clauses.get(title)
            title, values = f"{title}, less the usual for the hour", values - expected
            derived.clauses[title] = clause or (
                lambda row: _against(name, raw.iloc[row], expected[row], season.in_words(rows.clock.iloc[row]))
            )
        return title, values

    def _windows(
        self, name: str, values: pd.Series, rows: PlacedRows, derived: Derived, train: Ints | None
    ) -> dict[str, Floats]:
        order, starts = rows.timeline.order, rows.timeline.starts(self._step)
        place = np.arange(len(order)) - np.maximum.accumulate(np.where(starts, np.arange(len(order)), 0))
        signal, raw = pd.Series(values.to_numpy()[order]), pd.Series(rows.features[name].to_numpy()[order])
        made = {("change", 2): signal.diff()}
        for width in self.widths:
            window = signal.groupby(np.cumsum(starts)).rolling(width, min_periods=width // 2)
            made |= {("level", width): window.mean().droplevel(0), ("spread", width): window.std().droplevel(0)}
        # No spread lies only a little below the usual spread, so a stuck signal needs a column of its own.
        longest = self.widths[:2][-1]
        made["stuck", longest] = (raw.diff() == 0).rolling(longest - 1).min() * longest
        columns = {}
        for (kind, width), in_order in made.items():
            title, column = f"{name}, {kind} over {width} rows", np.empty(len(order))
            column[order] = in_order.where(place >= width - 1)  # a window never reaches back beyond its stretch
            if train is not None:
                self._fillers[title] = float(np.nan_to_num(pd.Series(column[train]).dropna().median()))
            columns[title] = np.where(np.isnan(column), self._fillers[title], column)
            derived.clauses[title] = partial(_window_in_words, name, kind, width, columns[title], self._fillers[title])
        change, level = f"{name}, change over 2 rows", self._fillers[f"{name}, level over {SHORTEST_WINDOW} rows"]
        derived.clauses[change] = partial(_change_in_words, name, columns[change], values.to_numpy() - level)
        return columns


def _change_in_words(name: str, changes: Floats, from_usual: Floats, row: int) -> str:
    change, size = changes[row], quantity(abs(changes[row]))
    if abs(from_usual[row]) < abs(change) / 3:
        return f"{name} came back suddenly, after being {size} {'below' if change > 0 else 'above'} its usual level"
    return f"{name} {'rose' if change > 0 else 'fell'} suddenly, by {size}"


def _window_in_words(name: str, kind: str, width: int, column: Floats, usual: float, row: int) -> str:
    value = column[row]
    if kind == "level":
        side = "above" if value > usual else "below"
        return f"Over the last {width} rows, {name} averaged {quantity(abs(value - usual))} {side} its usual level"
    if kind == "stuck" and not value:
        return f"{name} changed, although it usually keeps one value"
    if kind == "stuck" or value <= 1e-6 * usual:
        return f"{name} was stuck at one value for the last {width} rows"
    amount = f"{quantity(value / usual, 2)} times as much as usual" if usual > 0 else "although it is usually steady"
    return f"Over the last {width} rows, {name} varied {amount}"
