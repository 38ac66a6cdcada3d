"""The parts of one row's score, for each detector that has such parts."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from adlab.charts.style import COLOURS, FIXED_MARGIN, NEUTRAL, TEAL, THRESHOLD, class_marker, figure, plain
from adlab.core.arrays import NORMAL, Floats, two_values
from adlab.core.scale import DENSITY
from adlab.explanation.inside.bells import MOST_TERMS, Ellipse, GaussianTerms
from adlab.explanation.inside.forest import Depths
from adlab.explanation.inside.tails import Tails

_THIS_ROW = {"mode": "markers", "name": "This row", "marker": {"color": TEAL, "size": 14}, "cliponaxis": False}
_PANEL, _TITLE = 120, 26


def _panels(drawn: Sequence[tuple[str, list[go.Scatter]]], across: int) -> go.Figure:
    """Arranges small charts in rows, each under its title."""
    across = min(across, len(drawn))
    height = _PANEL * math.ceil(len(drawn) / across)
    layout: dict[str, Any] = {"annotations": []}
    for place, (title, traces) in enumerate(drawn):
        row, column = divmod(place, across)
        suffix = str(place + 1) if place else ""
        left, top = column / across, 1 - (row * _PANEL + _TITLE) / height
        layout[f"xaxis{suffix}"] = {"domain": [left, left + 0.9 / across], "anchor": f"y{suffix}", "zeroline": False}
        layout[f"yaxis{suffix}"] = {"domain": [top - (_PANEL - 2 * _TITLE) / height, top], "visible": False}
        at = {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append({"text": title, "showarrow": False} | at)
        for trace in traces:
            trace.update(xaxis=f"x{suffix}", yaxis=f"y{suffix}", hoverinfo="skip")
    every = [trace for _, traces in drawn for trace in traces]
    return figure(every, height + 20, margin=FIXED_MARGIN | {"t": 4, "b": 10}, showlegend=False, **layout)


def _bell(mean: float, deviation: float, value: float, only_at: Floats) -> go.Scatter:
    """Draws a column's bell curve. A column with only two values gets a stem at each, as nothing lies between them."""
    x = only_at if len(only_at) else np.union1d(np.linspace(mean - 4 * deviation, mean + 4 * deviation, 61), [value])
    y = np.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi))
    if not len(only_at):
        return go.Scatter(x=x, y=y, mode="lines", line={"color": COLOURS[NORMAL]}, fill="tozeroy")
    stems = {"x": [x[0], x[0], None, x[1], x[1]], "y": [0, y[0], None, 0, y[1]]}
    return go.Scatter(**stems, mode="lines+markers", line={"color": COLOURS[NORMAL], "width": 6})


def bells(parts: GaussianTerms, across: int) -> go.Figure:
    drawn = []
    for column in parts.order[:MOST_TERMS]:
        value = parts.row[column]
        curve = _bell(parts.means[column], parts.deviations[column], value, two_values(parts.train[:, column]))
        row = go.Scatter(x=[value], y=[np.exp(parts.log_densities[column])], **_THIS_ROW)
        density = DENSITY.text(-parts.log_densities[column], 3)
        drawn.append((f"<b>{plain(parts.names[column], 24)}</b>: density {density}", [curve, row]))
    return _panels(drawn, across)


def tails(parts: Tails, train: Floats, across: int) -> go.Figure:
    drawn = []
    for column in parts.order[:MOST_TERMS]:
        whole = go.Scatter(
            x=np.quantile(train[:, column], [0, 1]), y=[0, 0], mode="lines", line={"color": THRESHOLD, "width": 4}
        )
        middle = {
            "mode": "lines+markers",
            "line": {"color": COLOURS[NORMAL], "width": 18},
            "marker": {"symbol": "square", "size": 8},
        }
        traces = [whole, go.Scatter(x=[parts.low[column], parts.high[column]], y=[0, 0], **middle)]
        traces.append(go.Scatter(x=[parts.row[column]], y=[0], **_THIS_ROW))
        where = "in a tail" if parts.outside[column] else "ordinary"
        drawn.append((f"<b>{plain(parts.names[column], 24)}</b>: {where}", traces))
    return _panels(drawn, across)


def ellipse(parts: Ellipse, train: Floats) -> go.Figure:
    (x, y), (across, up) = train[:, parts.pair].T, parts.outline().T
    traces = [
        go.Scatter(x=x, y=y, mode="markers", name="Training rows", marker=class_marker(NORMAL, 5)),
        go.Scatter(x=across, y=up, mode="lines", name="As likely as this row", line={"color": NEUTRAL}),
        go.Scatter(x=parts.row[parts.pair[:1]], y=parts.row[parts.pair[1:]], **_THIS_ROW),
    ]
    return figure(traces, 360, *(plain(parts.names[column]) for column in parts.pair), hovermode=False)


def depths(parts: Depths) -> go.Figure:
    traces: list[go.Bar] = []
    for name, values, colour in (
        ("This row", parts.depths, TEAL),
        ("A normal row", parts.normal_depths, COLOURS[NORMAL]),
    ):
        rounded, trees = np.unique(values.round(), return_counts=True)
        traces.append(
            go.Bar(x=rounded, y=trees, name=name, marker={"color": colour, "pattern_shape": "/" if traces else ""})
        )
    return figure(traces, 280, "Cuts to set it apart (depth)", "Trees")
