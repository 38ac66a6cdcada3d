"""The critical-difference diagram."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from adlab.charts.style import NEUTRAL, TEAL, figure, plain


def ranks_as_rows(mean_ranks: pd.Series, groups: Sequence[Sequence[str]]) -> go.Figure:
    """For a narrow screen: a row for each detector, and an upright bar beside each group."""
    rows = {name: row for row, name in enumerate(mean_ranks.index)}
    texts = [f" {rank:.2f}" for rank in mean_ranks]
    dots = {
        "mode": "markers+text",
        "text": texts,
        "textposition": "middle right",
        "marker": {"color": NEUTRAL, "size": 9},
    }
    traces = [go.Scatter(x=mean_ranks, y=list(rows.values()), **dots)]
    for level, group in enumerate(groups):
        ends = [rows[group[0]] - 0.2, rows[group[-1]] + 0.2]
        traces.append(
            go.Scatter(x=[0.6 - 0.05 * len(rows) * level] * 2, y=ends, mode="lines", line={"color": TEAL, "width": 5})
        )
    down = {
        "tickvals": list(rows.values()),
        "ticktext": list(map(plain, rows)),
        "autorange": "reversed",
        "zeroline": False,
    }
    across: dict[str, object] = {"tickvals": list(range(1, len(rows) + 1)), "zeroline": False}
    across["range"] = [0.3 - 0.05 * len(rows) * len(groups), 1.25 * len(rows)]
    return figure(
        traces,
        90 + 30 * len(rows),
        "Mean rank (1 is best)",
        xaxis=across,
        yaxis=down,
        showlegend=False,
        hovermode=False,
    )


def critical_difference(mean_ranks: pd.Series, groups: Sequence[Sequence[str]]) -> go.Figure:
    """The better half is named on the left, and the rest on the right. A thick line joins each group."""
    size, half, first = len(mean_ranks), (len(mean_ranks) + 1) // 2, 0.5 * len(groups) + 1
    traces, names = [], []
    for place, (name, rank) in enumerate(mean_ranks.items()):
        left = place < half
        y, end = first + (place if left else size - 1 - place), 1 - 0.04 * size if left else 1.04 * size
        traces.append(go.Scatter(x=[rank, rank, end], y=[0, y, y], mode="lines", line={"color": NEUTRAL, "width": 1.5}))
        text = f"<b>{plain(name)}</b> {rank:.2f}"
        names.append({"x": end, "y": y, "text": text, "showarrow": False, "xanchor": "right" if left else "left"})
    for level, group in enumerate(groups, 1):
        ends = [mean_ranks[group[0]] - 0.008 * size, mean_ranks[group[-1]] + 0.008 * size]
        traces.append(go.Scatter(x=ends, y=[0.5 * level] * 2, mode="lines", line={"color": TEAL, "width": 7}))
    reach = 0.5 * size
    across = {
        "side": "top",
        "showline": True,
        "ticks": "outside",
        "tickvals": list(range(1, size + 1)),
        "range": [1 - reach, size + reach],
        "zeroline": False,
    }
    down = {"visible": False, "range": [first + half - 0.4, 0]}
    height = int(85 + 30 * (first + half))
    return figure(
        traces,
        height,
        "Mean rank (1 is best)",
        xaxis=across,
        yaxis=down,
        annotations=names,
        showlegend=False,
        hovermode=False,
    )
