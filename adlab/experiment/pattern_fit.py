"""The fit of the detector `patterns`, which reads the rows in their order of time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, Flags, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.datasets import Dataset
from adlab.detectors.patterns import Patterns
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.machine import Machine
from adlab.experiment.fit import Fit
from adlab.series.kinds import Kind
from adlab.series.rows import PlacedRows

FEWEST_TRAINING_ROWS = 20


class Judged:
    """A table under the learnt patterns. Its first `size` rows are its own, and any others came before them in time."""

    def __init__(self, patterns: Patterns, table: PlacedRows, size: int, is_new: bool = False) -> None:
        self.patterns, self.table, self.size, self._is_new = patterns, table, size, is_new
        self.findings = patterns.findings(table)

    @cached_property
    def logs(self) -> list[tuple[Machine, Log]]:
        return list(self.patterns.logs(self.table))

    @cached_property
    def provisional(self) -> Flags:
        """The last rows of each series, whose scores may change once more rows come.

        In a new file that does not go on from the training rows, the first rows lack their past in the same way.
        """
        by_row = np.zeros(len(self.table.features), bool)
        for _, log in self.logs:
            series, places = pd.Series(log.runs).groupby(log.runs), np.arange(len(log))
            is_last = series.cumcount(ascending=False).to_numpy() < self.patterns.hindsight
            # An old row before a stretch, or the lack of any, shows that the stretch is the file's first.
            opens_file = (series.cumcount().to_numpy() == 0) | (np.roll(log.rows, 1) >= self.size)
            is_first = self._is_new & opens_file[log.first] & (places - log.first < self.patterns.memory)
            by_row[log.rows] = is_last | is_first
        return by_row[: self.size]

    def with_band(self, name: str) -> Floats:
        """Four lines by row: the signal's judged quantity, its expected value, and the two ends of its usual band."""
        lines = np.full((4, len(self.table.features)), np.nan)
        for machine, log in self.logs:
            for signal in (signal for signal in machine.signals if signal.name == name):
                expected, (low, high) = signal.expected(log), np.multiply(signal.usual_rests(log), signal.spread)
                lines[:, log.rows] = signal.quantity(log), expected, expected + low, expected + high
        return lines[:, : self.size]

    def place_of(self, row: int) -> tuple[Machine, Log, int]:
        machine, log = self.logs[self._places[0, row]]
        return machine, log, int(self._places[1, row])

    @cached_property
    def _places(self) -> Ints:
        places = np.zeros((2, len(self.table.features)), int)
        for number, (_, log) in enumerate(self.logs):
            places[0, log.rows], places[1, log.rows] = number, np.arange(len(log))
        return places


@dataclass(frozen=True, eq=False)
class Learnt:
    """The patterns as a model file holds them.

    Its rows are only a sample, so their scores are stored too. `history` holds the last rows in time.
    """

    patterns: Patterns
    scores: Floats
    history: PlacedRows


@dataclass(eq=False)
class PatternFit(Fit):
    learnt: Learnt | None = None

    def _train(self) -> None:
        data, train = self.data, self.split.train
        if self.learnt:
            self.patterns, self._scores = self.learnt.patterns, self.learnt.scores
            return
        if data.time is None:
            raise AdlabError(f"“{self.entry.title}” needs a time column. Choose one on Data, or pass --time.")
        trains = np.isin(np.arange(len(data)), train)
        is_faulty = trains & (data.labels == ANOMALY)
        if np.sum(trains & ~is_faulty) < FEWEST_TRAINING_ROWS:
            raise AdlabError(f"“{self.entry.title}” needs at least {FEWEST_TRAINING_ROWS} normal training rows.")
        inputs = data.kept_rows, trains, is_faulty, _signals(data), data.knowledge.sides
        self.patterns: Patterns = self.entry.build(*inputs, **self.params)  # type: ignore[assignment,no-redef]
        if not self.patterns.shared.signals:
            raise AdlabError(f"“{self.entry.title}” needs a column of numbers, and the training rows have none.")

    def judged(self, data: Dataset | None = None) -> Judged:
        """Applies the patterns to the fitted data or to new rows. Those continue the old ones if they follow them."""
        is_own = data is None or data is self.data
        return self.momentary.kept(_own_rows) if is_own else self.momentary.kept(_new_rows, data)

    def score_table(self, data: Dataset, coded: Floats) -> Floats:
        scores = self.judged(data).findings.scores[: len(data)]
        return np.where(data.kept, scores, scores.min(initial=0))

    def score_timing_test_rows(self) -> None:
        _ = self.scores

    @property
    def scores_rows_alone(self) -> bool:
        return False

    def score(self, coded: Floats) -> Floats:
        raise AdlabError(f"“{self.entry.title}” judges a row by the rows around it, so it cannot score a row alone.")

    @cached_property
    def notes(self) -> list[str]:
        unused = [name for name in self.data.features if name not in self.patterns.names]
        unused = [name for name in unused if self.data.group is None or name != self.data.group.name]
        if not unused:
            return []
        return [f"“{self.entry.title}” does not judge text or switches, so it leaves out {listing(unused)}."]

    @property
    def hindsight_in_words(self) -> str:
        if not (rows := self.patterns.hindsight):
            return "A row is judged only by the rows before it."
        return (
            f"A row is also judged by up to {count(rows, 'row')} after it. "
            "So the last rows are provisional: their scores may change when more rows come."
        )


def _signals(data: Dataset) -> dict[str, Kind]:
    """The numeric columns to judge, each with its kind. Switches count only if there is nothing else."""
    kinds = {name: data.kinds.get(name, "level") for name in data.features.select_dtypes("number")}
    kinds.pop("" if data.group is None else str(data.group.name), None)
    return {name: kind for name, kind in kinds.items() if kind != "switch"} or kinds


def _own_rows(fit: PatternFit) -> Judged:
    return Judged(fit.patterns, fit.data.kept_rows, len(fit.data))


def _new_rows(fit: PatternFit, new: Dataset) -> Judged:
    if new.time is None or new.rows.timeline.is_dated != fit.data.rows.timeline.is_dated:
        raise AdlabError("The rows are judged in order of time, and this file lacks such a time column.")
    history = fit.learnt.history if fit.learnt else fit.data.kept_rows
    table = history.followed_by(new.kept_rows, fit.patterns.memory)
    return Judged(fit.patterns, table, len(new), is_new=True)
