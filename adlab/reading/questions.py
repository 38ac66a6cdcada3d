"""Guesses about the label that are too weak to be made without asking the user."""

import shlex
from collections.abc import Container, Mapping
from dataclasses import dataclass

import pandas as pd

from adlab.core.wording import count, listing
from adlab.reading import labels
from adlab.reading.choices import Role


@dataclass(frozen=True)
class LabelQuestion:
    """Asks whether a column is the label. `is_label` tells how the column is read until the user answers."""

    column: str
    values: tuple[str, ...]
    is_label: bool

    @property
    def text(self) -> str:
        meanwhile = "the label" if self.is_label else "a feature"
        return (
            f"Is {self.column} the label? It holds only {listing(self.values)}, as a label or a feature might. "
            f"For now it is read as {meanwhile}."
        )

    @property
    def with_flag(self) -> str:
        """Returns the question, with the command-line flag that answers it."""
        answer = "If it is not, add --ignore" if self.is_label else "If it is the label, add --label"
        return f"{self.text} {answer} {shlex.quote(self.column)}."


@dataclass(frozen=True)
class BlankQuestion:
    """Asks whether a blank label means normal. People often mark the anomalies, and leave the other cells empty."""

    column: str
    blanks: int

    @property
    def text(self) -> str:
        return (
            f"Does a blank in {self.column} mean normal? It is blank in {count(self.blanks, 'row')}, and no value says "
            "normal. For now those rows have no label, so they do not count in precision and recall."
        )

    @property
    def with_flag(self) -> str:
        """Returns the question, with the command-line flag that answers it."""
        return f"{self.text} If they are normal, add --blank-is-normal."


def label_question(
    columns: Mapping[str, pd.Series], roles: Mapping[str, Role], chosen: Container[str], has_header: bool
) -> LabelQuestion | None:
    """Returns a question about a column that may or may not be the label, or None if there is no doubt.

    `chosen` holds the columns whose role the user has set. Nothing is asked about those.
    """
    names = [name for name, role in roles.items() if role in ("feature", "label") or name in chosen]
    label = next((name for name in names if roles[name] == "label"), None)

    def is_doubtful(name: str) -> bool:
        facts = (name, columns[name], name == names[-1], has_header)
        if label:
            return name == label and labels.evidence(*facts) <= labels.WEAK
        return len(names) > 1 and labels.may_be_label(*facts)

    doubtful = [name for name in reversed(names) if name not in chosen and is_doubtful(name)]
    if not doubtful:
        return None
    values = sorted(labels.classes_of(columns[doubtful[0]]).dropna().unique())
    return LabelQuestion(doubtful[0], tuple(values), is_label=label is not None)
