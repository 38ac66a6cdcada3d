"""Label values of a new file that the training file did not have, and what they count as."""

import shlex
from dataclasses import dataclass
from typing import Self

import numpy as np

from adlab.core.arrays import UNKNOWN, Ints
from adlab.core.wording import count, listing
from adlab.reading.labels import choose_anomalies
from adlab.reading.table import Table


@dataclass(frozen=True)
class UnseenLabels:
    """`rows` counts the rows of each unseen value. `anomalies` holds the values that count as anomalies now."""

    column: str
    rows: dict[str, int]
    anomalies: tuple[str, ...]
    is_decided: bool

    @classmethod
    def of(cls, table: Table, anomalies: tuple[str, ...], normals: tuple[str, ...] | None, is_decided: bool) -> Self:
        """`anomalies` and `normals` are the training file's values."""
        others = table.class_counts.drop(list(anomalies), errors="ignore")
        if normals is None:  # an older model file does not record them, so only the plainly normal value is trusted
            normals = tuple(others.index.difference(choose_anomalies(str(table.label), others, None)))
        return cls(str(table.label), others.drop(list(normals), errors="ignore").to_dict(), table.anomalies, is_decided)

    @property
    def is_open(self) -> bool:
        return bool(self.rows) and not self.is_decided

    def labels(self, table: Table) -> Ints:
        """A row whose value awaits the user's decision has no label."""
        return np.where(table.classes.isin(list(self.rows)) & self.is_open, UNKNOWN, table.labels)

    @property
    def in_words(self) -> str:
        if not self.rows:
            return ""
        named = listing(f"“{value}” ({count(rows, 'row')}{self._meaning(value)})" for value, rows in self.rows.items())
        values = "a value that is" if len(self.rows) == 1 else "values that are"
        sentence = f"The label {self.column} has {values} not known from training: {named}."
        return f"{sentence} Precision and recall leave such rows out until you decide." if self.is_open else sentence

    def _meaning(self, value: str) -> str:
        if not self.is_decided:
            return ""
        return ", counted as anomalous" if value in self.anomalies else ", counted as normal"

    @property
    def with_flags(self) -> str:
        """For the command line."""
        if not self.is_open:
            return self.in_words
        flags = " ".join(f"--anomaly {shlex.quote(value)}" for value in [*self.anomalies, next(iter(self.rows))])
        return (
            f"{self.in_words} Name every value that marks an anomaly, as in {flags}. "
            "“adlab score” then counts all other values as normal."
        )
