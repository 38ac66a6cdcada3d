"""A detector's view of the plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from adlab.charts.basic import class_points
from adlab.charts.style import TEAL, THRESHOLD, figure
from adlab.core.arrays import sample_rows
from adlab.teaching.gallery import Outcome, Point

CLICK_GRID = 41


def surface(outcome: Outcome, probe: Point | None = None, added: Sequence[Point] = ()) -> go.Figure:
    """Shaded by how anomalous a place is. An invisible grid of points takes the clicks."""
    x, y, outranked, past_line = outcome.surface
    quiet = {"hoverinfo": "skip", "showscale": False}
    shades = [[0, "rgba(138,143,152,0)"], [1, "rgba(138,143,152,0.45)"]]
    boundary = {
        "contours": {"start": 1e-9, "end": 1e-9, "size": 1, "coloring": "none"},
        "line": {"color": THRESHOLD, "width": 2.5},
    }
    traces = [
        go.Heatmap(
            x=x, y=y, z=outranked.astype(np.float32), zmin=0, zmax=1, zsmooth="best", colorscale=shades, **quiet
        ),
        go.Contour(x=x, y=y, z=past_line.astype(np.float32), **boundary, **quiet),
    ]
    labels = outcome.data.labels
    rows = np.union1d(sample_rows(np.arange(len(labels)), 250), np.flatnonzero(labels != 0)[:60])
    plane = outcome.data.features.to_numpy()[rows]
    points = class_points(plane[:, 0], plane[:, 1], labels[rows], rows, size=4)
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
    # Streamlit would set these modes itself, and draw the chart once more.
    modes = {"clickmode": "event+select", "hovermode": "closest", "dragmode": "pan"}
    margin = {"t": 0, "l": 34, "r": 0, "b": 28, "pad": 2}
    return figure([*traces, *points, targets], 250, showlegend=False, margin=margin, **modes, **axes)
