"""Label values of a new file that the training file did not have, and what they count as."""

import shlex
from dataclasses import dataclass
from typing import Self

import numpy as np

from adlab.core.arrays import UNKNOWN, Ints
from adlab.core.wording import listing
from adlab.datasets.words import TECHNICAL, Words
from adlab.reading.labels import choose_anomalies
from adlab.reading.table import Table


@dataclass(frozen=True)
class UnseenLabels:
    """Holds the label values of a new file that training did not have.

    `rows` counts the rows of each unseen value. `anomalies` holds the values that count as anomalies now.
    """

    column: str
    rows: dict[str, int]
    anomalies: tuple[str, ...]
    is_decided: bool

    @classmethod
    def of(cls, table: Table, anomalies: tuple[str, ...], normals: tuple[str, ...] | None, is_decided: bool) -> Self:
        """Finds the unseen values in a table. `anomalies` and `normals` are the training file's values."""
        others = table.class_counts.drop(list(anomalies), errors="ignore")
        if normals is None:  # an older model file does not record them, so only the plainly normal value is trusted
            normals = tuple(others.index.difference(choose_anomalies(str(table.label), others, None)))
        return cls(str(table.label), others.drop(list(normals), errors="ignore").to_dict(), table.anomalies, is_decided)

    @property
    def is_open(self) -> bool:
        return bool(self.rows) and not self.is_decided

    def labels(self, table: Table) -> Ints:
        """Returns the table's labels. A row whose value still needs the user's decision has no label."""
        return np.where(table.classes.isin(list(self.rows)) & self.is_open, UNKNOWN, table.labels)

    @property
    def in_words(self) -> str:
        return self.told_in(TECHNICAL)

    def told_in(self, words: Words) -> str:
        if not self.rows:
            return ""
        named = listing(
            f"“{value}” ({words.count(rows)}{self._meaning(value, words)})" for value, rows in self.rows.items()
        )
        values = "a value that is" if len(self.rows) == 1 else "values that are"
        column, source = words.either("label", "column"), words.either("training", "before")
        sentence = f"The {column} {self.column} has {values} not known from {source}: {named}."
        figures = words.either("Precision and recall", "The counts")
        return f"{sentence} {figures} leave such {words.rows} out until you decide." if self.is_open else sentence

    def _meaning(self, value: str, words: Words) -> str:
        if not self.is_decided:
            return ""
        return f", counted as {words.either('anomalous', words.anomalous) if value in self.anomalies else words.normal}"

    @property
    def with_flags(self) -> str:
        """Returns the message, with the command-line flags to use if the user has not decided yet."""
        if not self.is_open:
            return self.in_words
        flags = " ".join(f"--anomaly {shlex.quote(value)}" for value in [*self.anomalies, next(iter(self.rows))])
        return (
            f"{self.in_words} Name every value that marks an anomaly, as in {flags}. "
            "“adlab score” then counts all other values as normal."
        )
