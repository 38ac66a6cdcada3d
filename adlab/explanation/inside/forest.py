"""Isolation Forest."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import cast

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.wording import count, quantity
from adlab.detectors.adapters import IsolationForest
from adlab.experiment.fit import Fit

_FROM_USUAL = "a number that is measured for its group or its time is 0 where it is usual"


def usual_depth(rows: int) -> float:
    """c(n) of Liu, Ting and Zhou: the mean number of cuts that set one of n rows apart."""
    return 2 * (np.log(rows - 1) + np.euler_gamma) - 2 * (rows - 1) / rows if rows > 2 else rows - 1


@dataclass(frozen=True)
class Cut:
    """One cut on a row's path through a tree.

    `at` is in the table's own units where `Depths.is_in_table_units`. `rows_left` stay on this row's side.
    """

    column: int
    at: float
    is_above: bool
    rows_left: int


class Depths:
    def __init__(self, fit: Fit, row: Floats) -> None:
        self._fit, self._detector, self._row = fit, cast(IsolationForest, fit.trained.detector), row
        self.names, self.sample = fit.preparation.names, int(self._detector.model_.max_samples_)
        self.is_in_table_units = not fit.preparation.mixes_columns
        self.depths = self._depths(row)

    def _path(self, tree: int, row: Floats) -> list[int]:
        values = self._detector.without_units(row[None]).astype(np.float32)
        return self._detector.model_.estimators_[tree].tree_.decision_path(values).indices.tolist()

    def _depths(self, row: Floats) -> Floats:
        """The row's depth in each tree.

        A tree stops at a fixed depth. Where rows are then left together, the cuts that they would need are added.
        """
        trees = self._detector.model_.estimators_
        paths = [self._path(tree, row) for tree in range(len(trees))]
        sizes = [tree.tree_.n_node_samples[path[-1]] for tree, path in zip(trees, paths, strict=True)]
        return np.array([len(path) - 1 + usual_depth(size) for path, size in zip(paths, sizes, strict=True)])

    @cached_property
    def normal_depths(self) -> Floats:
        """The depths of the training row with the median score."""
        scores = self._fit.scores[self._fit.split.train]
        return self._depths(self._fit.preparation.prepared_train[np.argsort(scores)[len(scores) // 2]])

    def cuts(self, tree: int) -> list[Cut]:
        nodes, path, cuts = self._detector.model_.estimators_[tree].tree_, self._path(tree, self._row), []
        for node, child in pairwise(path):
            column = int(nodes.feature[node])
            at = nodes.threshold[node] * self._detector.unit_[column] + self._detector.centre_[column]
            is_above = bool(child == nodes.children_right[node])
            cuts.append(Cut(column, self._in_table(column, at), is_above, int(nodes.n_node_samples[child])))
        return cuts

    def in_words(self, cut: Cut) -> str:
        name = self.names[cut.column]
        if self._is_yes_no(cut.column):
            return f"{name[:26]}? {'Yes' if cut.is_above else 'No'}"
        return f"{name[:22]} {'>' if cut.is_above else '≤'} {quantity(cut.at)}"

    def units_in_words(self, cuts: list[Cut]) -> str:
        """What the numbers mean, for those of these cuts that cannot be given in the table's units."""
        units = dict.fromkeys(self._unit(cut.column) for cut in cuts if not self._is_yes_no(cut.column))
        meanings = "; ".join(filter(None, units))
        return meanings and f"These cuts are not all in the table's units: {meanings}."

    def _is_yes_no(self, column: int) -> bool:
        return bool(np.isin(self._fit.preparation.prepared_train[:, column], (0, 1)).all())

    def _unit(self, column: int) -> str:
        preparation, name = self._fit.preparation, self.names[column]
        if column >= preparation.number_columns:
            is_within = name.startswith(f"{preparation.columns[preparation.origins[column]]} for its ")
            return _FROM_USUAL if is_within else "a surprise is larger for a rarer category"
        if preparation.mixes_columns:
            return preparation.mixed_unit
        signal = self._fit.prepared.context.derived.made.get(name)
        return _FROM_USUAL if signal and signal.in_table else ""

    def _in_table(self, column: int, value: float) -> float:
        preparation = self._fit.preparation
        if not self.is_in_table_units or self.names[column] not in preparation.columns:
            return value
        original = preparation.fill(preparation.train)[:, preparation.origins[column]]
        return float(np.interp(value, np.sort(preparation.prepared_train[:, column]), np.sort(original)))

    @property
    def score(self) -> float:
        return float(2 ** (-self.depths.mean() / usual_depth(self.sample)))

    @property
    def answer(self) -> str:
        return (
            f"Over {count(len(self.depths), 'tree')}, it takes {self.depths.mean():.1f} random cuts on average "
            f"to set this row apart. A typical normal row takes {self.normal_depths.mean():.1f}."
        )

    @property
    def formula(self) -> list[str]:
        numbers = f"{self.depths.mean():.2f} / {usual_depth(self.sample):.2f}"
        return [
            f"score = 2^(−mean depth / usual depth for {self.sample:,} rows) = 2^(−{numbers}) = {quantity(self.score)}"
        ]
