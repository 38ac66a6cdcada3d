"""Names for the arrays that pass between layers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]

ANOMALY, NORMAL, UNKNOWN = 1, 0, -1
TRAIN, VALIDATION, TEST = 0, 1, 2


def sample_rows(rows: Ints, limit: int, seed: int = 0) -> Ints:
    """At most `limit` of the rows, drawn with the seed and kept in order."""
    if len(rows) <= limit:
        return rows
    return rows[np.sort(np.random.default_rng(seed).choice(len(rows), limit, replace=False))]


def two_values(column: Floats) -> Floats:
    """The two values of a 0/1 column, however it was scaled. Empty for any other column."""
    ends = np.unique([column.min(), column.max()]) if len(column) else column
    return ends if len(ends) == 2 and np.isin(column, ends).all() else ends[:0]
