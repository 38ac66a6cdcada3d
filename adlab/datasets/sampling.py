"""A smaller table that can stand in for a large one."""

import numpy as np

from adlab.core.arrays import ANOMALY, sample_rows
from adlab.datasets.dataset import Dataset

ANOMALIES_KEPT = 100


def capped(data: Dataset, max_rows: int) -> Dataset:
    """A fixed sample with the same share of anomalies, but at least 100 of them, or all that there are."""
    if len(data) <= max_rows:
        return data
    wanted = max(round(max_rows * data.anomalies / len(data)), min(ANOMALIES_KEPT, max_rows // 10))
    odd = sample_rows(np.flatnonzero(data.labels == ANOMALY), wanted)
    return data.take(np.sort(np.append(odd, sample_rows(np.flatnonzero(data.labels != ANOMALY), max_rows - len(odd)))))
