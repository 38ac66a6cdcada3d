"""A rule in a user's words, such as “TSH above 6 and age under 50”, with the rows that meet it."""

from dataclasses import dataclass

from adlab.core.arrays import Flags
from adlab.datasets import Dataset
from adlab.language.columns import Columns
from adlab.language.parsing import parse_rule
from adlab.language.values import Calculator


@dataclass(frozen=True)
class TypedRule:
    text: str
    flagged: Flags


def read_rule(text: str, data: Dataset, is_strict: bool = True) -> TypedRule:
    columns = Columns(data)
    rule = parse_rule(text, columns, is_strict)
    return TypedRule(rule.text, Calculator(columns, len(data)).met(rule.tree))
