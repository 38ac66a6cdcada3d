"""A detector's view of a failure case: its rows, its boundary, and how anomalous each place is."""

from typing import Any

import numpy as np

from adlab.core.scale import flagged
from adlab.evaluation.metrics import OUTCOMES
from adlab.live.plane import plane, short
from adlab.teaching.gallery import Corners, Outcome, Surface, corners_of


def _judged_rows(outcome: Outcome) -> dict[str, list[list[float | None]]]:
    """Returns the coordinates of exactly those rows that the verdict counts, grouped by outcome."""
    places, labels = outcome.data.features.to_numpy()[outcome.rows, :2], outcome.data.labels[outcome.rows]
    flags = flagged(outcome.fit.scores[outcome.rows], outcome.line)
    return {
        name: [short(place) for place in places[(labels == label) & (flags == is_flagged)]]
        for (label, is_flagged), name in OUTCOMES.items()
    }


def frame(corners: Corners) -> dict[str, Any]:
    across, up = (
        {"title": name, "low": low, "high": high, "hasTicks": True}
        for name, low, high in zip("xy", *corners, strict=True)
    )
    return plane(across, up, True)


def grid_of(found: Surface) -> dict[str, Any]:
    return {"x": found.x.tolist(), "y": found.y.tolist(), "scores": [short(row, 3) for row in found.past_line]}


def surface(outcome: Outcome) -> dict[str, Any]:
    picture = frame(outcome.corners or corners_of(outcome.data))
    picture |= {"rows": _judged_rows(outcome), "grid": None, "shades": None}
    if found := outcome.surface:
        picture |= {"grid": grid_of(found), "shades": np.round(100 * found.outranked).astype(int).tolist()}
    return picture
