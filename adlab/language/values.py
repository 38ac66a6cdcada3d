"""Works out a tree for every row."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags, Floats
from adlab.language import tree
from adlab.language.columns import Cells, single_spaced

NO, UNKNOWN, YES = 0.0, 0.5, 1.0  # so that "and" is the least, "or" the greatest, and "not" is 1 - x

COMPARE: dict[str, Callable[..., Any]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "negative": np.negative,
    "abs": np.abs,
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
}


class Calculator:
    """Computes quantities and conditions for every row.

    `undefined` marks the rows in which a step had no finite result, such as a division by zero.
    """

    def __init__(self, cells: Cells, rows: int) -> None:
        self._cells, self._rows = cells, rows
        self.undefined = np.zeros(rows, bool)
        self.overflowing: set[tree.Call] = set()  # the steps whose result was too large in some row

    def met(self, condition: tree.Condition) -> Flags:
        return self.truth(condition) == YES

    def numbers(self, node: tree.Node) -> Floats:
        """Computes a number for each row, with NaN where it is missing. A condition gives 1 or 0."""
        if isinstance(node, tree.Condition):
            truth = self.truth(node)
            return np.where(truth == UNKNOWN, np.nan, truth)
        return self.values(node)

    def truth(self, condition: tree.Condition) -> Floats:
        match condition:
            case tree.AllOf(parts):
                return reduce(np.minimum, map(self.truth, parts))
            case tree.AnyOf(parts):
                return reduce(np.maximum, map(self.truth, parts))
            case tree.Not(part):
                return YES - self.truth(part)
            case tree.Missing(quantity):
                return np.where(pd.isna(self.values(quantity)), YES, NO)
            case tree.Among(column, categories):
                codes, known = pd.factorize(self._cells[column.name])
                wanted = {single_spaced(category).lower() for category in categories}
                by_code = [YES if single_spaced(each).lower() in wanted else NO for each in known]
                return np.array([*by_code, UNKNOWN])[codes]
        left, right = self.values(condition.left), self.values(condition.right)
        return np.where(pd.isna(left) | pd.isna(right), UNKNOWN, COMPARE[condition.operator](left, right))

    def values(self, quantity: tree.Quantity) -> Any:
        match quantity:
            case tree.Column(name):
                return self._cells[name].to_numpy()
            case tree.Constant(number):
                return np.full(self._rows, number)
            case tree.Moment(moment):
                return np.full(self._rows, np.datetime64(moment))
        if quantity.name not in _OF_NUMBERS:
            return _of_the_clock(quantity.name, pd.DatetimeIndex(self.values(quantity.arguments[0])))
        arguments = [self.values(argument) for argument in quantity.arguments]
        with np.errstate(all="ignore"):
            result = _OF_NUMBERS[quantity.name](*arguments)
        is_given = reduce(np.logical_and, (~np.isnan(argument) for argument in arguments))
        self.undefined |= is_given & ~np.isfinite(result)
        if (infinite := np.isinf(result)).any() and np.all([each[infinite] for each in arguments], axis=0).any():
            self.overflowing.add(quantity)  # with a 0 among the arguments, it is a division by zero or the like
        return np.where(is_given & np.isfinite(result), result, np.nan)


def _of_the_clock(part: str, times: pd.DatetimeIndex) -> Floats:
    """Returns one part of each time, such as its hour. Monday is weekday 1, and Sunday is 7."""
    return np.asarray(times.day_of_week + 1 if part == "weekday" else getattr(times, part), float)
