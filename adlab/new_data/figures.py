"""What was measured on the old data, for comparison with new rows."""

from typing import Self

import numpy as np
from pydantic import Field

from adlab.core.arrays import ANOMALY, NORMAL
from adlab.core.frozen import Frozen
from adlab.datasets import Dataset
from adlab.experiment.result import Result
from adlab.reading import labels
from adlab.reading.choices import find_column


class Figures(Frozen):
    """What the old data says to expect. `part` names the rows on which precision and recall were measured."""

    part: str = Field(max_length=20)
    precision: float | None = Field(ge=0, le=1)
    recall: float | None = Field(ge=0, le=1)
    flag_rate: float = Field(ge=0, le=1)
    held_back: float = Field(default=0, ge=0, le=1, description="The share of anomalies kept out of training.")
    label: str | None = Field(default=None, description="The column that the labels came from.")
    anomalies: tuple[str, ...] = Field(default=(), description="Its values that marked an anomaly.")
    normals: tuple[str, ...] | None = Field(default=None, description="Its other values. Version 1 records none.")

    @classmethod
    def of(cls, result: Result) -> Self:
        split, classes = result.fit.split, result.data.labels
        part = result.fit.parts["test"]
        counts = result.evaluate(part.rows)
        label, anomalies, normals = label_of(result.data.uninformed)
        return cls(
            part=part.name or "training",
            precision=counts.precision,
            recall=counts.recall,
            flag_rate=_flag_rate(result),
            held_back=max(0, np.mean(classes == ANOMALY) - np.mean(classes[split.train] == ANOMALY)),
            label=label,
            anomalies=anomalies,
            normals=normals,
        )


def _flag_rate(result: Result) -> float:
    """Estimates the share of new rows that will be flagged.

    Each class's rate among the held-out rows is weighted by its share of all rows. A plain mean would be wrong, because
    a split that trains on normal rows alone leaves too many anomalies in the held-out rows.
    """
    classes, expected = result.data.labels, 0.0
    is_held_out = np.ones(len(classes), bool)
    is_held_out[result.fit.split.train] = False
    for label in np.unique(classes[result.data.kept]):
        members = (classes == label) & result.data.kept
        judged = members & is_held_out if np.any(members & is_held_out) else members
        expected += members.sum() * result.flagged[judged].mean()
    return float(expected / result.data.kept.sum())


def label_of(data: Dataset) -> tuple[str | None, tuple[str, ...], tuple[str, ...]]:
    """The column that gives the dataset's labels, its values that mark an anomaly, and its other values."""
    roles = (data.source.guesses.roles or {}) | data.source.reading.roles if data.source else {}
    named = [find_column(name, data.table) for name, role in roles.items() if role == "label"]
    others = [name for name in data.table if name not in data.features]
    candidates = named or [name for name in reversed(others) if data.table[name].nunique() <= 2 * labels.MAX_CLASSES]
    for name in filter(None, candidates) if data.labelled else ():
        classes = labels.classes_of(data.table[name])
        anomalies, normals = (tuple(classes[data.labels == kind].dropna().unique()) for kind in (ANOMALY, NORMAL))
        blanks = data.table[name].isna() if data.source and data.source.reading.blank_is_normal else None
        if np.array_equal(labels.as_labels(classes, anomalies, blanks), data.labels):
            return str(name), anomalies, normals
    return None, (), ()
