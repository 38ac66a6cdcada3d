"""The Extended Isolation Forest of Hariri, Carrasco Kind and Brunner: cuts at any angle."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from adlab.core import progress
from adlab.core.arrays import Floats, Ints
from adlab.detectors.base import Detector


def expected_depth(rows: Ints) -> Floats:
    """c(m): the depth that m more rows would add if the tree went on growing."""
    m = np.maximum(rows, 2)
    return np.where(rows > 1, 2 * (np.log(m - 1) + np.euler_gamma) - 2 * (m - 1) / m, 0)


class Tree:
    """One tree of random cuts.

    Node i has the children 2i and 2i + 1, and the root is 1. A whole level is cut at once.
    """

    def __init__(self, X: Floats, tilted: int, rng: Generator) -> None:
        self.levels, d = int(np.ceil(np.log2(len(X)))), X.shape[1]
        self.directions = np.zeros((2**self.levels, d), np.float32)
        self.offsets = np.zeros(2**self.levels)
        depth, nodes = np.zeros(2**self.levels * 2), np.ones(len(X), int)
        for _ in range(self.levels):
            order = np.argsort(nodes, kind="stable")
            present, starts, sizes = np.unique(nodes[order], return_index=True, return_counts=True)
            low, high = (bound.reduceat(X[order], starts)[sizes > 1] for bound in (np.minimum, np.maximum))
            cut = present[sizes > 1]
            used = rng.permuted(np.tile(np.arange(d) < tilted, (len(cut), 1)), axis=1)
            self.directions[cut] = rng.normal(size=low.shape) * used
            self.offsets[cut] = self._along(rng.uniform(low, high), cut)
            depth[2 * cut] = depth[2 * cut + 1] = 1
            nodes = self._descend(X, nodes)
        for node in 2 ** np.arange(1, self.levels + 1):
            depth[node : 2 * node] += depth[node // 2 : node].repeat(2)
        self.path_length = depth + expected_depth(np.bincount(nodes, minlength=len(depth)))

    def _along(self, X: Floats, nodes: Ints) -> Floats:
        return np.einsum("ij,ij->i", X, self.directions.take(nodes, axis=0).astype(float))

    def _descend(self, X: Floats, nodes: Ints) -> Ints:
        return 2 * nodes + (self._along(X, nodes) >= self.offsets[nodes])

    def path_lengths(self, X: Floats) -> Floats:
        nodes = np.ones(len(X), int)
        for _ in range(self.levels):
            nodes = self._descend(X, nodes)
        return self.path_length[nodes]


@dataclass
class ExtendedForest(Detector):
    trees: int
    sample: int
    extension: float

    def fit(self, X: Floats) -> Self:
        rng, self.size_ = np.random.default_rng(self.seed), min(self.sample, len(X))
        if self.trees * self.size_ * X.shape[1] > 1e8:
            raise ValueError("so many large trees over so many features would not fit in memory")
        tilted = 1 + round(self.extension * (X.shape[1] - 1))
        self.trees_ = progress.each(
            lambda _: Tree(X[rng.choice(len(X), self.size_, replace=False)], tilted, rng), range(self.trees)
        )
        return self

    def score(self, X: Floats) -> Floats:
        X = np.ascontiguousarray(X)
        mean_path = sum(tree.path_lengths(X) for tree in self.trees_) / self.trees
        return 2 ** (-mean_path / expected_depth(np.array(self.size_)))
