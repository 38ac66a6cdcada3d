"""Bars, lines, dots with intervals, heat maps and scatter plots of rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from adlab.charts.style import NEUTRAL, SHADES, SHARES, TEAL, WIDE, class_marker, figure, line_styles, plain
from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Floats, Ints
from adlab.datasets.words import TECHNICAL, Words


def _listed(names: Sequence[object]) -> dict[str, Any]:
    """Returns an axis that is labelled with names. It places them by position, as two shortened names may be equal."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name) for name in names],
        "showgrid": False,
        "zeroline": False,
    }


def _downward(names: Sequence[object]) -> dict[str, Any]:
    return _listed(names) | {"range": [len(names) - 0.5, -0.5]}


def bars(values: pd.Series, x: str, form: str = ".2f") -> go.Figure:
    text = {"texttemplate": f"%{{x:{form}}}", "insidetextfont": {"color": "black"}}
    trace = go.Bar(x=values, orientation="h", marker_color=TEAL, hoverinfo="skip", **text)
    across = SHARES if form.endswith("%") else {}
    return figure([trace], 70 + 30 * len(values), x, yaxis=_downward(values.index), xaxis=across, margin={"t": 5})


def spreads(samples: Mapping[str, Floats], x: str) -> go.Figure:
    """Draws a small dot for each run, and a large square for their mean."""
    traces = []
    for place, values in enumerate(samples.values()):
        y = place + np.linspace(-0.2, 0.2, len(values))
        traces.append(go.Scatter(x=values, y=y, mode="markers", marker={"color": NEUTRAL, "size": 6}, hoverinfo="x"))
    means = [np.nanmean(values) for values in samples.values()]
    mean_style = {"color": TEAL, "size": 16, "symbol": "square"}
    traces.append(go.Scatter(x=means, y=list(range(len(means))), mode="markers", marker=mean_style, hoverinfo="x"))
    return figure(traces, 80 + 40 * len(samples), x, yaxis=_downward(list(samples)), showlegend=False, margin={"t": 5})


def curves(
    series: Mapping[str, tuple[Any, Any]], x: str, y: str, height: int = 300, dots: bool = False, **layout: Any
) -> go.Figure:
    traces = [
        go.Scatter(x=xs, y=ys, name=plain(name), mode="lines+markers" if dots else "lines", line=style)
        for (name, (xs, ys)), style in zip(series.items(), line_styles(), strict=False)
    ]
    return figure(traces, height, x, y, showlegend=len(series) > 1, **layout)


def lines(table: pd.DataFrame, y: str, **layout: Any) -> go.Figure:
    """Draws one line for each column, with the table's index on the x axis."""
    return curves({name: (table.index, table[name]) for name in table}, str(table.index.name), y, dots=True, **layout)


def heat_map(values: pd.DataFrame, texts: pd.DataFrame | None = None, row_height: int = 32) -> go.Figure:
    texts = values.map(lambda value: "" if pd.isna(value) else f"{value:.2f}") if texts is None else texts
    trace = go.Heatmap(z=values.to_numpy(float), colorscale=SHADES, showscale=False, xgap=2, ygap=2, hoverinfo="skip")
    rows, columns = np.indices(values.shape).reshape(2, -1)
    labels = go.Scatter(x=columns, y=rows, text=texts.to_numpy().ravel(), mode="text", hoverinfo="skip")
    across = _listed(values.columns) | {"side": "top", "range": [-0.5, values.shape[1] - 0.5]}
    height = 60 + 50 * (values.shape[1] > 8) + row_height * len(values)
    return figure([trace, labels], height, xaxis=across, yaxis=_downward(values.index), showlegend=False, meta=WIDE)


def class_points(
    x: Floats, y: Floats, labels: Ints, rows: Ints, size: int = 6, words: Words = TECHNICAL
) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=x[chosen],
            y=y[chosen],
            customdata=rows[chosen].tolist(),
            hovertext=[f"{plain(words.row_title)} {row + 1:,}" for row in rows[chosen]],
            hoverinfo="text",
            name=plain(words.classes[label]),
            mode="markers",
            marker=class_marker(label, size),
        )
        for label in (UNKNOWN, NORMAL, ANOMALY)
        if (chosen := labels == label).any()
    ]


def scatter(points: list[go.Scatter], x: str, y: str) -> go.Figure:
    return figure(points, 340, plain(x, 60), plain(y), showlegend=True, clickmode="event+select", dragmode="pan")


def pictures(images: Mapping[str, Floats]) -> go.Figure:
    """Draws the images side by side, each under its name."""
    height, width = next(iter(images.values())).shape
    strip = np.hstack([part for image in images.values() for part in (image, np.full((height, 2), np.nan))])
    trace = go.Heatmap(z=strip, colorscale="Greys", showscale=False, hoverinfo="skip")
    names = _listed(list(images)) | {"tickvals": (width + 2) * np.arange(len(images)) + width / 2 - 0.5, "side": "top"}
    return figure([trace], 160, xaxis=names, yaxis={"visible": False, "autorange": "reversed", "scaleanchor": "x"})
