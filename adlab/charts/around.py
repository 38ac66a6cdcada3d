"""A signal around one of its rows."""

import pandas as pd
import plotly.graph_objects as go

from adlab.charts.style import COLOURS, NEUTRAL, THRESHOLD, figure, plain
from adlab.core.arrays import ANOMALY, NORMAL, Flags

_BAND = "rgba(138,143,152,0.22)"


def around_a_row(table: pd.DataFrame, place: int, flagged: Flags, title: str, marked: str = "This row") -> go.Figure:
    """Draws a signal around one row, which is at `place` in the table and gets a ring.

    `table` has the columns Time and Value, and may also have Expected, Low and High.
    """
    time, values, traces = table["Time"], table["Value"], []
    if "Expected" in table:
        edge = {"x": time, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
        traces += [
            go.Scatter(y=table["Low"], showlegend=False, **edge),
            go.Scatter(y=table["High"], name="Usual range", fill="tonexty", fillcolor=_BAND, **edge),
            go.Scatter(
                x=time, y=table["Expected"], name="Expected", mode="lines", line={"color": NEUTRAL, "dash": "dot"}
            ),
        ]
    ring = {"color": THRESHOLD, "symbol": "circle-open", "size": 16, "line": {"width": 3}}
    traces += [
        go.Scatter(
            x=time, y=values, name=plain(title), mode="lines", line={"color": COLOURS[NORMAL]}, showlegend=False
        ),
        go.Scatter(
            x=time[flagged],
            y=values[flagged],
            name="Flagged",
            mode="markers",
            marker={"color": COLOURS[ANOMALY], "size": 5},
        ),
        go.Scatter(x=time.iloc[[place]], y=values.iloc[[place]], name=plain(marked), mode="markers", marker=ring),
    ]
    return figure(traces, 300, y=plain(title), legend={"traceorder": "reversed"})
