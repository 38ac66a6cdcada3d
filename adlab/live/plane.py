"""Two axes as the browser draws them, and a grid of scores across them."""

from typing import Any

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.experiment.fit import Fit

GRID = 56
MARGIN = 0.06
MOST_STRETCH = 3  # two features whose ranges are within this factor are drawn to one scale


def short(values: Floats, digits: int = 5) -> list[float | None]:
    return [float(f"{value:.{digits}g}") if np.isfinite(value) else None for value in values.tolist()]


def has_two_features(fit: Fit) -> bool:
    return len(fit.preparation.columns) == 2 and not fit.preparation.is_category.any()


def axis(title: str, values: Floats, has_ticks: bool = True) -> dict[str, Any]:
    margin = MARGIN * np.ptp(values) or MARGIN * abs(values[0]) or 1
    return {"title": title, "low": values.min() - margin, "high": values.max() + margin, "hasTicks": has_ticks}


def plane(across: dict[str, Any], up: dict[str, Any], may_be_equal: bool) -> dict[str, Any]:
    stretch = (across["high"] - across["low"]) / (up["high"] - up["low"])
    return {"axes": [across, up], "isEqual": bool(may_be_equal and 1 / MOST_STRETCH < stretch < MOST_STRETCH)}


def grid(fit: Fit, axes: list[dict[str, Any]], is_swapped: bool = False) -> dict[str, Any]:
    """Scores a grid of points, for data with two features. With `is_swapped`, the second feature is on the x axis."""
    x, y = (np.linspace(each["low"], each["high"], GRID) for each in axes)
    places = np.dstack(np.meshgrid(x, y)).reshape(-1, 2)
    places = places[:, ::-1] if is_swapped else places
    try:
        scores = fit.score(places)
    except AdlabError:  # a logarithm refuses values below the table's own, so there the margin repeats the edge
        scores = fit.score(np.maximum(places, np.nanmin(fit.prepared.coded, axis=0)))
    return {"x": x.tolist(), "y": y.tolist(), "scores": scores.reshape(GRID, GRID).tolist()}
