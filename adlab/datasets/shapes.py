"""Small generated worlds, each built to show one thing that a detector can or cannot see."""

import numpy as np
from numpy.random import Generator

from adlab.core.arrays import Floats
from adlab.core.catalogue import Param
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


def gap(rng: Generator, rows: int, anomalies: int, distance: float) -> Points:
    return rng.normal(size=(rows, 2)) + rng.choice([-1, 1], (rows, 1)) * [distance / 2, 0], rng.normal(
        0, 0.4, (anomalies, 2)
    )


def local(rng: Generator, rows: int, anomalies: int, spread: float) -> Points:
    dense, sparse = rng.normal(0, 0.08, (rows // 2, 2)), rng.normal(0, spread, (rows - rows // 2, 2))
    return np.vstack([dense, sparse + 2 + 2 * spread]), _ring(rng, rng.normal(0.55, 0.03, anomalies))


def clump(rng: Generator, rows: int, anomalies: int, spread: float) -> Points:
    return rng.normal(size=(rows, 2)), rng.normal(4, spread, (anomalies, 2))


def contaminated(rng: Generator, rows: int, anomalies: int, wild: int) -> Points:
    def above_and_below(size: int, low: float, high: float) -> Floats:
        return np.column_stack([rng.normal(size=size), rng.choice([-1, 1], size) * rng.uniform(low, high, size)])

    return rng.normal(size=(rows, 2)), above_and_below(anomalies, 4, 6), above_and_below(wild, 15, 25)


def wild_feature(rng: Generator, rows: int, anomalies: int, features: int, distance: float) -> Points:
    odd = rng.normal(size=(anomalies, features))
    odd[:, 1] = rng.choice([-1, 1], anomalies) * rng.normal(distance, 0.3, anomalies)
    return rng.normal(size=(rows, features)), odd


def irrelevant(rng: Generator, rows: int, anomalies: int, features: int) -> Points:
    groups = blob(rng, rows, anomalies, distance=7)
    return tuple(np.hstack([group, rng.uniform(-1, 1, (len(group), features - 2))]) for group in groups)


def units(rng: Generator, rows: int, anomalies: int, factor: int) -> Points:
    return tuple(group * [factor, 1] for group in wild_feature(rng, rows, anomalies, features=2, distance=6))


def ghosts(rng: Generator, rows: int, anomalies: int, spread: float) -> Points:
    """Four clusters on a diagonal, and anomalies with the x of one and the y of the next."""
    centres, corners = 6 * rng.integers(4, size=(rows, 1)) * [1, 1], rng.choice([[6, 12], [12, 6]], anomalies)
    return rng.normal(centres, spread), rng.normal(corners, 0.3)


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
    generated(
        "gap", "Two clusters", "a point in the gap between them", gap, Param("distance", "Distance", 12.0, 2.0, 20.0)
    ),
    generated(
        "local",
        "Dense and sparse",
        "a point just outside the dense cluster",
        local,
        Param("spread", "Spread of the sparse cluster", 1.5, 0.1, 3.0),
    ),
    generated(
        "clump",
        "Clump of anomalies",
        "one of a tight, distant group",
        clump,
        Param("spread", "Spread of the clump", 0.1, 0.01, 2.0),
    ),
    generated(
        "contaminated",
        "Contaminated training rows",
        "a point moderately far above or below the cloud",
        contaminated,
        Param("wild", "Wild unlabelled rows", 15, 0, 60),
    ),
    generated(
        "wild-feature",
        "One wild feature",
        "a row that is ordinary except in y",
        wild_feature,
        Param("features", "Features", 10, 2, 40),
        Param("distance", "Distance in y", 8.0, 0.0, 30.0),
    ),
    generated(
        "irrelevant",
        "Irrelevant features",
        "a point far out in x and y; the other features are noise",
        irrelevant,
        Param("features", "Features", 60, 2, 200),
    ),
    generated(
        "units",
        "Mismatched units",
        "a point far out in y, the small unit",
        units,
        Param("factor", "Scale of x", 1000, 1, 2000),
    ),
    generated(
        "ghosts",
        "Ghost regions",
        "a point in an empty corner between clusters",
        ghosts,
        Param("spread", "Spread of the clusters", 1.2, 0.3, 3.0),
    ),
]
