"""The failure cases, and how a detector fares in one."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Flags, Floats
from adlab.core.catalogue import Value
from adlab.core.errors import AdlabError
from adlab.core.paths import DATA
from adlab.core.scale import flagged
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.datasets.painting import Point
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import dataset, evaluate
from adlab.experiment.queue import ORDINARY, queue_for
from adlab.experiment.value import Experiment, detector_title

FALSE_ALARMS = 0.05
SURVIVES, FAILS = 0.8, 0.5
GRID, FINE_GRID = 45, 61
Corners = tuple[Point, Point]  # of a picture: the lower left and the upper right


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
    corners: Corners | None = None  # for a case with no rows of its own

    def experiment(self, detector: str, settings: Mapping[str, Value] | None = None) -> Experiment:
        fields = {
            "dataset": {"key": self.key, "params": self.start | dict(settings or {})},
            "split": f"three-way:train=0.5:validation=0.5:leak={self.leak}",
            "rule": "best-f1",
        }
        return Experiment.parse(fields | {"steps": self.steps, "detector": detector})


CASES = {key: Case(key, **facts) for key, facts in tomllib.loads((DATA / "gallery.toml").read_text("utf-8")).items()}


@dataclass(eq=False)
class Outcome:
    """How one detector fares in one failure case.

    Every detector gets the threshold that allows the same share of false alarms among held-out normal rows.
    """

    experiment: Experiment
    data: Dataset
    corners: Corners | None = None  # by default, the picture fits the labelled rows

    def __post_init__(self) -> None:
        experiment, data = self.experiment, self.data
        self.title = detector_title(experiment.detector)
        self.fit = evaluate(experiment, data).result.fit
        held_out = self.rows = np.append(self.fit.split.validation, self.fit.split.test)
        scores, labels = self.fit.scores[held_out], data.labels[held_out]
        self._normal, self._odd = np.sort(scores[labels == NORMAL]), scores[labels == ANOMALY]
        if not len(self._normal):
            raise AdlabError("A surface needs normal rows among the held-out rows.")
        self.line = float(np.quantile(self._normal, 1 - FALSE_ALARMS, method="higher"))
        self.spread = float(np.ptp(self._normal)) or 1.0
        self.ranked, self.anomalies = len(self._normal) + 1, len(self._odd)
        self.false_alarms = int(flagged(self._normal, self.line).sum())

    @property
    def is_judged(self) -> Flags:
        return np.isin(np.arange(len(self.data)), self.rows)

    @property
    def _anomaly_scores(self) -> Floats:
        if not self.anomalies:
            raise AdlabError("A surface needs anomalies among the held-out rows.")
        return self._odd

    @property
    def caught(self) -> float:
        return float(flagged(self._anomaly_scores, self.line).mean())

    @property
    def best_rank(self) -> int:
        return self.rank(self._anomaly_scores.max())

    @property
    def as_seen(self) -> Experiment:
        """The experiment, with a threshold that flags the same held-out rows as the picture does."""
        scores = self.fit.scores[self.rows]
        above = scores[scores > self.line].min(initial=np.inf)
        _, text = self.fit.scale.between(self.line, above if above < np.inf else self.line + 1)
        return self.experiment.but(rule={"key": "manual", "params": {"value": text}})

    @property
    def survives(self) -> bool | None:
        if not self.anomalies:
            return None
        return True if self.caught >= SURVIVES else False if self.caught < FAILS else None

    @property
    def verdict(self) -> str:
        alarms = count(self.false_alarms, "false alarm")
        if not self.anomalies:
            return f"No anomaly to catch, and {alarms}"
        if self.anomalies == 1:
            return f"{'Catches' if self.caught else 'Misses'} it ({self.rank_text(self._odd[0])}), with {alarms}"
        return f"Catches {round(self.caught * len(self._odd))} of {len(self._odd)}, with {alarms}"

    def rank(self, score: float) -> int:
        """The rank of a score among the held-out normal rows and itself, from 1. A tie counts against it."""
        return 1 + int(np.sum(self._normal >= score))

    def rank_text(self, score: float) -> str:
        return f"rank {self.rank(score)} of {self.ranked}"

    def rows_at(self, points: Floats) -> Floats:
        """Turns points of the picture into whole rows.

        Any features beyond x and y are copied from the nearest drawn row, so that a point on a row agrees with it.
        Their medians would not do: no real row is that ordinary in many features at once.
        """
        drawn = self.data.features.to_numpy()[self.rows]
        if drawn.shape[1] == 2:
            return points
        low, high = np.array(corners_of(self.data))
        _, nearest = scipy.spatial.KDTree(drawn[:, :2] / (high - low)).query(points / (high - low))
        return np.hstack([points, drawn[nearest, 2:]])

    def score_at(self, point: Point) -> float:
        return float(self.fit.score(self.rows_at(np.array([point], float)))[0])

    def past_line(self, scores: Any) -> Any:
        """How far each score lies beyond the threshold.

        The scale is 0 at the threshold, and a few digits on it are enough for any score.
        """
        return np.arcsinh((scores - self.line) / self.spread)

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        x, y = np.linspace(*self.corners or corners_of(self.data), FINE_GRID if self.corners else GRID).T
        return x, y

    @cached_property
    def score_grid(self) -> "Surface":
        # Extra lines pass through the anomalies, so that a small island of the boundary is not stepped over.
        odd = self.data.features.to_numpy()[self.rows[self.data.labels[self.rows] == ANOMALY], :2]
        extra = np.quantile(odd, np.linspace(0, 1, 7), axis=0) if self.anomalies else odd
        x, y = (np.union1d(even, more) for even, more in zip(self.axes, extra.T, strict=True))
        scores = self.fit.score(self.rows_at(np.dstack(np.meshgrid(x, y)).reshape(-1, 2))).reshape(len(y), len(x))
        even = scores[np.isin(y, self.axes[1])][:, np.isin(x, self.axes[0])]
        return Surface(np.searchsorted(self._normal, even) / len(self._normal), x, y, self.past_line(scores))

    @property
    def surface(self) -> "Surface | None":
        """The scores over the whole picture.

        With more than two features there is none: a slice through them would contradict the rows' own verdicts.
        """
        return None if self.data.features.shape[1] > 2 else self.score_grid


class Surface(NamedTuple):
    """The scores on a grid over the picture.

    `outranked` is the share of normal rows that each place on the outcome's axes outranks.
    """

    outranked: Floats
    x: Floats
    y: Floats
    past_line: Floats


def corners_of(data: Dataset) -> Corners:
    plane = data.features.to_numpy()[data.labels != UNKNOWN, :2]
    margin = 0.12 * np.ptp(plane, axis=0)
    (left, bottom), (right, top) = plane.min(axis=0) - margin, plane.max(axis=0) + margin
    return (left, bottom), (right, top)


def outcome_of(experiment: Experiment, added: Sequence[Point] = (), corners: Corners | None = None) -> Outcome:
    assert experiment.dataset
    choice = (
        experiment.dataset.with_params(added="|".join(f"{x:g},{y:g}" for x, y in added))
        if added
        else experiment.dataset
    )
    experiment, data = experiment.but(dataset=choice), dataset(choice)
    title = f"Fitting {detector_title(experiment.detector)}"
    return remember(Outcome, experiment, data, corners, title=title, queue=queue_for([experiment], data))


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
