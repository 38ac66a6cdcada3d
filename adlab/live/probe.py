"""The picture of data with two features, which shows how one point gets its score."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from adlab.core.arrays import Floats, sample_rows
from adlab.experiment.fit import Fit
from adlab.explanation.inside.forest import Cut
from adlab.live.plane import axis, grid, plane, short

MOST_POINTS = 700
Lines = list[list[list[float]]]


def backdrop(fit: Fit) -> dict[str, Any]:
    """Returns what stays the same while the point moves: the axes, some training rows and the grid of scores."""
    every = fit.preparation.fill(fit.prepared.coded)
    axes = [axis(name, values) for name, values in zip(fit.preparation.columns, every.T, strict=True)]
    x, y = every[sample_rows(fit.split.train, MOST_POINTS)].T
    return plane(axes[0], axes[1], True) | {"x": short(x, 8), "y": short(y, 8), "grid": grid(fit, axes)}


def spokes(point: Floats, neighbours: Floats) -> Lines:
    return [[point.tolist(), neighbour] for neighbour in neighbours.tolist()]


def cut_lines(cuts: Sequence[Cut], axes: list[dict[str, Any]]) -> Lines:
    """Returns a line for each cut of a tree. It crosses only the box that the earlier cuts left around the point."""
    box, lines = np.array([[each[end] for each in axes] for end in ("low", "high")]), []
    for cut in cuts:
        line = box.copy()
        line[:, cut.column] = cut.at
        lines.append(line.tolist())
        box[0 if cut.is_above else 1, cut.column] = cut.at
    return lines
