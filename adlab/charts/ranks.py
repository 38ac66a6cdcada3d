"""The critical-difference diagram."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from adlab.benchmarking.ranking import Ranking
from adlab.charts.style import NEUTRAL, TEAL, figure, plain


def _group_line(x: Sequence[float], y: Sequence[float]) -> go.Scatter:
    """Draws the line that joins a group. Each member gets a dot, because the line may also pass other detectors."""
    return go.Scatter(x=x, y=y, mode="lines+markers", line={"color": TEAL, "width": 3}, marker={"size": 10})


def _kept_apart(mean_ranks: pd.Series, gap: float) -> pd.Series:
    """Returns positions near the ranks and at least `gap` apart, so that tied detectors each have their own stem."""
    steps = gap * np.arange(len(mean_ranks))
    moved_right = (mean_ranks - steps).cummax()
    moved_left = (mean_ranks - steps)[::-1].cummin()[::-1]
    return (moved_right + moved_left) / 2 + steps


def ranks_as_rows(ranking: Ranking) -> go.Figure:
    """Draws the ranking for a narrow screen: a row for each detector, and an upright line beside each group."""
    mean_ranks, groups = ranking.mean_ranks, ranking.groups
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
        traces.append(_group_line([0.4 - 0.09 * len(rows) * level] * len(group), [rows[name] for name in group]))
    down = {
        "tickvals": list(rows.values()),
        "ticktext": list(map(plain, rows)),
        "autorange": "reversed",
        "zeroline": False,
    }
    across: dict[str, object] = {"tickvals": list(range(1, len(rows) + 1)), "zeroline": False}
    across["range"] = [0.4 - 0.09 * len(rows) * len(groups), 1.25 * len(rows)]
    return figure(
        traces,
        90 + 30 * len(rows),
        "Mean rank (1 is best)",
        xaxis=across,
        yaxis=down,
        showlegend=False,
        hovermode=False,
    )


def critical_difference(ranking: Ranking) -> go.Figure:
    """Draws the detectors along an axis of mean rank, and joins each group with a line and dots.

    The better half is named on the left, and the rest on the right.
    """
    mean_ranks, groups = ranking.mean_ranks, ranking.groups
    size, half, first = len(mean_ranks), (len(mean_ranks) + 1) // 2, 0.5 * len(groups) + 1.3
    stems = _kept_apart(mean_ranks, 0.03 * size)
    traces, names = [], []
    for place, (name, rank) in enumerate(mean_ranks.items()):
        left = place < half
        y = first + (place if left else size - 1 - place)
        end = min(1, stems.min()) - 0.04 * size if left else max(size, stems.max()) + 0.04 * size
        path = {"x": [rank, stems[name], stems[name], end], "y": [0, 0.45, y, y]}
        traces.append(go.Scatter(**path, mode="lines", line={"color": NEUTRAL, "width": 1.5}))
        text = f"<b>{plain(name)}</b> {rank:.2f}"
        names.append({"x": end, "y": y, "text": text, "showarrow": False, "xanchor": "right" if left else "left"})
    for level, group in enumerate(groups, 1):
        traces.append(_group_line(stems[group].tolist(), [0.3 + 0.5 * level] * len(group)))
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
