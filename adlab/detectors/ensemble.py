"""Several detectors as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from adlab.core import progress
from adlab.core.arrays import Floats
from adlab.detectors.base import Detector, DetectorEntry


@dataclass
class Ensemble(Detector):
    """Combines the scores of several detectors.

    Each member's score is first put on a common scale, learnt from its scores for the training rows.
    """

    members: Sequence[DetectorEntry]
    combine: str

    def fit(self, X: Floats) -> Self:
        with progress.part(0, 0.8):
            self.trained_ = progress.each(lambda member: member.train(X, {}, self.seed), self.members)
        with progress.part(0.8, 1):
            self.reference_ = progress.each(lambda trained: np.sort(trained.score(X)), self.trained_)
        self.notes_ = tuple(note for trained in self.trained_ for note in trained.notes)
        return self

    def score(self, X: Floats) -> Floats:
        scores = progress.each(lambda trained: trained.score(X), self.trained_)
        comparable = np.array(list(map(self._normalised, scores, self.reference_)))
        return comparable.max(axis=0) if self.combine == "maximum" else comparable.mean(axis=0)

    def _normalised(self, scores: Floats, reference: Floats) -> Floats:
        if self.combine == "rank":
            return np.searchsorted(reference, scores) / len(reference)
        return (scores - reference.mean()) / (reference.std() if np.ptp(reference) else 1)
