import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from adlab.charts.style import COLOURS, FIXED_MARGIN, NAMES, NEUTRAL, THRESHOLD, figure, plain
from adlab.core.arrays import ANOMALY
from adlab.core.wording import percent, quantity
from adlab.studies.features import Profile

_GAP, _TOP = 66, 44
_FEW_BARS = 4  # each gets its own tick, so that a 0/1 column has none at 0.5


def histograms(
    profiles: Sequence[Profile],
    marks: Sequence[tuple[float, str]] = (),
    across: int = 3,
    classes: Mapping[int, str] = NAMES,
    row_height: int = 165,
    marked: str = "This row",
) -> go.Figure:
    """Draws a small histogram for each feature, split by class, with its bell curve.

    With `marks`, one row's values are shown in place of the bell curves.
    """
    across = min(across, len(profiles))
    height = row_height * math.ceil(len(profiles) / across) - _GAP + _TOP
    traces: list[Any] = []
    layout: dict[str, Any] = {"annotations": [], "shapes": [], "barmode": "overlay", "bargap": 0.06}
    for place, profile in enumerate(profiles):
        row, column = divmod(place, across)
        suffix = str(place + 1) if place else ""
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        left, top = column / across, 1 - (row * row_height + _TOP) / height
        layout[f"xaxis{suffix}"] = {"domain": [left, left + 0.93 / across], "anchor": axes["yaxis"]} | _ticks(profile)
        bottom = max(top - (row_height - _GAP) / height, 0)
        layout[f"yaxis{suffix}"] = {"domain": [bottom, top], "visible": False, "range": [0, 1.1 * profile.tallest]}
        traces += _bars(profile, axes, classes, legend=not place)
        title = f"<b>{plain(profile.name, 32)}</b>"
        if marks:
            value, text = marks[place]
            title += f": {plain(text, 20)}"
            if not np.isnan(value):
                reach = profile.centres[[0, -1]] + np.array([-1, 1]) * profile.width
                x = float(np.clip(value, *reach))
                line = {"mode": "lines", "line": {"color": THRESHOLD, "width": 4}, "hoverinfo": "skip"}
                traces.append(go.Scatter(x=[x, x], y=[0, 2], name=plain(marked), showlegend=not place, **line, **axes))
                if x != value and not profile.names:
                    title += " (off the chart)"
        else:
            traces += _bell(profile, axes, legend=all(trace.legendgroup != "bell" for trace in traces))
            title += f'<br><span style="font-size:88%">{_facts(profile)}</span>'
        place_at = {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append({"text": title, "showarrow": False, "align": "left"} | place_at)
    legend_height = 40 if across > 1 else 80  # on a phone it takes several lines
    margin = FIXED_MARGIN | {"t": legend_height}
    return figure(traces, height + 30 + legend_height, margin=margin, legend={"y": 1 + 8 / height}, **layout)


def _ticks(profile: Profile) -> dict[str, Any]:
    if not profile.names:
        return {"tickvals": profile.centres} if len(profile.centres) <= _FEW_BARS else {}
    longest = max(4, 48 // len(profile.names))
    return {"tickvals": profile.centres, "ticktext": [plain(name, longest) for name in profile.names], "tickangle": 0}


def _facts(profile: Profile) -> str:
    facts = [] if profile.overlap is None else [f"overlap {percent(profile.overlap)}"]
    if profile.bell:
        facts += [f"μ {quantity(round(profile.bell[0], 10))}", f"σ² {quantity(profile.bell[1])}"]
    return " · ".join(facts)


def _bars(profile: Profile, axes: dict[str, str], classes: Mapping[int, str], legend: bool) -> list[go.Bar]:
    return [
        go.Bar(
            x=profile.centres,
            y=shares,
            name=plain(classes[label]),
            legendgroup=str(label),
            showlegend=legend,
            marker={"color": COLOURS[label], "opacity": 0.7}
            | (
                {
                    "pattern": {
                        "shape": "/",
                        "size": 5,
                        "solidity": 0.6,
                        "bgcolor": "rgba(0,0,0,0)",
                        "fgcolor": COLOURS[label],
                    }
                }
                if label == ANOMALY
                else {}
            ),
            hovertext=[plain(name) for name in profile.names] or None,
            yhoverformat=".0%",
            **axes,
        )
        for label, shares in profile.shares.items()
    ]


def _bell(profile: Profile, axes: dict[str, str], legend: bool) -> list[go.Scatter]:
    if not profile.bell or not profile.bell[1] or profile.is_yes_no:
        return []
    mean, variance = profile.bell
    x = np.linspace(profile.centres[0] - profile.width / 2, profile.centres[-1] + profile.width / 2, 80)
    y = profile.width * np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    style = {"mode": "lines", "line": {"color": NEUTRAL, "width": 2.5}, "hoverinfo": "skip", "legendgroup": "bell"}
    return [go.Scatter(x=x, y=y, name="Bell curve of the training rows", showlegend=legend, **style, **axes)]
