"""Parses the text of a rule or a formula into a tree."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import Any

import pandas as pd
from lark import Lark, Token, Tree, UnexpectedInput
from lark.tree import Meta
from lark.visitors import Transformer, VisitError, v_args

from adlab.core.errors import AdlabError
from adlab.language import tree
from adlab.language.columns import Columns, single_spaced
from adlab.language.tokens import Tokens, mistake, quoted
from adlab.language.tree import AllOf, Among, AnyOf, Call, Column, Comparison, Condition, Constant, Not, Quantity
from adlab.language.words import FUNCTIONS, OPERATORS

LONGEST = 1000  # characters
DEEPEST = 40  # operations, one inside another
_SIGNS = {"−": "-", "×": "*", "÷": "/"}


@dataclass(frozen=True)
class Rule:
    """A condition, with its text in single spaces."""

    text: str
    tree: Condition


@dataclass(frozen=True)
class Formula:
    """A new column. A condition gives 1 where it is met and 0 where it is not."""

    name: str
    text: str
    tree: tree.Node


def parse_rule(text: str, columns: Columns, is_strict: bool = True) -> Rule:
    """Parses a condition such as “TSH above 6”. Unless `is_strict`, it may name a category that these rows lack."""
    return Rule(*_parse(single_spaced(text), 0, "condition", columns, is_strict))


def parse_formula(text: str, columns: Columns, is_strict: bool = True) -> Formula:
    text = single_spaced(text)
    name, start = _name_of_formula(text)
    if name.lower() in (single_spaced(each).lower() for each in (*columns, *columns.refused)):
        raise AdlabError(f"There is a column “{name}” already. Give the new column another name.")
    return Formula(name, *_parse(text, start, "formula", columns, is_strict))


def formula_name(text: str) -> str:
    return _name_of_formula(single_spaced(text))[0]


def _name_of_formula(text: str) -> tuple[str, int]:
    """Returns the name of a formula's new column, and the place at which the right side starts."""
    found = re.match(r"(?:`((?:[^`]|``)+)`|([^=<>!`]+?)) ?= ?", text)
    name = found and (found[1] or found[2]).replace("``", "`").strip()
    if not found or not name:
        raise AdlabError("Write a new column as a name, “=” and a formula, as in “Power = Torque * Speed”.")
    return name, found.end()


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=["condition", "formula"], propagate_positions=True)


def _parse(text: str, first: int, start: str, columns: Columns, is_strict: bool) -> tuple[str, Any]:
    """Gives the text as it is to be kept, and its tree."""
    if len(text) > LONGEST:
        raise AdlabError(f"A rule or a formula may have at most {LONGEST:,} characters, and this has {len(text):,}.")
    parser, tokens = _parser().parse_interactive(start=start), Tokens(text, columns, is_strict)
    tokens.place = first
    try:
        while not tokens.is_done:
            place, wanted = tokens.place, set(parser.choices())
            parser.feed_token(tokens.take(wanted))
        place, wanted = len(text), set(parser.choices())
        parsed = parser.feed_eof()
    except UnexpectedInput:
        raise tokens.unexpected(wanted, place) from None
    _check_depth(parsed, tokens.taken)
    if tokens.needing_quotes:
        for left, right in reversed(tokens.needing_quotes):
            text = text[:left] + quoted(text[left:right]) + text[right:]
        return _parse(text, first, start, columns, is_strict)
    try:
        return text, _Builder(text).transform(parsed)
    except VisitError as error:
        raise error.orig_exc from None


def _check_depth(parsed: Tree[Token], tokens: list[Token]) -> None:
    brackets = accumulate((token.type == "_OPEN") - (token.type == "_CLOSE") for token in tokens)
    level, depth = [parsed], 0
    while level := [child for node in level for child in node.children if isinstance(child, Tree)]:
        depth += 1
    if max(depth, *brackets) > DEEPEST:
        raise AdlabError(f"At most {DEEPEST} brackets or operations may lie one inside another. Use several columns.")


def _unless_negated(words: str, condition: Condition) -> Condition:
    return Not(condition) if "not" in words or "outside" in words else condition


