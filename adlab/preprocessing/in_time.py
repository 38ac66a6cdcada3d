"""The steps that set a number in time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, Ints
from adlab.core.errors import AdlabError
from adlab.preprocessing.base import ContextColumn, ContextStep, Stage, Trailing
from adlab.series import windows
from adlab.series.rows import PlacedRows
from adlab.series.seasons import Season
from adlab.series.windows import Window

MOST_CELLS = 100_000_000
_NO_TIME = "The rows are measured in time, and this file lacks such a time column."


class UsualForTime(ContextStep):
    stage = Stage.CALENDAR

    def fit(self, signals: Sequence[ContextColumn], rows: PlacedRows, train: Ints) -> Self:
        training = rows.take(train)
        if training.time is None or not training.timeline.is_dated:
            raise AdlabError("“Usual for the hour and weekday” needs a time column that holds dates.")
        numbers = pd.DataFrame({each.name: each.values.to_numpy()[train] for each in signals})
        self.season_ = Season(numbers, training.clock)
        self.needs_time = self.season_.is_known
        if not self.season_.is_known:
            self.notes_ = [
                "The training rows cover too few days to tell what is usual for an hour, so that is left out."
            ]
        elif not training.clock.equals(training.moments):
            self.notes_ = ["Rows are ordered by their true time, and compared by the hour on the local clock."]
        return self

    def apply(self, signal: ContextColumn, rows: PlacedRows) -> ContextColumn:
        if not self.season_.is_known:
            return signal
        if rows.time is None or not rows.timeline.is_dated:
            raise AdlabError(_NO_TIME)
        usual = self.season_.usual(signal.name, rows.clock)

        def in_table(row: int, value: float) -> float:
            return signal.in_table(row, value + usual[row]) if signal.in_table else value + usual[row]

        return replace(
            signal,
            title=f"{signal.title}, less the usual for the hour",
            values=signal.values - usual,
            in_table=in_table,
            when=lambda row: self.season_.in_words(rows.clock.iloc[row]),
        )

    def undo(self, name: str, value: float, row: PlacedRows) -> float:
        return value + self.season_.usual(name, row.clock)[0] if self.season_.is_known else value


@dataclass
class TrailingWindows(ContextStep):
    """Adds columns that sum up the rows just before each row.

    Where a window is too short, the training rows' median stands in.
    """

    longest: int

    stage = Stage.WINDOWS
    needs_time = True

    def fit(self, signals: Sequence[ContextColumn], rows: PlacedRows, train: Ints) -> Self:
        self.fit_apply(signals, rows, train)
        return self

    def fit_apply(self, signals: Sequence[ContextColumn], rows: PlacedRows, train: Ints) -> list[ContextColumn]:
        """Computes the windows once, for both the medians and the result."""
        if rows.time is None:
            raise AdlabError("“Trailing windows” needs a time column, because rows without one have no order.")
        self.widths_ = windows.widths_up_to(self.longest)
        if len(rows.features) * len(signals) * (3 + 2 * len(self.widths_)) > MOST_CELLS:
            raise AdlabError("The table is too large for trailing windows. Ignore some of its columns.")
        self.reach, self.notes_ = max(self.widths_), rows.timeline.notes
        self.usual_step_ = rows.take(train).timeline.step
        self.medians_: dict[str, dict[Window, float]] = {}
        done = []
        for signal in signals:
            columns = self._windows(signal, rows)
            self.medians_[signal.name] = {window: _median(column[train]) for window, column in columns.items()}
            done.append(self._with_companions(signal, columns))
        return done

    def apply(self, signal: ContextColumn, rows: PlacedRows) -> ContextColumn:
        if rows.time is None:
            raise AdlabError(_NO_TIME)
        return self._with_companions(signal, self._windows(signal, rows))

    def _windows(self, signal: ContextColumn, rows: PlacedRows) -> dict[Window, Floats]:
        raw, starts = rows.features[signal.name].to_numpy(), rows.timeline.starts(self.usual_step_)
        return windows.trailing_windows(signal.values.to_numpy(), raw, rows.timeline.order, starts, self.widths_)

    def _with_companions(self, signal: ContextColumn, columns: dict[Window, Floats]) -> ContextColumn:
        name, medians, companions = signal.name, self.medians_[signal.name], []
        for (kind, width), column in columns.items():
            filled = np.where(np.isnan(column), medians[kind, width], column)
            title, values = f"{name}, {kind} over {width} rows", pd.Series(filled, signal.values.index)
            window = Trailing(kind, width, medians[kind, width], self.usual_step_)
            companions.append(replace(signal, title=title, values=values, companions=(), window=window))
        return replace(signal, companions=[*signal.companions, *companions])


def _median(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else 0.0
