"""A sequence, with a detector's scores beneath it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from adlab.charts.style import COLOURS, NEUTRAL, TEAL, THRESHOLD, figure, plain
from adlab.core.arrays import ANOMALY, TEST, VALIDATION
from adlab.evaluation.objectives import stretches
from adlab.experiment.result import Result

MOST_POINTS = 4000
MOST_STRETCHES = 100


def timeline(signal: pd.Series, result: Result) -> go.Figure:
    """`result` is on windows of the signal."""
    windows, step = result.data, -(-len(signal) // MOST_POINTS)
    time = np.asarray(windows.time)
    thin = {"mode": "lines", "showlegend": False}
    traces = [
        go.Scatter(
            x0=0,
            dx=step,
            y=signal.to_numpy(np.float32)[::step],
            line={"color": NEUTRAL, "width": 1},
            yaxis="y2",
            name="",
            **thin,
        ),
        go.Scatter(x=time, y=result.scores, line={"color": TEAL, "width": 1.5}, name="Score", **thin),
        go.Scatter(
            x=time[[0, -1]],
            y=[result.line.score] * 2,
            mode="lines",
            line={"color": THRESHOLD, "width": 2},
            name="Threshold",
        ),
    ]
    band = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "fillcolor": COLOURS[ANOMALY],
        "opacity": 0.3,
        "line": {"width": 0},
    }
    shapes = [
        band | {"x0": time[start], "x1": time[end - 1] + 1, "name": "Labelled anomalous", "showlegend": not number}
        for number, (start, end) in enumerate(stretches(windows.labels == ANOMALY)[:MOST_STRETCHES])
    ]
    starts = {"training": 0, "validation": time[windows.parts == VALIDATION][0], "test": time[windows.parts == TEST][0]}
    shapes += [
        {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": {"color": NEUTRAL, "dash": "dot"}}
        for x in starts.values()
    ]
    labels = [
        {"x": x, "y": 0.54, "yref": "paper", "text": f"{name} →", "showarrow": False, "xanchor": "left"}
        for name, x in starts.items()
    ]
    upper = {"domain": [0.62, 1], "title": {"text": plain(signal.name, 16)}, "automargin": True}
    return figure(
        traces,
        330,
        "Row",
        "Score",
        yaxis={"domain": [0, 0.5]},
        yaxis2=upper,
        shapes=shapes,
        annotations=labels,
        dragmode="zoom",
    )
