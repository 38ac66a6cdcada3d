"""A table as the browser needs it to apply a rule: small whole numbers, with rows that are alike sent only once."""

import base64
import math
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, Ints

EVERY_VALUE_UP_TO = 12_000
MOST_ROWS = 250_000  # distinct rows. With more, the browser gets a sample
MOST_CELLS = 2_000_000
SMALL_GROUP = 5000  # rows. A sample keeps all of such a group, so that rare anomalies stay exact


def edges_for(values: Floats, needed: list[float]) -> tuple[Floats, bool]:
    """Returns the edges, which are the numbers that `codes_of` compares each value with.

    It also returns whether every distinct value is an edge. If so, the codes are exact for any limit.
    """
    distinct = np.unique(values[np.isfinite(values)])
    has_every_value = len(distinct) <= EVERY_VALUE_UP_TO
    return np.union1d(distinct if has_every_value else [], needed), has_every_value


def codes_of(values: Floats, edges: Floats) -> Ints:
    """Replaces each value with a small whole number that says where it lies among the edges.

    0 is missing, 1 is below the first edge, 2 is on it, 3 is between the first two, and so on.
    """
    places = np.searchsorted(edges, values, "left") + np.searchsorted(edges, values, "right")
    return np.where(np.isnan(values), 0, 1 + places)


def kinds_of(columns: list[Any]) -> tuple[Ints, Ints]:
    """Groups the rows that agree in every column into kinds. Returns each row's kind, and each kind's first row."""
    kinds = np.zeros(len(columns[0]), int)
    for column in columns:
        column = column.astype(int) - column.min()
        kinds = pd.factorize(kinds * (column.max() + 1) + column)[0]
    return kinds, np.unique(kinds, return_index=True)[1]


def rows_to_send(groups: Ints, columns: list[Ints]) -> tuple[Ints, Any, bool]:
    """Chooses one row of each kind to send to the browser, or a sample of those if they are too many.

    It returns the rows, how many rows each stands for, and whether they are only a sample.
    """
    kinds, rows = kinds_of([groups, *columns])
    weights = np.bincount(kinds)
    most = min(MOST_ROWS, MOST_CELLS // (len(columns) + 1))
    if len(rows) <= most:
        return rows, weights, False
    rng, sent, scaled = np.random.default_rng(0), [], []
    for group in np.unique(groups):
        members = np.flatnonzero(groups[rows] == group)
        size = len(members) if len(members) <= SMALL_GROUP else math.ceil(len(members) * most / len(rows))
        chosen = rng.choice(members, size, replace=False)
        sent.append(rows[chosen])
        scaled.append(weights[chosen] * (weights[members].sum() / weights[chosen].sum()))
    return np.concatenate(sent), np.concatenate(scaled), True


def packed(numbers: Any) -> dict[str, str]:
    """Encodes numbers as base64. Whole numbers get the smallest type that holds them, and the others float32."""
    kind = np.dtype(np.float32) if numbers.dtype.kind == "f" else np.min_scalar_type(numbers.max())
    return {"type": kind.name, "bytes": base64.b64encode(numbers.astype(kind.newbyteorder("<")).tobytes()).decode()}
