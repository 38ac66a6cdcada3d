"""experiment -> dataset -> split -> steps -> detector -> scores. No threshold appears here."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets import DATASETS, Dataset
from adlab.datasets.stretches import served_by_healthy_rows
from adlab.detectors import DETECTORS, DetectorEntry
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Threshold
from adlab.experiment.informing import informed
from adlab.experiment.parts import Parts
from adlab.experiment.splits import ANOMALIES_FOR_THREE_PARTS, SPLITS, Split
from adlab.experiment.step_order import in_running_order, order_note
from adlab.experiment.value import Choice, Experiment
from adlab.experiment.warming import warm_up
from adlab.language.parsing import Rule
from adlab.preprocessing import STEPS, Preparation
from adlab.preprocessing.context import Context
from adlab.series.rows import PlacedRows

T = TypeVar("T")


def load_dataset(dataset: Choice) -> Dataset:
    return replace(DATASETS[dataset.key].build(**dataset.params), key=str(dataset))


def split_rows(way: Choice, data: Dataset, seed: int) -> Split:
    """Divides the rows into training, validation and test rows.

    What the user knows is applied after the split, so that it never draws other test rows.
    """
    split = SPLITS[way.key].build(data, np.random.default_rng(seed), **way.params)
    if data.healthy is not None:
        split = _with_healthy_rows(split, data, np.flatnonzero(data.healthy))
    if data.marked is not None:
        marked = np.setdiff1d(np.flatnonzero(data.marked != UNKNOWN), split.test)
        split = Split(split.train[~np.isin(split.train, marked)], np.union1d(split.validation, marked), split.test)
    if data.left_out is not None:
        split = Split(*(rows[data.kept[rows]] for rows in split.named.values()))
    return split


def _with_healthy_rows(split: Split, data: Dataset, healthy: Ints) -> Split:
    """Moves the rows that the user calls healthy into the training rows.

    If they are enough, the other training rows become validation rows.
    """
    train, validation, test = (np.setdiff1d(rows, healthy) for rows in split.named.values())
    is_freed = served_by_healthy_rows(data)[train]
    return Split(np.union1d(train[~is_freed], healthy), np.union1d(train[is_freed], validation), test)


def _with_marks_as_labels(data: Dataset, split: Split) -> Dataset:
    if data.marked is None:
        return data
    is_used = data.marked != UNKNOWN
    is_used[split.test] = False
    return replace(data, labels=np.where(is_used, data.marked, data.labels))


@dataclass(eq=False)
class Prepared:
    """The split, and the steps fitted on its training rows."""

    data: Dataset
    way_to_split: Choice
    steps: tuple[Choice, ...]
    seed: int

    def __post_init__(self) -> None:
        self.split = split_rows(self.way_to_split, self.data, self.seed)
        if len(self.split.train) < 2:
            left = count(len(self.split.train), "training row")
            advice = "Raise the training share." if self.data.left_out is None else "Leave out fewer rows."
            raise AdlabError(f"This split leaves {left}, and at least two are needed. {advice}")
        self.given_data, self.data = self.data, _with_marks_as_labels(self.data, self.split)
        self.parts = Parts(self.split, self.data.labels)
        steps = [(STEPS[step.key], step.params) for step in in_running_order(self.steps)]
        needs_context = any(entry.needs_context for entry, _ in steps)
        rows = self.data.kept_rows if needs_context else PlacedRows(self.data.features)
        sides = self.data.knowledge.sides
        self.context = Context(rows, self.split.train, steps, sides)
        self.features = self.context.derived.features
        self.preparation = Preparation(self.features.iloc[self.split.train], steps, {} if needs_context else sides)

    @classmethod
    def of(cls, experiment: Experiment, data: Dataset) -> Self:
        return cls(informed(experiment.knowledge, data), experiment.split, experiment.running_steps, experiment.seed)

    @cached_property
    def notes(self) -> list[str]:
        return list(filter(None, [order_note(self.steps), *self.context.notes, *self.preparation.notes(self.coded)]))

    @cached_property
    def coded(self) -> Floats:
        return self.preparation.code(self.features)

    @cached_property
    def part_names(self) -> pd.Categorical:
        codes = np.full(len(self.data), len(self.split.named), np.int8)
        for code, rows in enumerate(self.split.named.values()):
            codes[rows] = code
        return pd.Categorical.from_codes(codes, [*self.split.named, "unused"])

    @property
    def part_sizes(self) -> pd.DataFrame:
        classes = pd.Categorical.from_codes(self.data.labels + 1, ["Unlabelled", "Normal", "Anomalies"])
        return (
            pd.crosstab(self.part_names, classes, rownames=["Part"], colnames=[None]).rename(columns=str).reset_index()
        )

    @cached_property
    def too_few_anomalies(self) -> str:
        tuning, testing = (
            np.sum(self.data.labels[rows] == ANOMALY) for rows in (self.split.validation, self.split.test)
        )
        three_parts = len(self.split.validation) and len(self.split.test)
        if not three_parts or not 0 < self.data.anomalies < ANOMALIES_FOR_THREE_PARTS:
            return ""
        return (
            f"There are too few anomalies for three parts: of {self.data.anomalies}, this split tunes on {tuning} and "
            f"tests on {testing}. The recommended recipe uses two parts, and tunes on all of them."
        )


@dataclass(eq=False)
class Fit:
    """A trained detector. `own` is a detector from Python, which stands in for the one that `detector` names."""

    prepared: Prepared
    detector: Choice
    own: DetectorEntry | None = None
    lasts: int = field(default=1, init=False)  # only `lasting` makes a fit with more

    def __post_init__(self) -> None:
        self.attach(self.prepared)
        self.scale = self.entry.scale
        self.params = {} if self.own else self.detector.params
        self._scores: Floats | None = None
        self._momentary: Self | None = None
        self._kept: dict[Callable[..., Any], tuple[tuple[object, ...], Any]] = {}
        self.condition: Rule | None = None  # of a detector that is a rule
        self.fixed_line: Threshold | None = None  # where no threshold method has a say
        if self.entry.takes_steps and not self.own:
            warm_up(self.detector, self.preparation.prepared_train.shape[1])
        started = time.perf_counter()
        self._train()
        self.fit_seconds, self.score_seconds = time.perf_counter() - started, 0.0

    def attach(self, prepared: Prepared) -> None:
        """Refers to these rows. A fit that comes back from a worker thus lets go of its copies of them."""
        self.prepared, self.data, self.split, self.parts = prepared, prepared.data, prepared.split, prepared.parts
        self.preparation, self.seed = prepared.preparation, prepared.seed
        self.entry = self.own or DETECTORS[self.detector.key]

    def _train(self) -> None:
        labels = self.data.labels[self.split.train]
        self.trained = self.entry.train(self.preparation.prepared_train, self.params, self.seed, labels)
        self.training_notes = list(self.trained.notes)

    def kept(self, work: Callable[..., T], *arguments: object) -> T:
        """Gives `work(self, *arguments)`, and keeps each function's latest result for as long as this fit lives."""
        latest = self._kept.get(work)
        if latest is None or latest[0] != arguments:
            latest = self._kept[work] = arguments, work(self, *arguments)
        return latest[1]

    def forget(self) -> None:
        """Drops what was worked out from the labels and the parts, for a copy that has others."""
        self._kept = {}
        vars(self).pop("sweep", None)

    @property
    def momentary(self) -> Self:
        """This fit with the detector's own scores, before an oddity has to last."""
        return self._momentary or self

    def with_lasting_scores(self, lasts: int, scores: Floats) -> Self:
        other = copy(self)
        other.forget()
        other.lasts, other._scores, other._momentary = lasts, scores, self
        return other

    @property
    def scores_rows_alone(self) -> bool:
        """Whether `score` works for any coded row, such as one that a what-if has changed."""
        return True

    def score(self, coded: Floats) -> Floats:
        return self.trained.score(self.preparation.transform(coded)) if len(coded) else np.empty(0)

    def score_table(self, data: Dataset, coded: Floats) -> Floats:
        """Scores every row of a table from its coded rows. A row that is left out gets the lowest score."""
        if data.left_out is None:
            return self.score(coded)
        found = self.score(coded[data.kept])
        scores = np.full(len(data), found.min() if len(found) else 0.0)
        scores[data.kept] = found
        return scores

    @property
    def scores(self) -> Floats:
        """The score of every row, in the dataset's order."""
        # Python 3.11's cached_property has one lock for all instances, so one slow detector would hold up the rest.
        if self._scores is None:
            started = time.perf_counter()
            self._scores = self.score_table(self.data, self.prepared.coded)
            self.score_seconds = time.perf_counter() - started
        return self._scores

    def score_timing_test_rows(self) -> None:
        """Scores every row, with `score_seconds` for the test rows alone, as a benchmark reports it."""
        coded, test = self.prepared.coded, self.split.test
        others, scores = np.setdiff1d(np.arange(len(coded)), test), np.empty(len(coded))
        started = time.perf_counter()
        scores[test] = self.score(coded[test])
        self.score_seconds = time.perf_counter() - started
        scores[others] = self.score(coded[others])
        self._scores = scores

    @property
    def tuning_rows(self) -> Ints:
        return self.parts["validation"].rows

    @property
    def tunes_with_labels(self) -> bool:
        return self.parts.validation.has_labels

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep.of(self.scores[self.tuning_rows], self.data.labels[self.tuning_rows] * self.tunes_with_labels)

    @cached_property
    def notes(self) -> list[str]:
        notes = list(self.training_notes)
        if np.ptp(self.scores) <= 1e-9 * np.abs(self.scores).max() or self._held_out_rows_tie():
            advice = "another detector" if self.preparation.is_rescaled else "the step “Standardise”"
            notes.append(f"The scores are flat: nearly all rows get the same score. Try {advice}.")
        return notes

    def _held_out_rows_tie(self) -> bool:
        scores = self.scores[np.append(self.split.validation, self.split.test)]
        return len(scores) > 10 and np.isclose(scores, scores.max(), rtol=1e-9, atol=0).mean() > 0.95
