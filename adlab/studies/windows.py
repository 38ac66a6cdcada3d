"""A sequence as a table of sliding windows."""

import math

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from adlab.core.arrays import ANOMALY, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.evaluation.objectives import stretches
from adlab.experiment.splits import in_order

TRAIN_SHARE, VALIDATION_SHARE = 0.33, 0.17
MOST_WINDOWS = 3000
MOST_SIGNALS = 30
PIECES = 4


def window_rows(data: Dataset, width: int) -> list[Ints]:
    """For each part of the in-order split, the rows of its windows. Cutting first keeps a window within one part."""
    split = in_order(data, np.random.default_rng(0), TRAIN_SHARE, VALIDATION_SHARE)
    if len(split.validation) < 2 * width:
        raise AdlabError(f"{len(data):,} rows are too few for windows of {width}. Choose a shorter window.")
    stride = max(width // 8, math.ceil(len(data) / MOST_WINDOWS))
    return [sliding_window_view(rows, width)[::stride] for rows in split.named.values()]


def _summaries(name: str, windows: Floats) -> dict[str, Floats]:
    pieces = np.array_split(windows, PIECES, axis=1)
    means = {f"{name}, quarter {number}": piece.mean(axis=1) for number, piece in enumerate(pieces, 1)}
    return means | {
        f"{name}, spread": windows.std(axis=1),
        f"{name}, largest jump": np.abs(np.diff(windows)).max(axis=1),
    }


def _severity(data: Dataset) -> Floats:
    """Where the data has none, the length of an event stands in."""
    if data.severity is not None:
        return data.severity
    severity = np.zeros(len(data))
    for start, end in stretches(data.labels[data.order] == ANOMALY):
        severity[data.order[start:end]] = end - start
    return severity


def windowed(data: Dataset, width: int) -> Dataset:
    """A window is anomalous if any of its rows is. Its time is the position of its last row."""
    signals = data.features.select_dtypes("number").iloc[:, :MOST_SIGNALS]
    if signals.columns.empty:
        raise AdlabError("A sequence needs a feature that holds numbers.")
    parts = window_rows(data, width)
    rows = np.vstack(parts)
    columns: dict[str, Floats] = {}
    for name, signal in signals.items():
        columns |= _summaries(str(name), signal.to_numpy()[rows])
    features = pd.DataFrame(columns)
    severity = _severity(data)[rows].max(axis=1)
    time = pd.Series(np.argsort(data.order)[rows[:, -1]], name="Position")
    labels = data.labels[rows]
    return Dataset(
        data.title,
        features.assign(Position=time, Severity=severity),
        features,
        np.where((labels == ANOMALY).any(axis=1), ANOMALY, labels.min(axis=1)).astype(np.int8),
        credit=data.credit,
        made_from=data.file_digest,
        time=time,
        severity=severity,
        parts=np.repeat(np.arange(3), list(map(len, parts))),
    )
