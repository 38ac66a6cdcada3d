"""Formulas and conditions as terms. Where Python finds no result, SQL must give NULL and not stop with an error."""

import math
import sys

from adlab.datasets import Dataset
from adlab.experiment.informing import formulas_of
from adlab.language import tree
from adlab.language.columns import Columns, single_spaced
from adlab.language.parsing import parse_rule
from adlab.language.terms import Term, as_number, first_of, ln
from adlab.language.values import Calculator
from adlab.language.words import CLOCK_FUNCTIONS
from adlab.sharing.sql.cells import FileCells

DEEPEST = 8  # A deeper term gets a name of its own, because SQLite's parser gives up on many nested brackets.
_LN_OF_LARGEST, _LN_OF_SMALLEST = 709.78, -744.4  # ln of the largest and the smallest positive float


class Translator:
    def __init__(self, data: Dataset, cells: FileCells) -> None:
        self._cells, self._columns = cells, Columns(data)
        self._calculator = Calculator(self._columns, len(data))
        self._formulas: dict[str, Term] = {}
        self._trees = {formula.name: formula.tree for formula in formulas_of(data)}

    def rule(self, text: str) -> Term:
        condition = parse_rule(text, self._columns, is_strict=False).tree
        self._calculator.met(condition)  # to find what overflows
        return self._condition(condition)

    def number(self, name: str) -> Term:
        if name in self._trees and name not in self._formulas:
            self._formulas[name] = self._formula(self._trees[name]).named(name)
        return self._formulas[name] if name in self._trees else self._cells.number(name)

    def _formula(self, node: tree.Node) -> Term:
        self._calculator.numbers(node)  # to find what overflows
        if isinstance(node, tree.Condition):
            return _one_or_zero(self._condition(node))
        return self._term(node)

    def _condition(self, node: tree.Condition) -> Term:
        match node:
            case tree.AllOf(parts):
                term = Term("and", *map(self._condition, parts))
            case tree.AnyOf(parts):
                term = Term("or", *map(self._condition, parts))
            case tree.Not(part):
                term = Term("not", self._condition(part))
            case tree.Missing(quantity):
                term = self._term(quantity).is_missing()
            case tree.Among(column, categories):
                term = self._among(column.name, categories)
            case tree.Comparison(left, operator, right):
                term = Term(operator, self._term(left), self._term(right))
        return term if term.depth < 2 * DEEPEST else _one_or_zero(term).named("part").equals(1)

    def _among(self, name: str, categories: tuple[str, ...]) -> Term:
        typed = [single_spaced(category).lower() for category in categories]
        known = [each.lower() for each in self._columns.categories(name) if single_spaced(each).lower() in typed]
        wanted = list(dict.fromkeys([*typed, *known]))
        return self._cells.category(name, wanted).is_among(wanted)

    def _term(self, node: tree.Quantity) -> Term:
        if isinstance(node, tree.Moment):
            return Term("constant", node.value)
        if (constant := _constant(node)) is not None:
            return as_number(Term("constant", None)) if math.isnan(constant) else Term("constant", constant)
        match node:
            case tree.Column(name, "time"):
                return self._cells.time(name)
            case tree.Column(name, "category"):
                return self._cells.category(name, [])
            case tree.Column(name):
                return self.number(name)
        assert isinstance(node, tree.Call)
        term = _call(node, [self._term(argument) for argument in node.arguments])
        if node in self._calculator.overflowing:
            term = term.shared()
            term = first_of((abs(term) <= sys.float_info.max, term))
        return term if term.depth < DEEPEST else term.named("part")


def _constant(node: tree.Quantity) -> float | None:
    """Computes a quantity that uses no column, or returns None if it uses one.

    It is done in Python, because a database would calculate in whole numbers or in decimals.
    """
    return None if tree.columns_in(node) else float(Calculator({}, 1).values(node)[0])


def _one_or_zero(condition: Term) -> Term:
    return as_number(first_of((condition, 1), (Term("not", condition), 0)))


def _call(node: tree.Call, arguments: list[Term]) -> Term:
    first, last = arguments[0], arguments[-1]
    match node.name:
        case "/":
            return first / (last if _constant(node.arguments[1]) else Term("NULLIF", last, 0))
        case "^":
            return _power(first.shared(), last.shared(), _constant(node.arguments[1]))
        case "abs":
            return abs(first)
        case "log":
            return ln(first)
        case "log10":
            first = first.shared()
            return first_of((first > 0, Term("LOG10", first)))
        case "sqrt":
            first = first.shared()
            return first_of((first >= 0, Term("SQRT", first)))
        case "min" | "max":
            return Term(node.name, *(argument.shared() for argument in arguments))
    term = Term(node.name, *arguments)
    return as_number(term) if node.name in CLOCK_FUNCTIONS else term


def _power(base: Term, exponent: Term, constant: float | None) -> Term:
    if constant is not None and abs(constant) <= 3:  # no cell is large enough for such a power to overflow
        base = Term("NULLIF", base, 0) if constant < 0 else base
        return base**exponent if constant.is_integer() else first_of((base >= 0, base**exponent))
    base, exponent = (as_number(each) if each.operation == "constant" else each for each in (base, exponent))
    ln_of_size = exponent * Term("LN", Term("NULLIF", abs(base), 0))
    return first_of(
        (Term("and", base.equals(0), exponent >= 0), base**exponent),
        (Term("and", base < 0, Term("!=", exponent, Term("FLOOR", exponent))), None),
        (ln_of_size < _LN_OF_SMALLEST, 0.0),
        (ln_of_size < _LN_OF_LARGEST, base**exponent),
    )
