"""Recall for each named cause of an anomaly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, Flags, Ints
from adlab.datasets import Dataset
from adlab.reading.labels import classes_of

NO_CAUSE = "No named cause"
YES = ("1", "yes", "y", "true")
FEWEST_TO_COMPARE = 5  # "1 of 1" is no evidence that a cause is easy to catch
CLEAR_GAP = 0.2  # in recall, from which the sentence says "but only"


@dataclass(frozen=True)
class CaughtCause:
    name: str
    anomalies: int
    caught: int

    @property
    def recall(self) -> float:
        return self.caught / self.anomalies


def causes_of(data: Dataset) -> dict[str, Flags]:
    """Each cause's anomalous rows, the commonest cause first. A row may have several. Empty if no cause is named.

    The causes are the 0/1 columns that the user named, or else the label's values.
    """
    anomalous = data.labels == ANOMALY
    named = {name: rows & anomalous for name, rows in _named_rows(data, anomalous).items()}
    if not named:
        return {}
    commonest_first = dict(sorted(named.items(), key=lambda cause: -cause[1].sum()))
    without_cause = anomalous & ~np.logical_or.reduce(list(named.values()))
    return {name: rows for name, rows in (commonest_first | {NO_CAUSE: without_cause}).items() if rows.any()}


def _named_rows(data: Dataset, anomalous: Flags) -> dict[str, Flags]:
    if data.knowledge.causes:
        return {name: _says_yes(data.table[name]) for name in data.knowledge.causes}
    if data.causes is None:
        return {}
    codes, names = pd.factorize(data.causes.where(anomalous))
    return {str(name): codes == code for code, name in enumerate(names)}


def _says_yes(column: pd.Series) -> Flags:
    return classes_of(column).str.lower().isin(YES).to_numpy()


def caught_by_cause(data: Dataset, flagged: Flags, rows: Ints | Flags) -> list[CaughtCause]:
    """Counts the anomalies of each cause among `rows`, and how many are caught. `flagged` covers every row."""
    among_rows = {name: its_rows[rows] for name, its_rows in causes_of(data).items()}
    is_flagged = flagged[rows]
    return [
        CaughtCause(name, int(its_rows.sum()), int(is_flagged[its_rows].sum()))
        for name, its_rows in among_rows.items()
        if its_rows.any()
    ]


def in_words(causes: Sequence[CaughtCause]) -> str:
    """A sentence that compares the cause caught best with the one caught worst. `live/causes.js` says the same."""
    named = [cause for cause in causes if cause.name != NO_CAUSE]
    common = [cause for cause in named if cause.anomalies >= FEWEST_TO_COMPARE]
    ranked = sorted(common if len(common) > 1 else named, key=lambda cause: -cause.recall)
    if not ranked:
        return ""
    best, worst = ranked[0], ranked[-1]
    opening = f"{_cases(best)} {'is' if best.caught == 1 else 'are'} caught"
    if best is worst:
        return f"{opening}."
    contrast = "but only" if worst.caught else "but"
    return f"{opening}, {contrast if best.recall - worst.recall >= CLEAR_GAP else 'and'} {_cases(worst)}."


def _cases(cause: CaughtCause) -> str:
    return f"{cause.caught:,} of {cause.anomalies:,} “{cause.name}” {'case' if cause.anomalies == 1 else 'cases'}"
