"""The decision as one query.

`cells`, `dates`, `rules` and `decision` write it down as a term. `expressions` and `query` turn that into SQL, and
only they import sqlglot.
"""

from adlab.experiment.result import Result
from adlab.sharing.sql.decision import Decision
from adlab.sharing.sql.dialects import USUAL_DIALECT, dialect_named


def sql(result: Result, dialect: str = USUAL_DIALECT) -> str:
    """One SELECT over a table `data`, which adds the column `flagged`. It is for a rule or a Gaussian.

    result: What `run` gave.
    dialect: "sqlite", "postgresql", "duckdb", "bigquery" or "sqlserver".
    """
    from adlab.sharing.sql.query import query

    database = dialect_named(dialect)
    return query(Decision(result), database)
