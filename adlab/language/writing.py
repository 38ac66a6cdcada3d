"""Writes names, categories and numbers so that the parser reads them back as they were meant."""

import re
from collections.abc import Iterable, Mapping

from adlab.language.columns import single_spaced
from adlab.language.parsing import Rule
from adlab.language.tokens import quoted
from adlab.language.words import FIXED, OPERATORS

_SIMPLE_NAME = re.compile(r"[^\W\d][\w .%/°()\[\]-]*")
_SIMPLE_CATEGORY = re.compile(r"\w+")
_KEYWORD = re.compile(
    rf"({'|'.join(filter(str.isalpha, OPERATORS))}|missing|between|outside|in|and|or)\b", re.IGNORECASE | re.ASCII
)


def name_text(name: str, names: Iterable[str] = ()) -> str:
    """Writes a column's name for a rule or a formula.

    It gets backticks if it has unusual characters, or if the parser could read a longer one of `names` in its place.
    """
    name = single_spaced(name)
    others = (single_spaced(each).lower() for each in names)
    rests = (other[len(name) :] for other in others if other.startswith(name.lower()))
    continuations = [rest.strip() for rest in rests if not rest[:1].isalnum()]  # x1 never runs on into x12
    could_run_on = any(pattern.match(rest) for rest in continuations for pattern in FIXED.values())
    return name if _SIMPLE_NAME.fullmatch(name) and not could_run_on else f"`{name.replace('`', '``')}`"


def category_text(category: str) -> str:
    category = single_spaced(category)
    is_plain = _SIMPLE_CATEGORY.fullmatch(category) and not _KEYWORD.match(category)
    return category if is_plain else quoted(category)


def number_text(value: float) -> str:
    """The shortest text that gives exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def with_numbers(rule: Rule, changed: Mapping[tuple[int, int], float]) -> str:
    """The rule's text with other numbers, each given by the `span` of the one that it replaces."""
    text = rule.text
    for (start, end), value in sorted(changed.items(), reverse=True):
        text = text[:start] + number_text(value) + text[end:]
    return text
