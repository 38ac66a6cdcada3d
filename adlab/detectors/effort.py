"""Rough seconds on one core to fit a detector and score every row. They decide which work must queue."""

import math
from typing import Any

from adlab.detectors.base import QUADRATIC_ROW_LIMIT


def covariance(rows: int, columns: int, /, **settings: Any) -> float:
    return 3e-8 * rows * columns + 3e-10 * (rows + columns) * columns**2


def sorting(rows: int, columns: int, /, **settings: Any) -> float:
    return 3e-7 * rows * columns


def forest(rows: int, columns: int, trees: int, sample: int) -> float:
    return trees * (1e-3 + 6e-9 * rows * math.log2(sample))


def extended_forest(rows: int, columns: int, trees: int, sample: int, extension: float) -> float:
    return trees * (1e-3 + (1e-8 + 2e-9 * columns) * (rows + 10 * sample) * math.log2(sample))


def all_pairs(rows: int, columns: int, /, **settings: Any) -> float:
    return rows * min(rows, QUADRATIC_ROW_LIMIT) * (5e-9 + 2e-10 * columns)


def reference_sample(scored: int, columns: int, /, share: float, rows: int) -> float:
    return scored * min(scored, rows) * (6e-9 + 6e-11 * columns)


def mixture(rows: int, columns: int, components: int) -> float:
    return 20 * components * covariance(rows, columns)


def network(rows: int, columns: int, /, **settings: Any) -> float:
    """The effort of a neural detector. Networks train one at a time, so even the smallest counts as slow."""
    return 10 + 1e-4 * rows
