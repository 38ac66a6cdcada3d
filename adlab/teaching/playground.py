"""A failure case as a visitor has changed it, with knobs, added rows and paint."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from adlab.core.catalogue import Value
from adlab.datasets.generated import CANVAS
from adlab.datasets.painting import Painting, Point
from adlab.experiment.evaluate import dataset
from adlab.experiment.value import Experiment
from adlab.teaching.gallery import CASES, Case, Corners, Outcome, corners_of, outcome_of

EMPTY_CANVAS = Case(
    CANVAS.key,
    "An empty canvas",
    "Paint normal rows in any shape. Then paint anomalies where you think that a detector will miss them.",
    ["gaussian", "multivariate-gaussian", "iforest", "knn"],
    knobs={},
    corners=((-6.6, -4.4), (6.6, 4.4)),
)
PLAYABLE = CASES | {EMPTY_CANVAS.key: EMPTY_CANVAS}
FEWEST_NORMAL = 4  # two train, and two set the threshold
ASPECT = 1.5  # the picture's width over its height
MOST_WIDENING = 3  # beyond this, x and y are not drawn to one scale
# Every anomaly is held out, so that each painted one counts in the verdict.
_PAINTED_SPLIT = "normal-only:train=0.5:validation=1"


@dataclass(frozen=True)
class Scene:
    case: Case
    settings: Mapping[str, Value] = field(default_factory=dict)
    painting: Painting = field(default_factory=Painting)
    added: tuple[Point, ...] = ()

    @property
    def is_blank(self) -> bool:
        """Whether there are too few rows for any detector."""
        return bool(self.case.corners) and len(self.painting.normal) < FEWEST_NORMAL

    def experiment(self, detector: str) -> Experiment:
        if not self.painting:
            return self.case.experiment(detector, self.settings)
        painted = self.case.experiment(detector, {**self.settings, "painted": self.painting.text})
        # A case that is about anomalies among the training rows keeps them there.
        return painted if self.case.leak else painted.but(split=_PAINTED_SPLIT)

    def outcome(self, detector: str) -> Outcome:
        return outcome_of(self.experiment(detector), self.added, self.corners)

    @cached_property
    def corners(self) -> Corners:
        """The corners of the picture. They follow the case's own rows, so that it stays still under the brush."""
        choice = self.case.experiment(self.case.detectors[0], self.settings).dataset
        assert choice
        own = _widened(self.case.corners or corners_of(dataset(choice)))
        every = np.array([*own, *self.painting.points], float)
        (left, bottom), (right, top) = every.min(axis=0).tolist(), every.max(axis=0).tolist()
        return (left, bottom), (right, top)

    @property
    def first_point(self) -> Point:
        """Where the point waits for its first drag: off the middle, which often has an anomaly."""
        x, y = (float(f"{low + 0.8 * (high - low):.2g}") for low, high in zip(*self.corners, strict=True))
        return x, y


def _widened(corners: Corners) -> Corners:
    (left, bottom), (right, top) = corners
    width, height = right - left, top - bottom
    if not 1 / MOST_WIDENING < width / height < MOST_WIDENING:
        return corners
    across, up = max(0, height * ASPECT - width) / 2, max(0, width / ASPECT - height) / 2
    return (left - across, bottom - up), (right + across, top + up)
