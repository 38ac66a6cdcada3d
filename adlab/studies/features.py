"""Each feature's histogram by class, before or after preprocessing."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Floats, Ints, sample_rows, two_values
from adlab.experiment.fit import Prepared
from adlab.preprocessing import Preparation

BINS = 28
MOST_CELLS = 2_000_000
MOST_CATEGORIES = 12
FEWEST_FOR_A_SHAPE = 5  # a smaller class has no overlap to speak of, and does not set the chart's height


@dataclass(frozen=True, eq=False)
class Profile:
    """One column's histogram, by class.

    `shares` holds each class's share in each bar. For a category, `names` labels the bars.
    """

    name: str
    centres: Floats
    width: float
    shares: dict[int, Floats]
    tallest: float
    overlap: float | None = None
    bell: tuple[float, float] | None = None  # the training rows' mean and variance
    names: tuple[str, ...] = ()
    is_yes_no: bool = False  # then no bell curve describes it


def _shares(values: Floats, labels: Ints, edges: Floats) -> dict[int, Floats]:
    """Each class's share in each bar. Values beyond the edges count in the end bars."""
    bars = np.searchsorted(edges[1:-1], values, side="right")
    present = [label for label in (UNKNOWN, NORMAL, ANOMALY) if np.any(labels == label)]
    return {
        label: np.bincount(bars[labels == label], minlength=len(edges) - 1) / np.sum(labels == label)
        for label in present
    }


def _edges(values: Floats) -> Floats:
    low, high = np.quantile(values, [0.005, 0.995], method="nearest") if len(values) else (0, 0)
    if not np.any(values % 1) and abs(low) < 1e12:
        step = 1 + (high - low) // 35  # whole, so that every bar covers as many values
        return np.arange(low - 0.5, high + step, step)
    return np.linspace(low, high if high > low else low + (abs(low) or 1), BINS + 1)


def _overlap(values: Floats, labels: Ints) -> float | None:
    """The share that the two classes have in common, over deciles, so that a long tail does not blur it."""
    if min(np.sum(labels == ANOMALY), np.sum(labels == NORMAL)) < FEWEST_FOR_A_SHAPE:
        return None
    cuts = np.unique([np.quantile(values[labels == label], np.linspace(0, 1, 11)) for label in (NORMAL, ANOMALY)])
    shares = _shares(values, labels, np.array([-np.inf, *cuts, np.inf]))
    return float(np.minimum(shares[NORMAL], shares[ANOMALY]).sum())


def profile(
    name: str, values: Floats, labels: Ints, train: Floats | None = None, names: tuple[str, ...] = ()
) -> Profile:
    known = ~np.isnan(values)
    values, labels = values[known], labels[known]
    if len(names) > MOST_CATEGORIES:
        names = (*names[: MOST_CATEGORIES - 1], "others")
    edges = np.arange(-0.5, len(names), dtype=np.float64) if names else _edges(values)
    train = None if train is None or names else train[~np.isnan(train)]
    bell = (float(train.mean()), float(train.var())) if train is not None and len(train) else None
    centres = (edges[1:] + edges[:-1]) / 2
    shares = _shares(values, labels, edges)
    tallest = max((shares[label].max() for label in shares if np.sum(labels == label) >= FEWEST_FOR_A_SHAPE), default=1)
    is_yes_no = len(two_values(values)) > 0
    return Profile(
        name, centres, edges[1] - edges[0], shares, tallest, _overlap(values, labels), bell, names, is_yes_no
    )


def own_columns(prepared: Prepared, rows: Ints) -> tuple[Preparation, Floats]:
    """These rows in the table's own columns, before any step has set them in their group or their time."""
    if not prepared.context.derived.made:
        return prepared.preparation, prepared.coded[rows]
    features = prepared.data.features
    preparation = Preparation(features.iloc[prepared.split.train], [])
    return preparation, preparation.code(features.iloc[rows])


def column_profiles(prepared: Prepared, after_steps: bool) -> list[Profile]:
    """The histogram of each column, in the columns' order. The test rows are left out."""
    preparation, data = prepared.preparation, prepared.data
    seen = np.setdiff1d(np.flatnonzero(data.kept), prepared.split.test, assume_unique=True)
    rows = sample_rows(seen, min(50_000, MOST_CELLS // len(preparation.columns)))
    labels = data.labels[rows]
    if after_steps:
        values = prepared.coded[rows]
        columns = zip(preparation.names, preparation.transform(values).T, preparation.prepared_train.T, strict=True)
        return [profile(name, column, labels, train) for name, column, train in columns]
    preparation, values = own_columns(prepared, rows)
    values = np.where(preparation.is_category & (values < 0), np.nan, values)
    return [
        profile(name, column, labels, train, tuple(preparation.categories.get(name, ())))
        for name, column, train in zip(preparation.columns, values.T, preparation.train.T, strict=True)
    ]


def ranked_profiles(prepared: Prepared, after_steps: bool) -> list[Profile]:
    """The columns' histograms. The feature that separates the classes best comes first."""
    profiles = column_profiles(prepared, after_steps)
    return sorted(profiles, key=lambda profile: 1 if profile.overlap is None else profile.overlap)


def without_test_labels(prepared: Prepared) -> Ints:
    labels = prepared.data.labels.copy()
    labels[prepared.split.test] = UNKNOWN
    return labels
