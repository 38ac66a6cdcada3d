"""The critical-difference diagram."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from adlab.charts.style import NEUTRAL, TEAL, figure, plain


def critical_difference(mean_ranks: pd.Series, groups: Sequence[Sequence[str]]) -> go.Figure:
    """The better half is named on the left, and the rest on the right. A thick bar joins each group."""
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
