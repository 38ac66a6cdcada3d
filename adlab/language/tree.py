"""What a text means, as a tree. Python, the browser and SQL all work from it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Operator = Literal[">", ">=", "<", "<=", "=", "!="]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "category", "time"] = "number"


@dataclass(frozen=True)
class Constant:
    """Holds a number. `span` is where it stands in the text, so that a moved limit can be written back."""

    value: float
    span: tuple[int, int] = field(default=(0, 0), compare=False)


@dataclass(frozen=True)
class Moment:
    value: datetime


@dataclass(frozen=True)
class Call:
    """Applies an operator or a function to its arguments. A result that is not finite is missing.

    `name` is an operator (+, -, *, / or ^), "negative", or the name of a function.
    """

    name: str
    arguments: tuple["Quantity", ...]


Quantity = Column | Constant | Moment | Call


@dataclass(frozen=True)
class Comparison:
    """Compares two quantities. `left_text` is the left side as it was typed."""

    left: Quantity
    operator: Operator
    right: Quantity
    left_text: str = field(default="", compare=False)


@dataclass(frozen=True)
class Among:
    """Tests whether a column's cell is one of these categories. Letter case and extra spaces do not count."""

    column: Column
    categories: tuple[str, ...]


@dataclass(frozen=True)
class Missing:
    quantity: Quantity


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


# A test on a missing cell is unknown, as in SQL. It stays unknown under "not", and an unknown condition is not met.
Test = Comparison | Among | Missing
Condition = Test | Not | AllOf | AnyOf
Node = Quantity | Condition


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Call(_, parts) | AllOf(parts) | AnyOf(parts):
            return parts
        case Comparison(left, _, right):
            return left, right
        case Among(part) | Missing(part) | Not(part):
            return (part,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, from left to right."""
    yield node
    for child in children(node):
        yield from walk(child)


def columns_in(node: Node) -> list[Column]:
    return list(dict.fromkeys(each for each in walk(node) if isinstance(each, Column)))


def tests_in(node: Node) -> list[Test]:
    return [each for each in walk(node) if isinstance(each, Test)]
