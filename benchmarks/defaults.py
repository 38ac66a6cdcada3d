"""What someone gets who touches nothing, against PyOD's automatic choice and Isolation Forest."""

from functools import cache

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, Floats, Ints, sample_rows
from adlab.datasets import Dataset
from benchmarks.harness import SHARED

MOST_ROWS, FEWEST_ANOMALIES = 3000, 60


def as_dataset(title: str, X: Floats, labels: Ints) -> Dataset:
    features = pd.DataFrame(X, dtype=float).add_prefix("x")
    return Dataset(title, features, features, labels.astype(np.int8))


@cache
def shared_sets() -> dict[str, Dataset]:
    """By name. Each is capped at 3,000 rows that keep its share of anomalies, but at least 60 or all of them."""
    sets = {}
    for path in sorted((SHARED / "adbench").glob("*.npz")):
        with np.load(path) as arrays:
            X, labels = arrays["X"], arrays["y"].ravel()
        wanted = max(round(MOST_ROWS * labels.mean()), FEWEST_ANOMALIES) if len(X) > MOST_ROWS else len(X)
        odd = sample_rows(np.flatnonzero(labels == ANOMALY), wanted)
        rows = np.sort(np.append(odd, sample_rows(np.flatnonzero(labels != ANOMALY), MOST_ROWS - len(odd))))
        name = path.stem.partition("_")[2]
        sets[name] = as_dataset(name, X[rows], labels[rows])
    return sets
