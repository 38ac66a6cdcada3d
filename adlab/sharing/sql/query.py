"""Lays out the query. It adds only `flagged`, and each layout keeps the helper columns out of the result."""

import re
import textwrap

from sqlglot import exp

from adlab.sharing.sql.decision import Decision, NeedsRule
from adlab.sharing.sql.dialects import Dialect
from adlab.sharing.sql.expressions import FLAGGED, TABLE, Expression, Writer, quoted

WIDTH = 110
MOST_COLUMNS = 1600  # of one SELECT, in PostgreSQL
_UNFIT_IN_COMMENTS = re.compile(r"[^\w .,:<>=!≤≥≠+*/^%°×÷−()\[\]“”’-]|(?<=\*)/|(?<=/)\*")


def query(decision: Decision, dialect: Dialect) -> str:
    writer = Writer(dialect, decision.headers)
    flagged = writer.write(decision.flagged)
    if len(writer.names) > MOST_COLUMNS:
        raise NeedsRule("This many columns and steps cannot be written as SQL.")
    own = _own_columns(decision.headers, writer)
    select = _LAYOUTS[dialect.layout if writer.layers else "plain"](writer, own, flagged)
    renamed = [
        f"The column “{header}” must be called “{dialect.column_name(header)}”."
        for header in writer.used_headers
        if dialect.column_name(header) != header
    ]
    notes = [f"For {dialect.title}. This query adds the column {FLAGGED}, 1 or 0, to each row of the table {TABLE}."]
    notes += [*([] if dialect.is_tested else [dialect.testing]), *decision.notes, *renamed]
    text = select.sql(dialect.sqlglot_name, pretty=True, max_text_width=WIDTH, copy=False)
    return "\n".join([*map(_comment, notes), text, ""])


def _comment(note: str) -> str:
    """Writes a note as an SQL comment.

    It removes any character that could end the comment, or mislead a tool that splits a file into statements.
    """
    harmless = _UNFIT_IN_COMMENTS.sub(" ", note.replace("'", "’").replace('"', "”"))
    return textwrap.fill(" ".join(harmless.split()), WIDTH, initial_indent="-- ", subsequent_indent="--   ")


def _own_columns(headers: list[str], writer: Writer) -> list[Expression]:
    """Lists the file's columns if one is called `flagged`, and renames that one. Otherwise the list is empty."""
    if FLAGGED not in map(str.lower, headers):
        return []
    return [
        exp.Alias(this=writer.column(header), alias=quoted(writer.free_name(f"{header} original")))
        if header.lower() == FLAGGED
        else writer.column(header)
        for header in headers
    ]


def _select(*columns: Expression, source: str | None = None, alias: str | None = None) -> exp.Select:
    select = exp.Select(expressions=list(columns))
    return select.from_(exp.table_(source, alias=alias), copy=False) if source else select


def _as_flagged(expression: Expression) -> Expression:
    return exp.Alias(this=expression, alias=exp.to_identifier(FLAGGED))


def _step(number: int) -> str:
    return f"step_{number}"


def _plain(writer: Writer, own: list[Expression], flagged: Expression) -> exp.Select:
    return _select(*(own or [exp.Star()]), _as_flagged(flagged), source=TABLE)


def _subquery(writer: Writer, own: list[Expression], flagged: Expression) -> exp.Select:
    """Builds a query whose steps are inside the subquery that computes `flagged`."""
    inner = _select(flagged, source=_step(len(writer.layers)))
    # Without MATERIALIZED, the database computes a named term at each use, which multiplies the work at each step.
    materialized = True if len(writer.layers) > 2 else None
    for before, layer in enumerate(writer.layers):
        step = _select(exp.Star(), *layer, source=_step(before)) if before else _select(*layer)
        inner.with_(_step(before + 1), step, materialized=materialized, copy=False)
    return _plain(writer, own, exp.Subquery(this=inner))


def _chain(writer: Writer, own: list[Expression], flagged: Expression) -> exp.Select:
    """Builds a query in which each step adds helper columns to the table, and the final SELECT drops them again."""
    rest = exp.Star(except_=[exp.Column(this=quoted(name)) for name in writer.names])
    select = _select(*(own or [rest]), _as_flagged(flagged), source=_step(len(writer.layers)), alias=TABLE)
    for before, layer in enumerate(writer.layers):
        step = _select(exp.Star(), *layer, source=_step(before) if before else TABLE, alias=TABLE if before else None)
        select.with_(_step(before + 1), step, copy=False)
    return select


def _apply(writer: Writer, own: list[Expression], flagged: Expression) -> exp.Select:
    """Builds a query that joins each step to its row with CROSS APPLY."""
    every_column = exp.Column(this=exp.Star(), table=exp.to_identifier(TABLE))
    select = _plain(writer, own or [every_column], flagged)
    for number, layer in enumerate(writer.layers, 1):
        name = exp.TableAlias(this=exp.to_identifier(_step(number)))
        step = exp.Lateral(this=exp.Subquery(this=_select(*layer)), alias=name, cross_apply=True)
        select.append("joins", exp.Join(this=step))
    return select


_LAYOUTS = {"plain": _plain, "subquery": _subquery, "chain": _chain, "apply": _apply}
