"""What a detector has to beat. Nothing here depends on the threshold, and nothing is chosen on test rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Flags, Floats, Ints
from adlab.core.wording import listing
from adlab.datasets import Dataset
from adlab.experiment.splits import Split
from adlab.reading import suspicions

ENOUGH_TO_CHOOSE = 20  # rows of each class
MOST_ROWS = 10_000  # of each class, to choose a column on
FOLDS = 5
USUAL_RANGE = (0.025, 0.975)  # quantiles of the normal rows

Side = Literal["high", "low", "both", "categories"]
SIDES: tuple[Side, ...] = ("high", "low", "both")  # of a column of numbers. Among equals, the first wins
TITLES = {"high": "high {} alone", "low": "low {} alone", "both": "{} outside a range alone", "categories": "{} alone"}


@dataclass(frozen=True)
class BestColumn:
    """A column used as a detector. `scores` are of every row, and `chosen_on` holds the rows whose labels were used.

    A score is the value on the side "high", its negative on "low", and its distance from `middle` on "both".
    """

    name: str
    side: Side
    middle: float | None
    scores: Floats
    chosen_on: Ints

    @property
    def title(self) -> str:
        return TITLES[self.side].format(self.name)


def has_both_classes(labels: Ints, least: int = 1) -> bool:
    return bool(min(np.sum(labels == ANOMALY), np.sum(labels == NORMAL)) >= least)


def _labelled_outside(data: Dataset, *parts: Ints) -> Ints:
    usable = (data.labels != UNKNOWN) & data.kept
    usable[np.concatenate(parts)] = False
    return np.flatnonzero(usable)


def best_column(data: Dataset, split: Split) -> BestColumn | None:
    """Finds the single column with the highest ROC-AUC, trying only the sides that may be harmful.

    The validation rows help to choose it only if the other labelled rows are too few.
    """
    rows = _labelled_outside(data, split.validation, split.test)
    if not has_both_classes(data.labels[rows], ENOUGH_TO_CHOOSE):
        rows = _labelled_outside(data, split.test)
    if not has_both_classes(data.labels[rows]):
        return None
    rows = np.random.default_rng(0).permutation(rows)
    rows = np.concatenate([rows[data.labels[rows] == label][:MOST_ROWS] for label in (NORMAL, ANOMALY)])
    sample, anomalous = data.features.iloc[rows], data.labels[rows] == ANOMALY

    def merit(name_and_side: tuple[str, Side]) -> float:
        name, side = name_and_side
        return _lead(_as_detector(sample[name], side, np.arange(len(rows)), anomalous).scores, anomalous)

    name, side = max(((name, side) for name in sample for side in _sides(name, data)), key=merit)
    return _as_detector(data.features[name], side, rows, anomalous)


def _sides(name: str, data: Dataset) -> tuple[Side, ...]:
    if harmful := data.knowledge.sides.get(name):
        return (harmful,)
    return SIDES if data.features[name].dtype.kind in "biuf" else ("categories",)


def _lead(scores: Floats, anomalous: Flags) -> float:
    """Returns the ROC-AUC minus one half."""
    ranks = scipy.stats.rankdata(scores)
    return float(ranks[anomalous].mean() - ranks[~anomalous].mean()) / len(ranks)


def _as_detector(column: pd.Series, side: Side, rows: Ints, anomalous: Flags) -> BestColumn:
    name = str(column.name)
    if side == "categories":
        return BestColumn(name, side, None, _anomaly_shares(column, rows, anomalous), rows)
    known = column.iloc[rows].dropna()
    values = column.fillna(known.median() if len(known) else 0).to_numpy(float)
    if side == "both":
        middle = float(np.quantile(values[rows[~anomalous]], USUAL_RANGE).mean())
        return BestColumn(name, side, middle, np.abs(values - middle), rows)
    return BestColumn(name, side, None, values if side == "high" else -values, rows)


def _anomaly_shares(column: pd.Series, rows: Ints, anomalous: Flags) -> Floats:
    """Scores each row by the share of anomalies in its category.

    A row's own label is left out, because a column of unique names would otherwise look perfect.
    """
    codes, categories = pd.factorize(column, use_na_sentinel=False)

    def shares(used: Flags) -> Floats:
        its_codes, size = codes[rows[used]], len(categories)
        found = np.bincount(its_codes, anomalous[used], size) + anomalous.mean()
        return found / (np.bincount(its_codes, minlength=size) + 1)

    scores, folds = shares(np.ones(len(rows), bool))[codes], np.arange(len(rows)) % FOLDS
    for fold in range(FOLDS):
        scores[rows[folds == fold]] = shares(folds != fold)[codes[rows[folds == fold]]]
    return scores


def leak_warning(data: Dataset, split: Split) -> str:
    rows = _labelled_outside(data, split.test)
    leaks = suspicions.leaks(data.features.iloc[rows], data.labels[rows])
    if not leaks:
        return ""
    return f"{listing(leaks)} may reveal the label. Ignore any column that is known only after the outcome."
