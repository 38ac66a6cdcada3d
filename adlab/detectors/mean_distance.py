"""The mean distance to a share of the training rows, which a clump of anomalies cannot shorten much."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from adlab.core.arrays import Floats, sample_rows
from adlab.detectors.base import Detector

GRID_STEPS = 2**20  # between the centre and a typical row
ROWS_AT_ONCE = 128  # so that their distances stay in the processor's cache


@dataclass
class MeanDistance(Detector):
    """The score is a row's mean distance to its nearest reference rows, which are drawn from the training rows.

    As in kNN, a row is not its own neighbour: where it equals a reference row, one such copy is left out.
    """

    share: float
    rows: int

    def fit(self, X: Floats) -> Self:
        reference = X[sample_rows(np.arange(len(X)), self.rows, self.seed)]
        self.neighbours_ = int(np.clip(round(self.share * len(reference)), 1, len(reference) - 1))
        self.centre_ = np.median(reference, axis=0)
        reach = np.abs(reference - self.centre_).max(axis=1)
        self.step_ = (np.median(reach[reach > 0]) if reach.any() else 1.0) / GRID_STEPS
        self.reference_ = self._on_grid(reference)
        return self

    def score(self, X: Floats) -> Floats:
        rows = self._on_grid(X)
        # |a - b|² = |a|² - 2 a·b + |b|². The first term does not affect which b are nearest, so it is added later.
        doubled, lengths = -2 * self.reference_.T, np.square(self.reference_).sum(axis=1)
        blocks = np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE))
        return self.step_ * np.concatenate([self._mean_distance(block, block @ doubled + lengths) for block in blocks])

    def _mean_distance(self, rows: Floats, partial_squares: Floats) -> Floats:
        k, lengths = self.neighbours_, np.square(rows).sum(axis=1, keepdims=True)
        partial_squares.partition(k, axis=1)
        squares = partial_squares[:, : k + 1] + lengths
        distances = np.sqrt(np.where(squares <= 1e-14 * lengths, 0, squares))  # far rows do round a little
        has_a_copy = distances.min(axis=1) == 0
        return (distances[:, :k].sum(axis=1) + has_a_copy * distances[:, k]) / k

    def _on_grid(self, X: Floats) -> Floats:
        """Rounds the rows to a grid of whole numbers.

        Whole numbers multiply and add exactly, so a matrix product gives a row the same score in any batch.
        """
        return np.rint((X - self.centre_) / self.step_)