def _operator(words: str) -> tree.Operator:
    return OPERATORS.get(words) or OPERATORS[words.removeprefix("is ")]


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """Turns Lark's parse tree into the nodes of `tree.py`, with one method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def _mistake(self, token: Token, problem: str) -> AdlabError:
        return mistake(self._text, token.start_pos or 0, problem)

    def any_of(self, *parts: Condition) -> Condition:
        return AnyOf(parts)

    def all_of(self, *parts: Condition) -> Condition:
        return AllOf(parts)

    def negated(self, part: Condition) -> Condition:
        return Not(part)

    def _compare(self, meta: Meta, word: Token, left: Quantity, operator: tree.Operator, right: Quantity) -> Condition:
        if not tree.columns_in(left) and not tree.columns_in(right):
            raise self._mistake(word, "A comparison needs a column on one side.")
        left_as_typed = self._text[meta.start_pos : word.start_pos].strip()
        return Comparison(left, operator, right, left_as_typed)

    @v_args(inline=True, meta=True)
    def comparison(self, meta: Meta, left: Quantity, word: Token, right: Quantity) -> Condition:
        return self._compare(meta, word, left, _operator(word), right)

    @v_args(inline=True, meta=True)
    def between(self, meta: Meta, quantity: Quantity, word: Token, low: Quantity, high: Quantity) -> Condition:
        from_low = self._compare(meta, word, quantity, ">=", low)
        up_to_high = self._compare(meta, word, quantity, "<=", high)
        return _unless_negated(word, AllOf((from_low, up_to_high)))

    @v_args(inline=True, meta=True)
    def one_of_numbers(self, meta: Meta, quantity: Quantity, word: Token, *values: Quantity) -> Condition:
        equals = tuple(self._compare(meta, word, quantity, "=", value) for value in values)
        return _unless_negated(word, AnyOf(equals))

    def missing(self, quantity: Quantity, word: Token) -> Condition:
        if not tree.columns_in(quantity):
            raise self._mistake(word, "Only a column can be missing.")
        return _unless_negated(word, tree.Missing(quantity))

    def against_date(self, time: Column, word: Token, date: Token) -> Condition:
        return self._against_date(time, _operator(word), date)

    def between_dates(self, time: Column, word: Token, first: Token, last: Token) -> Condition:
        return _unless_negated(
            word, AllOf((self._against_date(time, ">=", first), self._against_date(time, "<=", last)))
        )

    def _against_date(self, time: Column, operator: tree.Operator, date: Token) -> Condition:
        """Builds the comparison of a time column with a date. A date without a time stands for the whole day."""
        moment = pd.to_datetime(date.strip("\"'“”").upper(), format="ISO8601", errors="coerce")
        if pd.isna(moment) or not 1 < moment.year < 9999:
            raise self._mistake(date, "There is no such date. Write the year, the month and the day, as in 2024-03-31.")

        def test(operator: tree.Operator, days_later: int) -> Condition:
            return Comparison(time, operator, tree.Moment(moment.to_pydatetime() + timedelta(days_later)), time.name)

        if ":" in date or operator in (">=", "<"):
            return test(operator, 0)
        that_day = AllOf((test(">=", 0), test("<", 1)))
        by_operator: dict[str, Condition] = {">": test(">=", 1), "<=": test("<", 1), "=": that_day, "!=": Not(that_day)}
        return by_operator[operator]

    def is_category(self, column: Column, word: Token, category: Token) -> Condition:
        if _operator(word) not in ("=", "!="):
            raise self._mistake(word, f"{column.name} holds categories. Compare it with “is” or “is not”.")
        among = Among(column, (str(category),))
        return among if _operator(word) == "=" else Not(among)

    def one_of_categories(self, column: Column, word: Token, *categories: Token) -> Condition:
        return _unless_negated(word, Among(column, tuple(map(str, categories))))

    def arithmetic(self, left: Quantity, sign: Token, right: Quantity) -> Quantity:
        return Call(_SIGNS.get(sign, str(sign)), (left, right))

    def with_sign(self, sign: Token, quantity: Quantity) -> Quantity:
        if isinstance(quantity, Constant) and not self._text[sign.end_pos : quantity.span[0]].strip():
            return Constant(quantity.value if sign == "+" else -quantity.value, (sign.start_pos or 0, quantity.span[1]))
        return quantity if sign == "+" else Call("negative", (quantity,))

    def power(self, base: Quantity, exponent: Quantity) -> Quantity:
        return Call("^", (base, exponent))

    def number(self, token: Token) -> Quantity:
        if not math.isfinite(value := float(token.strip("\"'“”"))):
            raise self._mistake(token, "This number is too large.")
        return Constant(value, (token.start_pos or 0, token.end_pos or 0))

    def call(self, name: Token, *arguments: Quantity) -> Quantity:
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            raise self._mistake(name, f"{name} takes {'one value' if most == 1 else f'{fewest} to {most} values'}.")
        return Call(str(name), arguments)

    def clock_call(self, name: Token, time: Column) -> Quantity:
        return Call(str(name), (time,))

    def number_column(self, name: Token) -> Column:
        return Column(str(name), "number")

    def time(self, name: Token) -> Column:
        return Column(str(name), "time")

    def category(self, name: Token) -> Column:
        return Column(str(name), "category")
