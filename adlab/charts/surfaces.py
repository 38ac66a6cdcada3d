"""A detector's view of the plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from adlab.charts.style import TEAL, THRESHOLD, class_marker, figure
from adlab.core.arrays import ANOMALY
from adlab.core.scale import flagged
from adlab.evaluation.metrics import OUTCOMES
from adlab.teaching.gallery import Outcome, Point

CLICK_GRID = 41


def _shading(outcome: Outcome) -> list[Any]:
    if (found := outcome.surface) is None:
        return []
    x, y = outcome.axes
    quiet = {"hoverinfo": "skip", "showscale": False}
    shades = {"colorscale": [[0, "rgba(138,143,152,0)"], [1, "rgba(138,143,152,0.35)"]], "zmin": 0, "zmax": 1}
    boundary = {
        "contours": {"start": 1e-9, "end": 1e-9, "size": 1, "coloring": "none"},
        "line": {"color": THRESHOLD, "width": 2.5},
    }
    return [
        go.Heatmap(x=x, y=y, z=found.outranked.astype(np.float32), zsmooth="best", **shades, **quiet),
        go.Contour(x=found.x, y=found.y, z=found.past_line.astype(np.float32), **boundary, **quiet),
    ]


def _judged_rows(outcome: Outcome) -> list[go.Scatter]:
    """Exactly the rows that the verdict counts. A flagged one is filled, and a passed one is hollow."""
    rows, traces = outcome.rows, []
    plane, flags = outcome.data.features.to_numpy(np.float32)[rows], flagged(outcome.fit.scores[rows], outcome.line)
    for (label, is_flagged), name in sorted(OUTCOMES.items()):
        x, y = plane[(outcome.data.labels[rows] == label) & (flags == is_flagged), :2].T
        marker = class_marker(label, 6 if is_flagged or label == ANOMALY else 4)
        marker["symbol"] += "" if is_flagged else "-open"
        traces.append(go.Scatter(x=x, y=y, name=name, mode="markers", marker=marker))
    return traces


def surface(outcome: Outcome, probe: Point | None = None, added: Sequence[Point] = ()) -> go.Figure:
    """Shaded by how anomalous a place is. An invisible grid of points takes the clicks."""
    (x, y), points = outcome.axes, _judged_rows(outcome)
    for symbol, placed in (("square", added), ("x", [probe] if probe else [])):
        if placed:
            marker = {
                "symbol": symbol,
                "size": 13 if symbol == "x" else 8,
                "color": TEAL,
                "line": {"width": 1, "color": "white"},
            }
            points.append(
                go.Scatter(x=[at[0] for at in placed], y=[at[1] for at in placed], mode="markers", marker=marker)
            )
    for trace in points:
        trace.update(hoverinfo="skip", hovertext=None, customdata=None, unselected_marker_opacity=0.8)
    across, up = np.meshgrid(*(np.linspace(axis[0], axis[-1], CLICK_GRID, dtype=np.float32) for axis in (x, y)))
    undrawn = {"color": "rgba(0,0,0,0)", "size": 12, "maxdisplayed": 1}
    targets = go.Scatter(x=across.ravel(), y=up.ravel(), mode="markers", marker=undrawn, hoverinfo="none")
    fixed = {"fixedrange": True, "showgrid": False, "zeroline": False, "nticks": 5, "automargin": False}
    axes: dict[str, Any] = {"xaxis": fixed | {"range": x[[0, -1]]}, "yaxis": fixed | {"range": y[[0, -1]]}}
    if 1 / 3 < np.ptp(x) / np.ptp(y) < 3:
        axes = {
            "xaxis": axes["xaxis"] | {"constrain": "domain"},
            "yaxis": axes["yaxis"] | {"constrain": "domain", "scaleanchor": "x"},
        }
    # Streamlit would set these modes itself, and draw the chart once more.
    modes = {"clickmode": "event+select", "hovermode": "closest", "dragmode": "pan"}
    margin = {"t": 0, "l": 34, "r": 0, "b": 28, "pad": 2}
    return figure([*_shading(outcome), *points, targets], 250, showlegend=False, margin=margin, **modes, **axes)
