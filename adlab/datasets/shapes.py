"""Small generated worlds, each built to show one thing that a detector can or cannot see."""

import numpy as np
from numpy.random import Generator

from adlab.arrays import Floats
from adlab.catalogue import Param
from adlab.datasets.generated import Points, generated


def _ring(rng: Generator, radii: Floats) -> Floats:
    angles = rng.uniform(0, 2 * np.pi, len(radii))
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def blob(rng: Generator, rows: int, anomalies: int, distance: float) -> Points:
    return rng.normal(size=(rows, 2)), _ring(rng, rng.normal(distance, 0.5, anomalies))


def annulus(rng: Generator, rows: int, anomalies: int, thickness: float, offset: float) -> Points:
    inside = rng.normal(0, 0.25, (anomalies, 2))
    inside[:1] = 0
    return _ring(rng, 3 + rng.uniform(-thickness, thickness, rows) / 2), inside + np.array([offset, 0])


def correlated(rng: Generator, rows: int, anomalies: int, correlation: float) -> Points:
    normal = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], rows, method="cholesky")
    side = rng.choice([-1.0, 1.0], (anomalies, 1))
    return normal, side * rng.uniform(0.7, 1.2, (anomalies, 2)) * [1, -1]


SHAPES = [
    generated("blob", "Blob", "a point far from one round cloud", blob, Param("distance", "Distance", 4.0, 0.0, 10.0)),
    generated(
        "annulus",
        "Annulus",
        "a point in the hole of a ring",
        annulus,
        Param("thickness", "Ring thickness", 1.0, 0.1, 6.0),
        Param("offset", "Anomaly's distance from the centre", 0.0, 0.0, 6.0),
    ),
    generated(
        "correlated",
        "Correlated features",
        "a pair of ordinary values that do not belong together",
        correlated,
        Param("correlation", "Correlation", 0.95, 0.0, 0.99),
    ),
]
