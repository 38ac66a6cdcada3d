"""A smaller table that can stand in for a large one."""

import numpy as np

from adlab.core.arrays import ANOMALY, sample_rows
from adlab.datasets.dataset import Dataset

ANOMALIES_KEPT = 100


def anomalies_kept(anomalies: int, rows: int, sampled: int) -> int:
    """How many anomalies a sample keeps: the same share, but at least 100 or a tenth of the sample."""
    return max(round(sampled * anomalies / max(rows, 1)), min(ANOMALIES_KEPT, sampled // 10))


def capped(data: Dataset, max_rows: int) -> Dataset:
    """A fixed sample with the same share of anomalies, but at least 100 of them, or all that there are."""
    if len(data) <= max_rows:
        return data
    odd = sample_rows(np.flatnonzero(data.labels == ANOMALY), anomalies_kept(data.anomalies, len(data), max_rows))
    return data.take(np.sort(np.append(odd, sample_rows(np.flatnonzero(data.labels != ANOMALY), max_rows - len(odd)))))
