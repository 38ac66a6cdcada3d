"""A rule in a user's words, such as “TSH above 6 and age under 50”. It is parsed, and never run as code."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags
from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.datasets import Dataset

LONGEST = 300
_WORDS = {
    operator.gt: (">", "above", "over", "greater than", "more than", "higher than"),
    operator.lt: ("<", "below", "under", "less than", "lower than"),
    operator.ge: (">=", "≥", "at least"),
    operator.le: ("<=", "≤", "at most"),
    operator.eq: ("=", "==", "is", "equals"),
    operator.ne: ("!=", "≠", "is not", "not"),
}
_COMPARISONS: dict[str, Callable[..., Any]] = {word: test for test, words in _WORDS.items() for word in words}
_ANY_COMPARISON = "|".join(
    rf"\b{word}\b" if word[0].isalpha() else word for word in sorted(_COMPARISONS, key=len, reverse=True)
)
_CONDITION = rf""" ?(?:is )?({_ANY_COMPARISON}) ?("[^"]*"|“[^”]*”|'[^']*'|.+?)(?: (and|or) |$)"""
_HOW = "Write a column, a comparison and a value, as in “age above 60”. Join conditions with “and” or “or”."


@dataclass(frozen=True)
class TypedRule:
    text: str
    flagged: Flags


def read_rule(text: str, data: Dataset) -> TypedRule:
    """“and” binds more tightly than “or”. A missing cell meets no condition."""
    text = rest = " ".join(text.split())
    if len(text) > LONGEST:
        raise AdlabError(f"A rule may have at most {LONGEST} characters.")
    flagged, all_met = np.zeros(len(data), bool), np.ones(len(data), bool)
    while True:
        name, condition = _first_condition(rest, data.features)
        comparison, value, joint = condition.groups("")
        all_met &= _meets(data.features[name], _COMPARISONS[comparison.lower()], value.strip("\"'“”"))
        if not joint:
            return TypedRule(text, flagged | all_met)
        if joint.lower() == "or":
            flagged, all_met = flagged | all_met, np.ones(len(data), bool)
        rest = rest[condition.end() :]


def _first_condition(text: str, features: pd.DataFrame) -> tuple[str, re.Match[str]]:
    """A name may itself hold a word such as “over”, so the longest that fits wins, and then the one in this case."""
    spelled = {name: " ".join(str(name).split()) for name in features}
    fitting = [name for name in features if text.lower().startswith(spelled[name].lower())]
    for name in sorted(fitting, key=lambda name: (-len(spelled[name]), not text.startswith(spelled[name]))):
        if condition := re.compile(_CONDITION, re.IGNORECASE | re.ASCII).match(text, len(spelled[name])):
            return name, condition
    problem = "cannot be read" if fitting else f"does not start with a feature ({listing(features, 8)})"
    raise AdlabError(f"“{text}” {problem}. {_HOW}")


def _meets(column: pd.Series, compare: Callable[..., Any], value: str) -> Flags:
    if column.dtype.kind in "biuf":
        return (compare(column, _number(value, column.name)) & column.notna()).to_numpy(bool)
    if compare not in (operator.eq, operator.ne):
        raise AdlabError(f"{column.name} holds categories. Compare it with “is” or “is not”.")
    categories = column.dropna().unique()
    named = [category for category in categories if category.lower() == value.lower()]
    if not named:
        raise AdlabError(f"{column.name} is never “{value}”. It holds {listing(categories)}.")
    return (compare(column.isin(named), True) & column.notna()).to_numpy(bool)


def _number(value: str, name: object) -> float:
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", value):
        raise AdlabError(f"{name} holds numbers, and “{value}” is not one. Write a number such as 1200 or 0.5.")
    return float(value)
