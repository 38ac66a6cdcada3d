"""Old and new histograms of the same columns."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from adlab.charts.style import NEUTRAL, TEAL, figure, plain
from adlab.core.arrays import Floats
from adlab.datasets.words import TECHNICAL, Words, capitalised

ACROSS, BINS, MOST_CATEGORIES = 3, 30, 6
_ROW_HEIGHT, _GAP, _TOP = 190, 62, 28
_STRIPES = {"shape": "/", "size": 5, "solidity": 0.6, "bgcolor": "rgba(0,0,0,0)", "fgcolor": TEAL}
_MARKERS = [{"color": NEUTRAL}, {"color": TEAL, "pattern": _STRIPES}]

# A title, the old values, the new values, and the categories whose positions they are (-1 for an unseen one).
Panel = tuple[str, Floats, Floats, Sequence[str] | None]


def _number_bars(old: Floats, new: Floats) -> tuple[Floats, list[Floats]]:
    known = [values[~np.isnan(values)] for values in (old, new)]
    ends = [np.quantile(values, [0.005, 0.995], method="nearest") for values in known if len(values)] or [np.zeros(2)]
    low, high = np.min(ends), np.max(ends)
    margin = max(0.5, abs(low) / 100) if np.isclose(low, high, rtol=1e-12, atol=0) else 0
    edges = np.linspace(low - margin, high + margin, BINS + 1)
    return (edges[:-1] + edges[1:]) / 2, [np.histogram(values.clip(low, high), edges)[0] for values in known]


def _category_bars(old: Floats, new: Floats, categories: Sequence[str]) -> tuple[list[str], list[Floats]]:
    names = ["(unseen)", *categories]
    counts = np.array([np.bincount(c[~np.isnan(c)].astype(int) + 1, minlength=len(names)) for c in (old, new)])
    weights = counts[0] / len(old) + counts[1] / len(new)
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    shown, rest = order[:MOST_CATEGORIES], order[MOST_CATEGORIES:]
    labels, heights = [names[place] for place in shown], counts[:, shown]
    if len(rest):
        return [*labels, "(others)"], list(np.column_stack([heights, counts[:, rest].sum(axis=1)]))
    return labels, list(heights)


def old_and_new(panels: Sequence[Panel], words: Words = TECHNICAL) -> go.Figure:
    tables = [plain(capitalised(words.training_rows)), plain(f"New {words.rows}")]
    across = min(ACROSS, len(panels))
    height = _ROW_HEIGHT * math.ceil(len(panels) / across) - _GAP + _TOP
    traces = []
    layout: dict[str, Any] = {"annotations": [], "barmode": "overlay", "bargap": 0.06}
    for place, (title, old, new, categories) in enumerate(panels):
        row, column = divmod(place, across)
        suffix = str(place + 1) if place else ""
        left, top = column / across, 1 - (row * _ROW_HEIGHT + _TOP) / height
        x_axis: dict[str, Any] = {"domain": [left, left + 0.93 / across], "anchor": f"y{suffix}"}
        if categories is None:
            centres, counts = _number_bars(old, new)
        else:
            names, counts = _category_bars(old, new, categories)
            centres = np.arange(len(names), dtype=float)
            x_axis |= {"tickvals": centres, "ticktext": [plain(name, 10) for name in names]}
        layout[f"xaxis{suffix}"] = x_axis
        layout[f"yaxis{suffix}"] = {"domain": [max(top - (_ROW_HEIGHT - _GAP) / height, 0), top], "visible": False}
        for name, marker, heights, values in zip(tables, _MARKERS, counts, (old, new), strict=True):
            style = {"marker": marker, "opacity": 0.7, "legendgroup": name, "showlegend": not place}
            axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
            traces.append(go.Bar(x=centres, y=heights / len(values), name=name, yhoverformat=".0%", **style, **axes))
        place_at = {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append({"text": f"<b>{plain(title, 44)}</b>", "showarrow": False} | place_at)
    return figure(traces, height + 60, margin={"b": 30}, **layout)
