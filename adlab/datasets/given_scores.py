"""Columns that hold the scores of a model from elsewhere."""

from dataclasses import dataclass

from adlab.reading.labels import words_of
from adlab.reading.roles import ADDED_COLUMNS
from adlab.reading.table import Table

_SCORE_WORDS = {"score", "scores", "probability", "prob", "proba"}


@dataclass(frozen=True)
class GivenScores:
    """The columns of a table that hold the scores of another model.

    `auto` takes the first column if they `are_wanted`. If they `are_all` there is, they stand in as features.
    """

    columns: tuple[str, ...] = ()
    are_wanted: bool = False
    are_all: bool = False

    @classmethod
    def of(cls, table: Table) -> "GivenScores":
        def holds_numbers(name: str) -> bool:
            return table.values[name].dtype.kind == "f"

        chosen, features = table.named("score"), table.named("feature")
        are_all = all(holds_numbers(name) and _SCORE_WORDS & set(words_of(name)) for name in features)
        exported = [name for name in table.named("ignored") if name == ADDED_COLUMNS[0] and holds_numbers(name)]
        columns = (*chosen, *(features if are_all else ()), *exported)
        return cls(columns, bool(columns and (chosen or are_all)), bool(columns) and are_all)
