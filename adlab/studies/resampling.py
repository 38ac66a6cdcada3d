"""Repeats and samples of an experiment's rows. The user's test rows stay test rows in all of them."""

from dataclasses import replace

import numpy as np

from adlab.choosing.given_scores import NO_TRAINING
from adlab.core.arrays import ANOMALY, TEST, Ints, sample_rows
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.datasets.sampling import anomalies_kept
from adlab.experiment.fit import split_rows
from adlab.experiment.splits import SPLITS
from adlab.experiment.value import Choice, Experiment

UNUSED = TEST + 1


def _parts(way: Choice, data: Dataset, seed: int) -> Ints:
    parts = np.full(len(data), UNUSED, np.int8)
    for part, rows in enumerate(split_rows(way, data, seed).named.values()):
        parts[rows] = part
    return parts


def shuffles(experiment: Experiment) -> bool:
    return SPLITS[experiment.split.key].shuffles


def with_its_split(way: Choice, data: Dataset, seed: int, most_rows: int | None = None) -> Dataset:
    """The data, with each row's part written in. A larger table is sampled, and its test rows apart from the others."""
    parts = _parts(way, data, seed)
    if way.key == NO_TRAINING:
        raise AdlabError("The scores come with the table and nothing is trained, so there are no runs to repeat.")
    whole = replace(data, parts=parts)
    if most_rows is None or len(data) <= most_rows:
        return whole
    kept, usable = [], int(data.kept.sum())
    if usable <= most_rows:
        return whole.take(np.flatnonzero(data.kept))
    for rows in (np.flatnonzero(data.kept & (parts != TEST)), np.flatnonzero(parts == TEST)):
        size, is_anomaly = round(most_rows * len(rows) / usable), data.labels[rows] == ANOMALY
        anomalies = sample_rows(rows[is_anomaly], anomalies_kept(int(is_anomaly.sum()), len(rows), size))
        kept += [anomalies, sample_rows(rows[~is_anomaly], size - len(anomalies))]
    return whole.take(np.sort(np.concatenate(kept)))


def dealt_again(data: Dataset, seed: int) -> Dataset:
    """Rows of one class swap their parts at random, apart from the test rows. So every part keeps its size."""
    assert data.parts is not None
    rng, parts = np.random.default_rng(seed), data.parts.copy()
    for label in np.unique(data.labels[parts != TEST]):
        rows = np.flatnonzero((parts != TEST) & (data.labels == label) & data.kept)
        parts[rows] = rng.permutation(parts[rows])
    return replace(data, parts=parts)
