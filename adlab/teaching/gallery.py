"""The failure cases, and how a detector fares in one."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Floats
from adlab.core.catalogue import Value
from adlab.core.errors import AdlabError
from adlab.core.paths import DATA
from adlab.core.scale import flagged
from adlab.core.wording import percent
from adlab.datasets import Dataset
from adlab.experiment.fit import Fit, Prepared, load_dataset, split_rows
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


class Outcome:
    """Every detector gets the line that lets through the same share of false alarms among held-out normal rows."""

    def __init__(self, experiment: Experiment, data: Dataset, added: Sequence[Point] = ()) -> None:
        split, self.data, self.title = split_rows(experiment, data), data, detector_title(experiment.detector)
        self._others = data.features.median().to_numpy()
        self._held_out = np.append(split.validation, split.test)
        if added:
            features = pd.DataFrame(
                np.vstack([data.features, self._rows_at(np.array(added))]), columns=data.features.columns
            )
            split = replace(split, train=np.append(split.train, np.arange(len(data), len(features))))
            data = Dataset(data.title, features, features, np.append(data.labels, np.full(len(added), UNKNOWN)))
        self.fit = Fit(experiment, Prepared(experiment, data, split))
        scores, labels = self.fit.scores[self._held_out], data.labels[self._held_out]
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
        score = float(self.fit.score(self._rows_at(np.array([point])))[0])
        return f"{'flagged' if score > self.line else 'passed'}, {self.rank_text(score)}"

    @cached_property
    def surface(self) -> tuple[Floats, Floats, Floats, Floats]:
        """x, y, the share of normal rows that each place outranks, and how far it is past the line."""
        plane = self.data.features.to_numpy()[self.data.labels != UNKNOWN, :2]
        margin = 0.12 * np.ptp(plane, axis=0)
        x, y = np.linspace(plane.min(axis=0) - margin, plane.max(axis=0) + margin, GRID).T
        scores = self.fit.score(self._rows_at(np.dstack(np.meshgrid(x, y)).reshape(-1, 2))).reshape(GRID, GRID)
        past = np.arcsinh((scores - self.line) / (np.ptp(self._normal) or 1))
        return x, y, np.searchsorted(self._normal, scores) / len(self._normal), past

    def _rows_at(self, points: Floats) -> Floats:
        """Features beyond x and y take their medians."""
        return np.hstack([points, np.tile(self._others[2:], (len(points), 1))])


def outcome(case: Case, detector: str, settings: Mapping[str, Value] | None = None) -> Outcome:
    experiment = case.experiment(detector, settings)
    assert experiment.dataset
    return Outcome(experiment, load_dataset(experiment.dataset))


def overview(detectors: Sequence[str]) -> pd.DataFrame:
    """The share of each case's anomalies that each detector catches."""
    rows = progress.each(
        lambda case: progress.each(lambda key: outcome(case, key).caught, detectors), list(CASES.values())
    )
    return pd.DataFrame(rows, [case.title for case in CASES.values()], list(map(detector_title, detectors)))
