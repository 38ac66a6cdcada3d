"""Why a row meets a rule: the tests that decide it, each with the row's own value."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, Ints
from adlab.core.wording import quantity
from adlab.experiment.rule_fit import RuleFit
from adlab.explanation.reasons import Explainer, OtherRows, Reason, distinct
from adlab.language import tree
from adlab.language.columns import Cells, Columns
from adlab.language.values import NO, YES, Calculator
from adlab.language.words import IN_WORDS

MOST_NAMED = 4  # tests in the sentence for a row that passes
_OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!=", "!=": "="}


class RuleExplainer(Explainer):
    fit: RuleFit

    def reasons(self, coded: Floats) -> list[Reason]:
        return self._of_cells(self.fit.cells_of(coded), len(coded))

    def of_rows(self, rows: Ints, new: OtherRows | None = None) -> list[Reason]:
        columns = Columns(new.data) if new else self.fit.columns
        names = [column.name for column in tree.columns_in(self.fit.rule.tree)]
        return self._of_cells({name: columns.named(name).iloc[rows] for name in names}, len(rows))

    def _of_cells(self, cells: Cells, rows: int) -> list[Reason]:
        workings = _Workings(self.fit.rule.tree, Calculator(cells, rows))
        return [self._of_row(workings, row) for row in range(rows)]

    def _of_row(self, workings: "_Workings", row: int) -> Reason:
        rule = self.fit.rule.tree
        if workings.truth[rule][row] == YES:
            tests = list(dict.fromkeys(workings.deciding(rule, row, YES)))
            sentence = ", and ".join(workings.finding(test, row) for test in tests)
            kind = " and ".join(workings.kind(test, row) for test in tests)
        else:
            tests = list(dict.fromkeys(workings.deciding(rule, row, NO)))
            findings = dict.fromkeys(workings.finding(test, row) for test in tests[:MOST_NAMED])
            sentence, kind = f"The rule is not met: {'; '.join(findings)}", "The rule is not met"
        deciding = {column.name for test in tests for column in tree.columns_in(test)}
        in_rule = {column.name for column in tree.columns_in(rule)}
        parts = np.array([name in deciding for name in self.names], float)
        order = np.lexsort((~np.isin(self.names, list(in_rule)), -parts))
        return Reason(f"{sentence}.", kind, order, parts)


class _Workings:
    """The truth of each part of a rule, and the value of each side of its tests, for some rows."""

    def __init__(self, rule: tree.Condition, calculator: Calculator) -> None:
        parts = [part for part in tree.walk(rule) if isinstance(part, tree.Condition)]
        self.truth = {part: calculator.truth(part) for part in parts}
        self._values = {test: [calculator.values(side) for side in _sides(test)] for test in tree.tests_in(rule)}

    def deciding(self, part: tree.Condition, row: int, outcome: float) -> Iterator[tree.Test]:
        """The tests that give this part its outcome. Where one is enough, it is the first."""
        if isinstance(part, tree.Not):
            yield from self.deciding(part.part, row, YES - outcome)
        elif isinstance(part, tree.AllOf | tree.AnyOf):
            agreeing = [each for each in part.parts if self.truth[each][row] != YES - outcome]
            agreeing.sort(key=lambda each: self.truth[each][row] != outcome)
            one_is_enough = isinstance(part, tree.AnyOf) == (outcome == YES)
            for each in agreeing[:1] if one_is_enough else agreeing:
                yield from self.deciding(each, row, outcome)
        else:
            yield part

    def finding(self, test: tree.Test, row: int) -> str:
        value, *limits = (values[row] for values in self._values[test])
        if pd.isna(value):
            return f"{_subject(test)} is missing"
        if not isinstance(test, tree.Comparison) or pd.isna(limits[0]):
            return f"{_subject(test)} is {_shown(value)}"
        shown, limit = distinct(value, limits[0]) if isinstance(value, float) else (_shown(value), _shown(limits[0]))
        operator = self._operator(test, row)
        if operator == "=":
            return f"{_subject(test)} is {shown}"
        return f"{_subject(test)} is {shown}, which is {IN_WORDS[operator].removeprefix('is ')} {limit}"

    def kind(self, test: tree.Test, row: int) -> str:
        if isinstance(test, tree.Comparison) and not tree.columns_in(test.right):
            return f"{_subject(test)} {IN_WORDS[self._operator(test, row)]} {_shown(self._values[test][1][row], 12)}"
        return _subject(test) if isinstance(test, tree.Comparison) else self.finding(test, row)

    def _operator(self, test: tree.Comparison, row: int) -> str:
        return test.operator if self.truth[test][row] == YES else _OPPOSITE[test.operator]


def _sides(test: tree.Test) -> list[tree.Quantity]:
    if isinstance(test, tree.Comparison):
        return [test.left, test.right]
    return [test.column if isinstance(test, tree.Among) else test.quantity]


def _subject(test: tree.Test) -> str:
    left = _sides(test)[0]
    if isinstance(left, tree.Column):
        return left.name
    return test.left_text if isinstance(test, tree.Comparison) else "The formula's result"


def _shown(value: object, digits: int = 4) -> str:
    if isinstance(value, np.datetime64):
        return f"{pd.Timestamp(value):%Y-%m-%d %H:%M}"
    return quantity(value, digits) if isinstance(value, float) else f"“{value}”"
