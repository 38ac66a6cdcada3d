"""The detectors that are rules. Each gives a text, and flags the rows that meet it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from adlab.core.arrays import Flags
from adlab.core.errors import AdlabError
from adlab.datasets.knowledge import Side
from adlab.detectors.short_rule import learn_rule


@dataclass(frozen=True)
class Examples:
    """The rows to learn from, and whether each one should be flagged. `names` are all that a rule may name."""

    features: pd.DataFrame
    wanted: Flags
    sides: dict[str, Side]
    names: list[str]


def typed_rule(typed: str, examples: Callable[[], Examples]) -> str:
    if not typed.strip():
        raise AdlabError("Type the rule first, such as “TSH above 6”. On the command line, give it with --flag-when.")
    return typed


def short_rule(typed: str, examples: Callable[[], Examples], clauses: int, conditions: int) -> str:
    rows = examples()
    if text := learn_rule(rows.features, rows.wanted, rows.sides, clauses, conditions, rows.names):
        return text
    raise AdlabError("No short rule tells these rows apart. Add a column from a formula, or choose another detector.")
