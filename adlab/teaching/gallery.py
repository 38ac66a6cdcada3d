"""The failure cases, and how a detector fares in one."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, TEST, TRAIN, UNKNOWN, VALIDATION, Floats
from adlab.core.catalogue import Value
from adlab.core.errors import AdlabError
from adlab.core.paths import DATA
from adlab.core.scale import flagged
from adlab.core.wording import percent
from adlab.datasets import Dataset
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import dataset, evaluate
from adlab.experiment.fit import split_rows
from adlab.experiment.queue import ORDINARY, queue_for
from adlab.experiment.value import Experiment, detector_title

FALSE_ALARMS = 0.05
SURVIVES, FAILS = 0.8, 0.5
GRID = 45
Point = tuple[float, float]


@dataclass(frozen=True)
class Case:
    key: str
    title: str
    story: str
    detectors: list[str]
    knobs: dict[str, list[float]]  # dataset parameters, each with its slider's ends
    start: dict[str, Value] = field(default_factory=dict)
    steps: str = "standard"
    leak: float = 0.0

    def experiment(self, detector: str, settings: Mapping[str, Value] | None = None) -> Experiment:
        fields = {
            "dataset": {"key": self.key, "params": self.start | dict(settings or {})},
            "split": f"three-way:train=0.5:validation=0.25:leak={self.leak}",
            "rule": "best-f1",
        }
        return Experiment.parse(fields | {"steps": self.steps, "detector": detector})


CASES = {key: Case(key, **facts) for key, facts in tomllib.loads((DATA / "gallery.toml").read_text("utf-8")).items()}


def _rows_at(points: Floats, data: Dataset) -> Floats:
    """Features beyond x and y take their medians."""
    others = data.features.median().to_numpy()[2:]
    return np.hstack([points, np.tile(others, (len(points), 1))])


def _with_training_rows(experiment: Experiment, data: Dataset, added: Sequence[Point]) -> Dataset:
    """The same split, written into the data, so that the added rows train and no other row changes its part."""
    split = split_rows(experiment, data)
    rows = data.features.to_numpy()
    train = np.vstack([rows[split.train], _rows_at(np.array(added), data)])
    features = pd.DataFrame(np.vstack([train, rows[split.validation], rows[split.test]]), columns=data.features.columns)
    labels = np.concatenate([np.full(len(train), UNKNOWN), data.labels[split.validation], data.labels[split.test]])
    parts = np.repeat([TRAIN, VALIDATION, TEST], [len(train), len(split.validation), len(split.test)])
    return Dataset(data.title, features, features, labels, parts=parts)


class Outcome:
    """Every detector gets the line that lets through the same share of false alarms among held-out normal rows."""

    def __init__(self, experiment: Experiment, data: Dataset, added: Sequence[Point] = ()) -> None:
        self.data, self.title = data, detector_title(experiment.detector)
        if added:
            experiment, data = experiment.but(split="given"), _with_training_rows(experiment, data, added)
        self.fit = evaluate(experiment, data).result.fit
        self.cache_key = self.fit.cache_key
        held_out = np.append(self.fit.split.validation, self.fit.split.test)
        scores, labels = self.fit.scores[held_out], data.labels[held_out]
        self._normal, self._odd = np.sort(scores[labels == NORMAL]), scores[labels == ANOMALY]
        if not len(self._normal) or not len(self._odd):
            raise AdlabError("A surface needs normal rows and anomalies among the held-out rows.")
        self.line = float(np.quantile(self._normal, 1 - FALSE_ALARMS, method="higher"))
        self.ranked, self.best_rank = len(self._normal) + 1, self.rank(self._odd.max())
        self.caught = float(flagged(self._odd, self.line).mean())

    @property
    def survives(self) -> bool | None:
        return True if self.caught >= SURVIVES else False if self.caught < FAILS else None

    @property
    def verdict(self) -> str:
        if len(self._odd) == 1:
            return f"{'Catches' if self.caught else 'Misses'} it: {self.rank_text(self._odd[0])}"
        return f"Catches {percent(self.caught)} of {len(self._odd)} anomalies"

    def rank(self, score: float) -> int:
        """Among the held-out normal rows and itself, from 1. A tie counts against it."""
        return 1 + int(np.sum(self._normal >= score))

    def rank_text(self, score: float) -> str:
        return f"rank {self.rank(score)} of {self.ranked}"

    def probe(self, point: Point) -> str:
        score = float(self.fit.score(_rows_at(np.array([point]), self.data))[0])
        return f"{'flagged' if score > self.line else 'passed'}, {self.rank_text(score)}"

    @cached_property
    def surface(self) -> tuple[Floats, Floats, Floats, Floats]:
        """x, y, the share of normal rows that each place outranks, and how far it is past the line."""
        plane = self.data.features.to_numpy()[self.data.labels != UNKNOWN, :2]
        margin = 0.12 * np.ptp(plane, axis=0)
        x, y = np.linspace(plane.min(axis=0) - margin, plane.max(axis=0) + margin, GRID).T
        places = np.dstack(np.meshgrid(x, y)).reshape(-1, 2)
        scores = self.fit.score(_rows_at(places, self.data)).reshape(GRID, GRID)
        past = np.arcsinh((scores - self.line) / (np.ptp(self._normal) or 1))
        return x, y, np.searchsorted(self._normal, scores) / len(self._normal), past


def outcome_of(experiment: Experiment, added: Sequence[Point] = ()) -> Outcome:
    assert experiment.dataset
    data, title = dataset(experiment.dataset), f"Fitting {detector_title(experiment.detector)}"
    return remember(Outcome, experiment, data, added, title=title, queue=queue_for([experiment], data))


def outcome(case: Case, detector: str, settings: Mapping[str, Value] | None = None) -> Outcome:
    return outcome_of(case.experiment(detector, settings))


def overview(detectors: Sequence[str]) -> pd.DataFrame:
    """The share of each case's anomalies that each detector catches."""
    return remember(_overview, detectors, title="Running every case", queue=ORDINARY)


def _overview(detectors: Sequence[str]) -> pd.DataFrame:
    rows = progress.each(
        lambda case: progress.each(lambda key: outcome(case, key).caught, detectors), list(CASES.values())
    )
    return pd.DataFrame(rows, [case.title for case in CASES.values()], list(map(detector_title, detectors)))
