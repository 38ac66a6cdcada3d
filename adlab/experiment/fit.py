"""experiment -> dataset -> split -> steps -> detector -> scores. No threshold appears here."""

import time
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets import DATASETS, Dataset
from adlab.detectors import DETECTORS, DetectorEntry
from adlab.evaluation.sweep import Sweep
from adlab.experiment import in_time
from adlab.experiment.splits import ANOMALIES_FOR_THREE_PARTS, SPLITS, Split
from adlab.experiment.value import Choice, Experiment
from adlab.experiment.warming import warm_up
from adlab.preprocessing import STEPS, Preparation
from adlab.preprocessing.context import Context
from adlab.preprocessing.steps import CONTEXT_STEPS
from adlab.series.events import Alarms
from adlab.series.rows import PlacedRows


def load_dataset(dataset: Choice) -> Dataset:
    return replace(DATASETS[dataset.key].build(**dataset.params), key=str(dataset))


def split_rows(experiment: Experiment, data: Dataset) -> Split:
    rng = np.random.default_rng(experiment.seed)
    return SPLITS[experiment.split.key].build(data, rng, **experiment.split.params)


class Prepared:
    """The split, and the steps fitted on its training rows."""

    def __init__(self, experiment: Experiment, data: Dataset, split: Split | None = None) -> None:
        self.data, self.split = data, split or split_rows(experiment, data)
        self.cache_key = (data.cache_key, experiment.preparation_key)
        if len(self.split.train) < 2:
            left = count(len(self.split.train), "training row")
            raise AdlabError(f"This split leaves {left}, and at least two are needed. Raise the training share.")
        steps = [(STEPS[step.key], step.params) for step in experiment.steps]
        in_context = {step.key: step.params for step in experiment.steps if step.key in CONTEXT_STEPS}
        self.context = Context(data.rows if in_context else PlacedRows(data.features), self.split.train, in_context)
        self.features = self.context.derived.features
        self.preparation = Preparation(self.features.iloc[self.split.train], steps)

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


class Fit:
    """A trained detector. `own` stands in for the experiment's detector."""

    def __init__(self, experiment: Experiment, prepared: Prepared, own: DetectorEntry | None = None) -> None:
        self.prepared, self.entry = prepared, own or DETECTORS[experiment.detector.key]
        self.data, self.split, self.preparation = prepared.data, prepared.split, prepared.preparation
        self.scale = self.entry.scale
        self.cache_key = (prepared.cache_key, experiment.fit_key)
        self._is_standardised = any(step.key == "standard" for step in experiment.steps)
        self._scores: Floats | None = None
        self._blocked_scores: Floats | None = None
        self._alarms: tuple[int, Alarms] | None = None
        self._experiment = experiment
        if not own:
            warm_up(experiment.detector, self.preparation.prepared_train.shape[1])
        started = time.perf_counter()
        params = self.params = {} if own else experiment.detector.params
        self.trained = self.entry.train(
            self.preparation.prepared_train, params, experiment.seed, self.data.labels[self.split.train]
        )
        self.fit_seconds, self.score_seconds = time.perf_counter() - started, 0.0

    def score(self, coded: Floats) -> Floats:
        return self.trained.score(self.preparation.transform(coded)) if len(coded) else np.empty(0)

    def score_frame(self, features: pd.DataFrame) -> Floats:
        """For rows that stand alone. Rows in time or in groups go through `NewRows`."""
        return self.score(self.preparation.code(self.prepared.context.apply(PlacedRows(features)).features))

    @property
    def scores(self) -> Floats:
        """Of every row, in the dataset's order."""
        # Python 3.11's cached_property has one lock for all instances, so one slow detector would hold up the rest.
        if self._scores is None:
            started = time.perf_counter()
            self._scores = self.score(self.prepared.coded)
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

    @cached_property
    def tuning_rows(self) -> Ints:
        """Where a threshold is chosen: labelled validation rows, else validation rows, else training rows."""
        rows = self.split.validation
        labelled = rows[self.data.labels[rows] != UNKNOWN]
        return next(part for part in (labelled, rows, self.split.train) if len(part))

    @cached_property
    def tunes_with_labels(self) -> bool:
        return bool(np.any(self.data.labels[self.split.validation] != UNKNOWN))

    @cached_property
    def judged_rows(self) -> Ints:
        """The labelled rows of the test part or, failing that, of the part nearest to it. Without labels, all rows."""
        parts = (rows[self.data.labels[rows] != UNKNOWN] for rows in reversed(self.split.named.values()))
        return next((rows for rows in parts if len(rows)), np.arange(len(self.data)))

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep.of(self.scores[self.tuning_rows], self.data.labels[self.tuning_rows] * self.tunes_with_labels)

    @property
    def is_series(self) -> bool:
        has_numbers = not self.preparation.is_category.all()
        return has_numbers and (self.prepared.context.needs_time or self.data.is_series)

    @property
    def train_scores(self) -> Floats:
        """For setting a threshold. Overlapping windows would make a training row's own score too low."""
        if self._blocked_scores is None:
            overlap = bool(self.prepared.context.widths)
            self._blocked_scores = (
                in_time.blocked_scores(self, self._experiment) if overlap else self.scores[self.split.train]
            )
        return self._blocked_scores

    def alarms(self, gap: int) -> Alarms:
        latest = self._alarms
        if latest is None or latest[0] != gap:
            latest = self._alarms = gap, in_time.alarms(self, gap)
        return latest[1]

    @cached_property
    def notes(self) -> list[str]:
        notes = list(self.trained.notes)
        is_shuffled = self._experiment.split.key != "in-order" and len(self.split.test) > 0
        if is_shuffled and self.is_series:
            notes.append(
                "These rows form a series, and this split does not keep their order, so the figures may be "
                "optimistic. The recipe “Auto” keeps it."
            )
        if np.ptp(self.scores) <= 1e-9 * np.abs(self.scores).max() or self._held_out_rows_tie():
            advice = "another detector" if self._is_standardised else "the step “Standardise”"
            notes.append(f"The scores are flat: nearly all rows get the same score. Try {advice}.")
        return notes

    def _held_out_rows_tie(self) -> bool:
        scores = self.scores[np.append(self.split.validation, self.split.test)]
        return len(scores) > 10 and np.isclose(scores, scores.max(), rtol=1e-9, atol=0).mean() > 0.95


def fit(experiment: Experiment, data: Dataset, own: DetectorEntry | None = None) -> Fit:
    """Trains, and scores every row."""
    with progress.part(0, 0.7):
        fitted = Fit(experiment, Prepared(experiment, data), own)
    with progress.part(0.7, 1):
        _ = fitted.scores, fitted.train_scores
    return fitted
