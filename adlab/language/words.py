"""The fixed words and signs of the language."""

import re
from collections.abc import Iterable

from adlab.language.tree import Operator

_SPELLINGS: dict[Operator, tuple[str, ...]] = {
    ">": (">", "above", "over", "greater than", "more than", "higher than", "after"),
    "<": ("<", "below", "under", "less than", "lower than", "before"),
    ">=": (">=", "≥", "at least", "since"),
    "<=": ("<=", "≤", "at most", "until"),
    "=": ("=", "==", "is", "equals"),
    "!=": ("!=", "≠", "<>", "is not", "not"),
}
OPERATORS = {word: operator for operator, words in _SPELLINGS.items() for word in words}
IN_WORDS = {">": "above", "<": "below", ">=": "at least", "<=": "at most", "=": "is", "!=": "is not"}
# The fewest and the most arguments.
FUNCTIONS = {"abs": (1, 1), "log": (1, 1), "log10": (1, 1), "sqrt": (1, 1), "min": (2, 10), "max": (2, 10)}
CLOCK_FUNCTIONS = ("hour", "weekday", "day", "month", "year")

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”"""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.ASCII)


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(words, key=len, reverse=True)
    return "|".join(rf"\b{word}\b" if word[0].isalpha() else re.escape(word) for word in longest_first)


# The pattern of each fixed token, under its name in the grammar. The first that fits wins.
FIXED = {
    "MISSING": _pattern(r"\bis (not )?missing\b"),
    "BETWEEN": _pattern(r"\b(is )?((not )?between|outside)\b"),
    "ONE_OF": _pattern(r"\b(is )?(not )?(in|one of)(?= ?[(\[])"),
    "COMPARISON": _pattern(rf"(\bis )?({_any_of(OPERATORS)})"),
    "_AND": _pattern(r"\band\b"),
    "_TO": _pattern(r"\bto\b"),
    "_OR": _pattern(r"\bor\b"),
    "_NOT": _pattern(r"\bnot\b"),
    "FUNCTION": _pattern(rf"({_any_of(FUNCTIONS)})(?= ?\()"),
    "CLOCK_FUNCTION": _pattern(rf"({_any_of(CLOCK_FUNCTIONS)})(?= ?\()"),
    "DATE": _pattern(r"""["'“]?\d{4}-\d\d?-\d\d?([ t]\d\d?:\d\d(:\d\d)?)?["'”]?"""),
    "NUMBER": _pattern(rf"""{NUMBER}|["'“][-+]?{NUMBER}["'”]"""),
    "_POWER": _pattern(r"\^|\*\*"),
    "PLUS_OR_MINUS": _pattern(r"[-+−]"),
    "TIMES_OR_OVER": _pattern(r"[*/×÷]"),
    "_OPEN": _pattern(r"[(\[]"),
    "_CLOSE": _pattern(r"[)\]]"),
    "_COMMA": _pattern(r","),
}
TESTS = ("MISSING", "BETWEEN", "ONE_OF", "COMPARISON")
AFTER_A_VALUE = (*TESTS, "_AND", "_TO", "_OR", "_POWER", "PLUS_OR_MINUS", "TIMES_OR_OVER", "_CLOSE", "_COMMA")
END_OF_TEST = _pattern(r" ?($|[),\]]|\b(and|or)\b)")
