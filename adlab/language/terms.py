"""Describes a calculation for one row, without carrying it out. Steps and detectors give such terms for the SQL."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import reduce
from typing import TypeAlias

Value: TypeAlias = "Term | float | str | datetime | None"  # None is a missing value
_MOST_ARGUMENTS = 50  # databases limit both the arguments of a function and the length of a sum


class Term:
    """Holds one operation and its arguments, which may be terms too.

    `operation` is an operator, a function of SQL in capitals, or a word that `sharing/sql/expressions.py` knows.
    """

    __array_ufunc__ = None  # so that NumPy's numbers leave the arithmetic to this class

    def __init__(self, operation: str, *arguments: Value) -> None:
        self.operation, self.arguments = operation, arguments
        below = (argument.depth for argument in arguments if isinstance(argument, Term))
        self.depth: int = 0 if operation in ("column", "named") else 1 + max(below, default=0)

    def named(self, name: str) -> "Term":
        """Gives the term a name, so that the query computes it once, before whatever uses it."""
        return self if self.operation == "named" else Term("named", name, self)

    def shared(self) -> "Term":
        """Names a term that will be used twice, unless it is very small.

        Without a name it would be written out twice, and nested terms would double in size at each level.
        """
        return self if self.depth <= 1 else self.named("part")

    def __add__(self, other: Value) -> "Term":
        return Term("+", self, other)

    def __radd__(self, other: float) -> "Term":
        return Term("+", other, self)

    def __sub__(self, other: Value) -> "Term":
        return Term("-", self, other)

    def __rsub__(self, other: float) -> "Term":
        return Term("-", other, self)

    def __mul__(self, other: Value) -> "Term":
        return Term("*", self, other)

    def __rmul__(self, other: float) -> "Term":
        return Term("*", other, self)

    def __truediv__(self, other: Value) -> "Term":
        return Term("/", self, other)

    def __pow__(self, other: Value) -> "Term":
        return Term("POWER", self, other)

    def __neg__(self) -> "Term":
        return Term("negative", self)

    def __abs__(self) -> "Term":
        return Term("ABS", self)

    def __lt__(self, other: Value) -> "Term":
        return Term("<", self, other)

    def __le__(self, other: Value) -> "Term":
        return Term("<=", self, other)

    def __gt__(self, other: Value) -> "Term":
        return Term(">", self, other)

    def __ge__(self, other: Value) -> "Term":
        return Term(">=", self, other)

    def equals(self, other: Value) -> "Term":
        return Term("=", self, other)

    def is_among(self, values: Sequence[Value]) -> "Term":
        return self.equals(values[0]) if len(values) == 1 else Term("in", self, *values)

    def is_missing(self) -> "Term":
        return Term("is missing", self)

    def or_else(self, value: Value) -> "Term":
        """Returns a term that gives `value` where this one is missing."""
        return Term("COALESCE", self, value)

    def clipped(self, least: float, greatest: float) -> "Term":
        """Limits the term to the range from `least` to `greatest`. An infinite bound is left out."""
        raised = self if least == float("-inf") else Term("GREATEST", self, least)
        return raised if greatest == float("inf") else Term("LEAST", raised, greatest)


def first_of(*cases: tuple[Term, Value], otherwise: Value = None) -> Term:
    """The value of the first condition that is met."""
    if not cases:
        return otherwise if isinstance(otherwise, Term) else Term("constant", otherwise)
    return Term("case", *(each for case in cases for each in case), otherwise)


def looked_up(key: Term, table: Mapping[str, float | str | None], otherwise: Value = None) -> Term:
    keys_by_value: dict[float | str | None, list[str]] = {}
    for known, value in table.items():
        if value != otherwise:
            keys_by_value.setdefault(value, []).append(known)
    return first_of(*((key.is_among(keys), value) for value, keys in keys_by_value.items()), otherwise=otherwise)


def as_number(term: Term) -> Term:
    """Casts a term to a float.

    Databases drop the remainder when they divide whole numbers, and round decimals in ways of their own.
    """
    return Term("as number", term)


def ln(term: Term) -> Term:
    """Returns the natural log, which is missing unless the term is above 0. Most databases would stop with an error."""
    term = term.shared()
    return first_of((term > 0, Term("LN", term)))


def ln_of_one_plus(term: Term) -> Term:
    """Returns ln(1 + x) for a term x that is not negative.

    For a tiny x it uses x - x²/2, because adding 1 would lose the digits of x.
    """
    return first_of((term < 1e-5, term * (1 - term / 2)), otherwise=Term("LN", 1 + term))


def asinh(term: Term) -> Term:
    return Term("ASINH", term)


def total(terms: Iterable[Term]) -> Term:
    sums = [reduce(Term.__add__, group) for group in _groups(list(terms))]
    return sums[0] if len(sums) == 1 else total(sums)


def extreme(function: str, terms: Sequence[Term]) -> Term:
    """The LEAST or the GREATEST of terms that are never missing."""
    found = [Term(function, *group) if len(group) > 1 else group[0] for group in _groups(terms)]
    return found[0] if len(found) == 1 else extreme(function, found)


def _groups(terms: Sequence[Term]) -> list[Sequence[Term]]:
    return [terms[start : start + _MOST_ARGUMENTS] for start in range(0, len(terms), _MOST_ARGUMENTS)]
