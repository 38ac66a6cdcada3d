"""The fit of a detector that is a rule. A row's score is 1 if it meets the rule, and 0 if not."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Flags, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import count, percent
from adlab.datasets import Dataset
from adlab.detectors.rules import Examples
from adlab.evaluation.thresholds import Threshold
from adlab.experiment.fit import Fit
from adlab.experiment.splits import Split
from adlab.language.columns import Cells, Columns
from adlab.language.parsing import Rule, parse_rule
from adlab.language.tree import Column, columns_in
from adlab.language.values import Calculator
from adlab.preprocessing import Preparation


def cells_of_column(preparation: Preparation, column: Column, coded: Floats) -> pd.Series:
    """One column of coded rows, as the cells that a formula or a rule reads."""
    place = preparation.columns.index(column.name)
    cells = pd.Series(coded[:, place])
    return cells.map(lambda code: preparation.decode(place, code)) if column.kind == "category" else cells


def _kept_outside(data: Dataset, *parts: Ints) -> Ints:
    usable = data.kept.copy()
    usable[np.concatenate(parts)] = False
    return np.flatnonzero(usable)


def _has_both_classes(data: Dataset, rows: Ints) -> bool:
    return {ANOMALY, NORMAL} <= set(np.unique(data.labels[rows]))


def rows_to_learn_from(data: Dataset, split: Split) -> Ints:
    """Labelled rows that are not held out. They include the anomalies that the split keeps out of training.

    The validation rows join them only where a class is lacking.
    """
    rows = _kept_outside(data, split.validation, split.test)
    if not _has_both_classes(data, rows):
        rows = _kept_outside(data, split.test)
    return rows[data.labels[rows] != UNKNOWN]


@dataclass(eq=False)
class RuleFit(Fit):
    """A rule that was typed or learnt, as a fit.

    `typed` is the user's own text. `imitated` holds the flags to learn from, in place of labels.
    """

    typed: str = ""
    imitated: Flags | None = None

    def _train(self) -> None:
        self.training_notes, self.columns = [], Columns(self.data)
        self.learnt_on: Ints = np.empty(0, int)  # the rows whose labels it has seen
        text = str(self.entry.build(self.typed, self._examples, **self.params))
        self.rule: Rule = parse_rule(text, self.columns, is_strict=False)
        self.condition, self.fixed_line = self.rule, Threshold(0.5, "0.5")

    def _examples(self) -> Examples:
        data, split = self.data, self.split
        if self.imitated is not None:
            rows, wanted = _kept_outside(data, split.test), self.imitated
            if not wanted[rows].any():
                raise AdlabError("The detector flags no row, so a short rule has nothing to imitate.")
        else:
            rows, wanted = rows_to_learn_from(data, split), data.labels == ANOMALY
            if not _has_both_classes(data, rows):
                raise AdlabError("A short rule needs labelled anomalies and normal rows outside the test rows.")
            if np.isin(split.validation, rows).any():
                note = "The rule also learnt from the validation rows, so their figures are optimistic."
                self.training_notes.append(note)
            self.learnt_on = rows
        return Examples(data.features.iloc[rows], wanted[rows], data.knowledge.sides, list(self.columns))

    def score_table(self, data: Dataset, coded: Floats) -> Floats:
        columns = Columns(data)
        rule = self.rule if data is self.data else parse_rule(self.rule.text, columns, is_strict=False)
        return (Calculator(columns, len(data)).met(rule.tree) & data.kept).astype(float)

    def score(self, coded: Floats) -> Floats:
        return Calculator(self.cells_of(coded), len(coded)).met(self.rule.tree).astype(float)

    def score_timing_test_rows(self) -> None:
        _ = self.scores

    @property
    def scores_rows_alone(self) -> bool:
        """Whether the rule names only features. It may also name other columns, such as the time."""
        return all(column.name in self.data.features for column in columns_in(self.rule.tree))

    def cells_of(self, coded: Floats) -> Cells:
        """The rule's columns for coded rows. Any that is no feature, such as the time, is missing."""
        return {
            column.name: cells_of_column(self.preparation, column, coded)
            if column.name in self.preparation.columns
            else self.columns[column.name].head(0).reindex(range(len(coded)))
            for column in columns_in(self.rule.tree)
        }

    @cached_property
    def notes(self) -> list[str]:
        return list(filter(None, [*self.training_notes, self.likeness, self._undefined_note]))

    @property
    def likeness(self) -> str:
        """A sentence on how closely the rule imitates another detector. Empty if it imitates none."""
        if self.imitated is None:
            return ""
        ours, alerts = self.scores > 0, int(self.imitated.sum())
        shared, others = int(np.sum(ours & self.imitated)), int(np.sum(ours & ~self.imitated))
        return (
            f"There are no known answers to learn from, so this rule imitates another method. It flags {shared:,} of "
            f"that method's {count(alerts, 'alert')} ({percent(shared / alerts)}), and {count(others, 'other')}."
        )

    @property
    def _undefined_note(self) -> str:
        calculator = Calculator(self.columns, len(self.data))
        calculator.met(self.rule.tree)
        if not (rows := int(np.sum(calculator.undefined & self.data.kept))):
            return ""
        return f"In {count(rows, 'row')}, a part of the rule has no result, as with a division by zero. It is not met."
