"""The one definition of a part's rows. Every figure, choice and sentence takes its rows from here."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from adlab.core.arrays import UNKNOWN, Ints
from adlab.core.wording import count
from adlab.experiment.splits import Split

PartName = Literal["validation", "test"]


@dataclass(frozen=True)
class Part:
    """The training, validation or test rows.

    `name` is "training", "validation" or "test". It is empty for training rows that are the whole table.
    """

    name: str
    rows: Ints
    has_labels: bool

    @property
    def noun(self) -> str:
        return f"{self.name} row".strip()

    @property
    def size(self) -> str:
        return count(len(self.rows), self.noun)


class Parts:
    """The three parts of a split. A held-out part counts its labelled rows, or all of its rows if none has a label."""

    def __init__(self, split: Split, labels: Ints) -> None:
        is_whole = len(split.train) == len(labels)
        self.training = Part("" if is_whole else "training", split.train, bool(np.any(labels[split.train] != UNKNOWN)))
        self.validation = _held_out("validation", split.validation, labels)
        self.test = _held_out("test", split.test, labels)

    def __getitem__(self, wanted: PartName) -> Part:
        """The rows to choose on, or to report on. Where a split has no such rows, the part before stands in."""
        if wanted == "test" and self.test.has_labels:
            return self.test
        return self.validation if len(self.validation.rows) else self.training


def _held_out(name: str, rows: Ints, labels: Ints) -> Part:
    labelled = rows[labels[rows] != UNKNOWN]
    return Part(name, labelled if len(labelled) else rows, bool(len(labelled)))
