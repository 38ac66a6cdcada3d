"""How the five databases differ, beyond what sqlglot knows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from adlab.core.errors import AdlabError
from adlab.core.wording import listing

USUAL_DIALECT = "sqlite"


@dataclass(frozen=True)
class Dialect:
    title: str
    sqlglot_name: str
    is_tested: bool  # whether the tests run its queries in the database itself
    layout: Literal["subquery", "chain", "apply"]  # see query.py
    forms: Mapping[str, str]  # the SQL of an operation on x and y
    functions: Mapping[str, str] = field(default_factory=dict)  # the functions that have another name here
    unfit_in_names: str = ""  # a pattern. A column's name has "_" in place of such a character
    skips_missing: bool = True  # whether LEAST and GREATEST pass over a missing value

    def column_name(self, header: str) -> str:
        return re.sub(self.unfit_in_names, "_", header) if self.unfit_in_names else header

    @property
    def testing(self) -> str:
        if self.is_tested:
            return f"adlab's tests run such queries in {self.title}."
        return f"Such queries have never been run in {self.title}, so check the number of flagged rows."


_PARTS = ("hour", "day", "month", "year")
_EXTRACTED = {part: f"EXTRACT({part.upper()} FROM x)" for part in _PARTS}
_STANDARD = _EXTRACTED | {
    "as text": "CAST(x AS TEXT)",
    "as time": "CAST(x AS TIMESTAMP)",
    "weekday": "EXTRACT(ISODOW FROM x)",
    "position": "STRPOS(x, y)",
}
_SQLITE = {part: f"STRFTIME('%{letter}', x)" for part, letter in zip(_PARTS, "HdmY", strict=True)} | {
    "as text": "CAST(x AS TEXT)",
    "as time": "STRFTIME('%Y-%m-%d %H:%M:%f', x)",  # SQLite has no times, but text of one form sorts as they do
    "weekday": "(STRFTIME('%w', x) + 6) % 7 + 1",
    "position": "INSTR(x, y)",
    "last two": "SUBSTRING(x, -2)",
}
_BIGQUERY = _STANDARD | {
    "as text": "CAST(x AS STRING)",
    "as time": "CAST(x AS DATETIME)",
    "weekday": "MOD(EXTRACT(DAYOFWEEK FROM x) + 5, 7) + 1",
}
_SQL_SERVER = {part: f"DATEPART({part.upper()}, x)" for part in _PARTS} | {
    "as text": "CAST(x AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",  # by default, all emoji are equal
    "as time": "CAST(x AS DATETIME2)",
    "weekday": "(DATEPART(WEEKDAY, x) + @@DATEFIRST + 5) % 7 + 1",
    "position": "CHARINDEX(y, x)",
    "ASINH": "SIGN(x) * LOG(ABS(x) + SQRT(POWER(x, 2) + 1))",
}

DIALECTS = {
    "sqlite": Dialect(
        "SQLite",
        "sqlite",
        is_tested=True,
        layout="subquery",
        forms=_SQLITE,
        functions={"LEAST": "MIN", "GREATEST": "MAX", "CHR": "CHAR"},
        skips_missing=False,
    ),
    "postgresql": Dialect("PostgreSQL", "postgres", is_tested=True, layout="subquery", forms=_STANDARD),
    "duckdb": Dialect("DuckDB", "duckdb", is_tested=True, layout="chain", forms=_STANDARD),
    "bigquery": Dialect(
        "BigQuery",
        "bigquery",
        is_tested=False,
        layout="chain",
        forms=_BIGQUERY,
        unfit_in_names=r"""[!"$()*,./;?@[\\\]^`{}~\x00-\x1f]""",
        skips_missing=False,
    ),
    "sqlserver": Dialect(
        "SQL Server",
        "tsql",
        is_tested=False,
        layout="apply",
        forms=_SQL_SERVER,
        functions={"LN": "LOG", "CHR": "NCHAR", "SUBSTR": "SUBSTRING"},
        unfit_in_names=r"[\x00-\x1f]|\$(?=\()",  # its tools act on a line “GO” and on $(…), wherever these stand
    ),
}


def dialect_named(name: str) -> Dialect:
    """Finds a dialect by its key, its title or its name in sqlglot."""
    wanted = re.sub(r"[ _-]", "", str(name).lower())
    for key, dialect in DIALECTS.items():
        if wanted in (key, dialect.sqlglot_name):
            return dialect
    raise AdlabError(f"There is no SQL dialect “{name}”. The dialects are {listing(DIALECTS)}.")
