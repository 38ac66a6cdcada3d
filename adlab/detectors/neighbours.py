"""Detectors built on distances to the nearest training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import scipy

from adlab.core.arrays import Flags, Floats, Ints
from adlab.core.wording import count
from adlab.detectors.base import Detector, need_rows

TREE_DIMENSIONS = 16  # beyond this a tree prunes too little to beat matrix products


class Neighbours:
    """Finds a row's nearest training rows.

    A row is never its own neighbour: where it equals a training row, one such copy is left out.
    So a training row, a new row and a what-if row with the same values all get the same answer.
    """

    def __init__(self, X: Floats) -> None:
        self.X = X
        if X.shape[1] <= TREE_DIMENSIONS:
            self._tree = scipy.spatial.KDTree(X, leafsize=32)
        else:
            from sklearn.neighbors import NearestNeighbors

            self._centre = X.mean(axis=0)
            self._brute = NearestNeighbors(algorithm="brute").fit(X - self._centre)

    def nearest(self, X: Floats, k: int) -> tuple[Floats, Ints]:
        distances, rows = self._search(X, k + 1)
        if not np.isfinite(distances).all():
            raise OverflowError("the distances overflow")
        kept = np.arange(k) + (distances[:, :1] == 0)
        return np.take_along_axis(distances, kept, axis=1), np.take_along_axis(rows, kept, axis=1)

    def _search(self, X: Floats, k: int) -> tuple[Floats, Ints]:
        if self.X.shape[1] <= TREE_DIMENSIONS:
            return self._tree.query(X, k, workers=-1 if len(X) > 2000 else 1)
        rows = self._brute.kneighbors(X - self._centre, k, return_distance=False)
        # Matrix products round differently from batch to batch, and miss exact zeros: measure again.
        distances = np.column_stack([np.linalg.norm(X - self.X[column], axis=1) for column in rows.T])
        order = np.argsort(distances, axis=1, kind="stable")
        return np.take_along_axis(distances, order, axis=1), np.take_along_axis(rows, order, axis=1)


@dataclass
class KNN(Detector):
    """The distance to the k-th nearest training row."""

    neighbours: int

    def fit(self, X: Floats) -> Self:
        need_rows(X, self.neighbours + 1, f"kNN with {count(self.neighbours, 'neighbour')}")
        self.index_ = Neighbours(X)
        return self

    def score(self, X: Floats) -> Floats:
        distances, _ = self.index_.nearest(X, self.neighbours)
        return distances[:, -1]


@dataclass
class LOF(Detector):
    """How much denser it is around a row's neighbours than around the row. About 1 is ordinary."""

    neighbours: int

    def fit(self, X: Floats) -> Self:
        X, piled = self._without_piles(X)
        need_rows(X, self.neighbours + 1, f"LOF with {count(self.neighbours, 'neighbour')}")
        self.index_ = Neighbours(X)
        distances, rows = self.index_.nearest(X, self.neighbours)
        self.radius_ = distances[:, -1]
        self.least_reach_ = 1e-10 * min(1, self.radius_.mean() or 1)
        if np.sum(~piled) < self.neighbours:
            # In a flat signal a pile's radius reaches the odd row itself, which would then look just as crowded.
            self.radius_ = np.where(piled, 0, self.radius_)
        self.density_ = self._density(distances, rows)
        return self

    def score(self, X: Floats) -> Floats:
        distances, rows = self.index_.nearest(X, self.neighbours)
        return self.density_[rows].mean(axis=1) / self._density(distances, rows)

    def _density(self, distances: Floats, rows: Ints) -> Floats:
        return 1 / (np.maximum(distances, self.radius_[rows]).mean(axis=1) + self.least_reach_)

    def _without_piles(self, X: Floats) -> tuple[Floats, Flags]:
        """Keeps at most k copies of each row. Gives the rows that are kept, and which of them had too many copies.

        More than k copies would be infinitely dense, and make everything near them an outlier.
        """
        hashes = pd.util.hash_pandas_object(pd.DataFrame(X + 0.0), index=False)
        kept = hashes.groupby(hashes).cumcount().to_numpy() < self.neighbours
        if not kept.all():
            self.notes_ = (
                f"LOF keeps at most {self.neighbours} copies of a row, "
                f"and left out {count(int(np.sum(~kept)), 'duplicate')}.",
            )
        copies = hashes.groupby(hashes).transform("size").to_numpy()
        return X[kept], copies[kept] >= max(self.neighbours, 2)
