"""Terms as sqlglot's expressions. A user's text enters only as a quoted name or a quoted string."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime
from functools import cache, reduce

from sqlglot import exp, parse_one
from sqlglot.generator import Generator

from adlab.core.errors import AdlabError
from adlab.language.terms import Term, Value, first_of
from adlab.sharing.sql.dialects import Dialect

TABLE, FLAGGED = "data", "flagged"
_LONGEST_NAME = 50  # bytes. PostgreSQL cuts a name at 63
_OPERATORS = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul, "/": exp.Div}
_COMPARISONS = {">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE, "=": exp.EQ, "!=": exp.NEQ}
_CONNECTIVES = {"and": exp.And, "or": exp.Or}
# The precedence of each operator, which decides where brackets are needed.
_BINDING: dict[type, int] = {
    exp.Or: 1,
    exp.And: 2,
    exp.Add: 4,
    exp.Sub: 4,
    exp.DPipe: 4,
    exp.Mul: 5,
    exp.Div: 5,
    exp.Mod: 5,
    exp.Neg: 6,
}
# These characters are written as CHR(n). Inside quotes, some databases and tools give them a special meaning.
_BY_NUMBER = re.compile(r"([\x00-\x1f\\]|\$(?=\())")

Expression = exp.Expr


class Writer:
    """Writes terms as SQL expressions.

    `layers` gathers the named terms. Each one uses only named terms of earlier layers.
    """

    def __init__(self, dialect: Dialect, headers: Iterable[str]) -> None:
        self._dialect = dialect
        self._taken = {dialect.column_name(header).lower() for header in headers} | {TABLE, FLAGGED}
        self._names: dict[Term, str] = {}
        self._layer_of: dict[str, int] = {}
        self.layers: list[list[exp.Alias]] = []
        self.used_headers: dict[str, None] = {}

    @property
    def names(self) -> list[str]:
        return list(self._layer_of)

    def column(self, header: str) -> Expression:
        self.used_headers[header] = None
        name = _writable(self._dialect.column_name(header))
        # Without the table's name, SQLite would take the name of a column that is not there for a string.
        return exp.Column(this=quoted(name), table=exp.to_identifier(TABLE))

    def free_name(self, wanted: str) -> str:
        """Reserves and returns a name like `wanted` that neither the query nor the file uses yet.

        It holds only letters, digits and underscores.
        """
        letters = re.ASCII if self._dialect.sqlglot_name == "bigquery" else re.UNICODE
        stem = re.sub(r"[\W_]+", "_", wanted, flags=letters).encode()[:_LONGEST_NAME].decode(errors="ignore").strip("_")
        name = stem = stem if stem[:1].isalpha() else f"value_{stem}".rstrip("_")
        copy = 1
        while name.lower() in self._taken:
            copy += 1
            name = f"{stem}_{copy}"
        self._taken.add(name.lower())
        return name

    def write(self, value: Value) -> Expression:
        match value:
            case Term():
                return self._operation(value)
            case None:
                return exp.Null()
            case str():
                return self._string(value)
            case datetime():
                return self.write(Term("as time", value.isoformat(" ")))
        return self._number(value)

    def _operation(self, term: Term) -> Expression:
        operation, arguments = term.operation, term.arguments
        match operation:
            case "column":
                return self.column(str(arguments[0]))
            case "named":
                return self._named(term)
            case "min" | "max":
                return self.write(self._extreme(term))
        parts = [self.write(argument) for argument in arguments]
        if operation in self._dialect.forms:
            return _filled(self._dialect.forms[operation], self._dialect.sqlglot_name, parts)
        if operation in _OPERATORS:
            return _binary(_OPERATORS[operation], *parts)
        if operation in _COMPARISONS:
            return _COMPARISONS[operation](this=parts[0], expression=_without_point(parts[1]))
        if operation in _CONNECTIVES:
            return reduce(lambda left, right: _connected(_CONNECTIVES[operation], left, right), parts)
        return self._other(operation, parts)

    def _other(self, operation: str, parts: list[Expression]) -> Expression:
        first = parts[0]
        match operation:
            case "constant":
                return first
            case "negative":
                return exp.Neg(this=_bracketed(first, tighter_than=6))
            case "not":
                return exp.Not(this=exp.Paren(this=first))
            case "is missing":
                return exp.Is(this=first, expression=exp.Null())
            case "in":
                return exp.In(this=first, expressions=parts[1:])
            case "as number":
                return exp.Cast(this=first, to=exp.DataType.build("DOUBLE"))
            case "joined":
                return reduce(lambda left, right: exp.DPipe(this=left, expression=right), parts)
            case "last two":
                return self._function("RIGHT", first, self._number(2))
            case "case":
                *pairs, otherwise = parts
                cases = [exp.If(this=when, true=then) for when, then in zip(pairs[::2], pairs[1::2], strict=True)]
                default = None if isinstance(otherwise, exp.Null) else otherwise
                return exp.Case(ifs=cases, default=default)
        return self._function(operation, *parts)

    def _function(self, name: str, *parts: Expression) -> Expression:
        return exp.Anonymous(this=self._dialect.functions.get(name, name), expressions=list(parts))

    def _extreme(self, term: Term) -> Term:
        """The language's min or max, which is missing if any of its values is."""
        extreme = Term("LEAST" if term.operation == "min" else "GREATEST", *term.arguments)
        if not self._dialect.skips_missing:
            return extreme
        varying = [each for each in term.arguments if isinstance(each, Term) and each.operation != "constant"]
        return first_of((Term("or", *(each.is_missing() for each in varying)), None), otherwise=extreme)

    def _named(self, term: Term) -> Expression:
        if term not in self._names:
            wanted, inner = term.arguments
            expression = self.write(inner)
            layer = 1 + max((self._layer_of.get(each.name, -1) for each in expression.find_all(exp.Column)), default=-1)
            name = self._names[term] = self.free_name(str(wanted))
            self._layer_of[name] = layer
            if layer == len(self.layers):
                self.layers.append([])
            self.layers[layer].append(exp.Alias(this=expression, alias=quoted(name)))
        return exp.Column(this=quoted(self._names[term]))

    def _string(self, text: str) -> Expression:
        pieces = [self._piece(piece) for piece in _BY_NUMBER.split(_writable(text)) if piece] or [self._piece("")]
        return pieces[0] if len(pieces) == 1 else exp.Paren(this=self._other("joined", pieces))

    def _piece(self, piece: str) -> Expression:
        if _BY_NUMBER.fullmatch(piece) or piece == "$":
            return self._function("CHR", self._number(ord(piece)))
        is_national = self._dialect.sqlglot_name == "tsql" and not piece.isascii()
        return exp.National(this=piece) if is_national else exp.Literal.string(piece)

    def _number(self, value: float) -> Expression:
        """Writes a number so that the database reads back exactly the same value."""
        size = abs(value)
        text = str(size) if isinstance(size, int) else repr(float(size))
        if self._dialect.sqlglot_name == "sqlite":
            text = text if len(text) < 7 or _as_sqlite_reads(text) == size else f"{size:.17e}"
        elif len(text) > 16 and "e" not in text:
            text += "e0"  # or it would be a decimal, whose conversion to a float may miss the last digit
        literal = exp.Literal(this=text, is_string=False)
        return exp.Neg(this=literal) if value < 0 else literal


def quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def _writable(text: str) -> str:
    """Returns the text, or refuses it if it holds a NUL character or sqlglot's own mark for a line break."""
    if "\0" in text or Generator.SENTINEL_LINE_BREAK in text:
        raise AdlabError(f"{text[:40]!r} holds characters that cannot be written in SQL. Change it in the file.")
    return text


def _as_sqlite_reads(number: str) -> float:
    """Returns the float that SQLite reads from this text.

    SQLite rounds twice, so it gets the last digit wrong for about one short number in several thousand.
    """
    with closing(sqlite3.connect(":memory:")) as database:
        return float(database.execute("SELECT CAST(? AS REAL)", [number]).fetchone()[0])


def _without_point(limit: Expression) -> Expression:
    """Drops a final “.0” from a number. 3500 reads better than 3500.0, and a comparison cannot tell them apart."""
    if isinstance(limit, exp.Literal) and not limit.is_string:
        return exp.Literal(this=limit.name.removesuffix(".0"), is_string=False)
    return limit


def _bracketed(part: Expression, tighter_than: int) -> Expression:
    return exp.Paren(this=part) if _BINDING.get(type(part), 9) <= tighter_than else part


def _binary(kind: type[Expression], left: Expression, right: Expression) -> Expression:
    """Builds an arithmetic operation, with brackets that keep its order. Another order can change the last digit."""
    if kind in (exp.Add, exp.Sub) and isinstance(right, exp.Neg) and isinstance(right.this, exp.Literal):
        return _binary(exp.Sub if kind is exp.Add else exp.Add, left, right.this)
    left = _bracketed(left, _BINDING[kind] - 1)
    right = exp.Paren(this=right) if isinstance(right, exp.Neg) else _bracketed(right, _BINDING[kind])
    # Both sides are floats already, so sqlglot need not add a cast.
    return exp.Div(this=left, expression=right, typed=True) if kind is exp.Div else kind(this=left, expression=right)


def _connected(kind: type[Expression], left: Expression, right: Expression) -> Expression:
    """Joins two conditions with AND or OR. An AND inside an OR gets brackets too, to be easier to read."""
    return kind(this=left if isinstance(left, kind) else _bracketed(left, 2), expression=_bracketed(right, 2))


@cache
def _parsed(form: str, dialect: str) -> Expression:
    return parse_one(form, dialect=dialect)


def _filled(form: str, dialect: str, parts: list[Expression]) -> Expression:
    by_letter, expression = dict(zip("xy", parts, strict=False)), _parsed(form, dialect).copy()
    for column in list(expression.find_all(exp.Column)):
        if column.name in by_letter:
            column.replace(by_letter[column.name].copy())
    return expression
