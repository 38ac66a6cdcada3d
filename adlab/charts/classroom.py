"""Charts of a class's votes and thresholds, for the projector."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from adlab.charts.style import COLOURS, NAMES, NEUTRAL, SHARES, TEAL, THRESHOLD, figure, plain
from adlab.core.arrays import Floats

BINS = 50


def tally(choices: Sequence[str], ballots: Sequence[Mapping[str, int]], right: Collection[str] = ()) -> go.Figure:
    """Draws the votes for each choice as bars, with the second vote beside the first.

    `right` holds the choices to mark as correct, once the answer is public.
    """
    styles = [("First vote", NEUTRAL), ("Second vote", THRESHOLD)]
    counts = {"texttemplate": "%{x}", "textposition": "outside", "textfont": {"size": 16}, "cliponaxis": False}
    traces = [
        go.Bar(x=[votes.get(each, 0) for each in choices], orientation="h", name=name, marker_color=colour, **counts)
        for votes, (name, colour) in zip(ballots, styles, strict=False)
    ]
    labels = [f"<b>✓ {plain(choice)}</b>" if choice in right else plain(choice) for choice in choices]
    down = {"tickvals": list(range(len(choices))), "ticktext": labels, "autorange": "reversed"}
    height = 50 + len(choices) * (26 + 22 * len(ballots))
    return figure(traces, height, xaxis={"visible": False}, yaxis=down, showlegend=len(ballots) > 1, hovermode=False)


def _dots(x: Any, y: Any, names: Sequence[str], **style: Any) -> go.Scatter:
    marker = {"color": THRESHOLD, "size": 12, "opacity": 0.7, "line": {"color": "white", "width": 1}}
    labelled = {"mode": "markers+text", "text": list(map(plain, names)), "textposition": "top center"}
    shown = labelled if len(names) else {"mode": "markers"}
    return go.Scatter(x=x, y=y, cliponaxis=False, **{"name": "A student", "marker": marker} | shown | style)


def on_the_scores(
    rows: Mapping[int, Floats], thresholds: Floats, ticks: Mapping[str, float], names: Sequence[str]
) -> go.Figure:
    """Draws each student's threshold as a dot above the histograms of the scores.

    All values are positions along the threshold's slider, from 0 to 1. `rows` holds the rows' positions by label.
    """
    traces: list[Any] = []
    for label, places in rows.items():
        counts, edges = np.histogram(places, BINS, (0, 1))
        marker = {"color": COLOURS[label], "opacity": 0.65}
        traces.append(
            go.Bar(x=edges[:-1] + 0.5 / BINS, y=counts / max(counts.max(), 1), name=NAMES[label], marker=marker)
        )
    levels = pd.Series(thresholds).groupby((thresholds * BINS).round()).cumcount().to_numpy()
    traces.append(_dots(thresholds, 1.1 + 0.7 * levels / max(levels.max(initial=0), 5), names))
    across = {"tickvals": list(ticks.values()), "ticktext": list(ticks), "range": [0, 1]}
    up = {"visible": False, "range": [0, 1.95]}
    return figure(traces, 300, "Threshold", xaxis=across, yaxis=up, barmode="overlay", hovermode=False)


def on_the_curve(
    recall: Floats, precision: Floats, students: pd.DataFrame, names: Sequence[str], with_test: bool
) -> go.Figure:
    """Draws each student's choice as a dot on the precision-recall curve.

    With `with_test`, a line leads from each choice to what it gives on the test rows.
    """
    traces = [go.Scatter(x=recall, y=precision, mode="lines", name="Validation rows", line={"color": NEUTRAL})]
    if with_test:
        x, y = (
            students[[name, f"test_{name}"]].assign(gap=np.nan).to_numpy().ravel() for name in ("recall", "precision")
        )
        traces.append(go.Scatter(x=x, y=y, mode="lines", line={"color": TEAL, "width": 1}, showlegend=False))
        marker = {"color": TEAL, "symbol": "square", "size": 9}
        traces.append(
            _dots(students["test_recall"], students["test_precision"], (), name="On test rows", marker=marker)
        )
    traces.append(_dots(students["recall"], students["precision"], names))
    shares = SHARES | {"range": [-0.02, 1.05]}
    return figure(traces, 440 if with_test else 300, "Recall", "Precision", xaxis=shares, yaxis=shares, hovermode=False)
