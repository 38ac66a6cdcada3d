"""Each original column's part in a row's score, asked of the fitted detector itself."""

import numpy as np

from adlab.core import progress
from adlab.core.arrays import Floats
from adlab.experiment.fit import Fit
from adlab.explanation.normal_rows import NormalRows

BASELINES = 4
CANDIDATES = 24  # of a wide table's columns, those in which the row differs most
ROWS_AT_ONCE = 100


def is_exact(fit: Fit) -> bool:
    if not fit.entry.takes_steps:
        return False
    has_parts = fit.trained.detector.contributions(fit.preparation.prepared_train[:1]) is not None
    return has_parts and not fit.preparation.mixes_columns


def contributions(fit: Fit, usual: NormalRows, coded: Floats) -> Floats:
    if not len(coded):
        return coded
    if is_exact(fit):
        parts = np.zeros(coded.shape)
        np.add.at(parts.T, fit.preparation.origins, _exact(fit, coded).T)
        return parts
    batches = np.array_split(coded, -(-len(coded) // ROWS_AT_ONCE))
    return np.vstack(progress.each(lambda rows: _by_swapping(fit, usual, rows), batches))


def _exact(fit: Fit, coded: Floats) -> Floats:
    return np.asarray(fit.trained.detector.contributions(fit.preparation.transform(coded)))


def _by_swapping(fit: Fit, usual: NormalRows, rows: Floats) -> Floats:
    """Swaps one value at a time between the row and a normal row near it, and rescores both.

    The drop in the one and the rise in the other are averaged. Either alone misses causes that overlap.
    """
    fill = fit.preparation.fill
    normals = usual.coded[usual.nearest(fill(rows), BASELINES, ordinary=True)]
    baselines, width = normals.shape[1:]
    odd, normal = rows.repeat(baselines, axis=0), normals.reshape(-1, width)
    columns = np.argsort(-usual.differences(fill(odd), fill(normal)), axis=1)[:, :CANDIDATES]
    swapped = columns[:, :, None] == np.arange(width)

    def change(start: Floats, source: Floats) -> Floats:
        mixed = np.where(swapped, source[:, None], start[:, None]).reshape(-1, width)
        return fit.score(mixed).reshape(columns.shape) - fit.score(start)[:, None]

    parts = np.zeros(odd.shape)
    np.put_along_axis(parts, columns, (change(normal, odd) - change(odd, normal)) / 2, axis=1)
    return parts.reshape(-1, baselines, width).mean(axis=1)
