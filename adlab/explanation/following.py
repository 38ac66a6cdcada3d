"""In a what-if, a column that a formula made follows the columns that it is made from."""

from collections.abc import Iterable

from adlab.core.arrays import Floats
from adlab.experiment.fit import Fit
from adlab.experiment.rule_fit import cells_of_column
from adlab.language.tree import Node, columns_in
from adlab.language.values import Calculator
from adlab.preprocessing import STEPS


class Following:
    """Recomputes the columns that come from formulas, when a what-if changes a row.

    A column is known by its place among the coded columns.
    A formula that names more than the detector's plain features, such as the time, cannot follow.
    """

    def __init__(self, fit: Fit) -> None:
        self._preparation, self.trees = fit.preparation, dict[int, Node]()
        are_plain = not any(STEPS[step.key].needs_context for step in fit.prepared.steps)
        for name, tree in fit.data.formulas if are_plain else ():
            if all(column.name in fit.data.features for column in columns_in(tree)):
                self.trees[self._preparation.columns.index(name)] = tree

    def recomputed(self, coded: Floats) -> Floats:
        coded = coded.copy()
        for place, tree in self.trees.items():
            cells = {column.name: cells_of_column(self._preparation, column, coded) for column in columns_in(tree)}
            coded[:, place] = Calculator(cells, len(coded)).numbers(tree)
        return coded

    def sources(self, places: Iterable[int]) -> list[int]:
        """In the same order, with each column that follows replaced by those that move it."""
        found = []
        for place in places:
            if place in self.trees:
                names = [column.name for column in columns_in(self.trees[place])]
                found += self.sources(map(self._preparation.columns.index, names))
            else:
                found.append(int(place))
        return list(dict.fromkeys(found))
