"""One colour and one shape for each thing, on every page."""

from html import escape
from itertools import cycle
from textwrap import wrap
from typing import Any

import plotly.graph_objects as go

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN
from adlab.core.wording import LONGEST_POWER

THRESHOLD, NEUTRAL, TEAL = "#8659d6", "#8a8f98", "#1a9e77"
COLOURS = {NORMAL: "#3b8bc9", ANOMALY: "#e0661a", UNKNOWN: NEUTRAL}
NAMES = {NORMAL: "Normal", ANOMALY: "Anomaly", UNKNOWN: "Unlabelled"}
SYMBOLS = {NORMAL: "circle", ANOMALY: "diamond", UNKNOWN: "circle-open"}
SHADES = [[0, "rgba(26,158,119,0.02)"], [1, "rgba(26,158,119,0.45)"]]
WIDE = "wide"
FIXED_MARGIN = {"l": 16, "b": 32, "autoexpand": False}  # to widen a margin, Plotly draws the whole chart a second time
SHARES = {"tickformat": ".3~%", "hoverformat": ".1%"}  # ticks get the decimals that they need, so no two read alike
_NUMBERS = {"exponentformat": "e", "minexponent": LONGEST_POWER, "separatethousands": True}
_TEXT_SIZE = 13
_FONT = {"size": _TEXT_SIZE}
_SERIES = (TEAL, "#cc6fa8", "#b8960c", NEUTRAL, "#a0644b", "#2bb3c0", "#7a9e1a")
_DASHES = ("solid", "dash", "dot", "dashdot")


def plain(text: object, longest: int = 40) -> str:
    text = str(text)
    return escape(text if len(text) <= longest else f"{text[: longest - 1]}…", quote=False).replace("%{", "%&#123;")


def line_styles() -> Any:
    return ({"color": colour, "dash": dash} for colour, dash in zip(cycle(_SERIES), cycle(_DASHES)))


def class_marker(label: int, size: int = 6) -> dict[str, Any]:
    return {"color": COLOURS[label], "symbol": SYMBOLS[label], "size": size + 2 * (label == ANOMALY), "opacity": 0.8}


def figure(traces: list[Any], height: int, x: str = "", y: str = "", **layout: Any) -> go.Figure:
    base: dict[str, Any] = {
        "template": {"layout": {"hovermode": "closest"}},  # a named template costs ten times as much to build
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": _FONT},
        "xaxis": {"title": {"text": x}, "automargin": True},
        "yaxis": {"title": {"text": y}, "automargin": True},
        "dragmode": False,
        "font": _FONT,
        "hoverlabel": {"font": _FONT},
    }
    merged = {key: base[key] | value if isinstance(base.get(key), dict) else value for key, value in layout.items()}
    # Plotly takes far longer to change a figure than to build it, so the layout is complete from the start.
    return go.Figure(traces, {key: _axis(value) if _is_axis(key) else value for key, value in (base | merged).items()})


def _axis(given: dict[str, Any]) -> dict[str, Any]:
    title = given.get("title", {}) | {"font": _FONT}
    return _NUMBERS | given | {"title": title, "tickfont": given.get("tickfont", {}) | _FONT}


def _is_axis(key: str) -> bool:
    return key[1:].startswith("axis")


def with_wrapped_titles(chart: go.Figure, letters: int) -> go.Figure:
    """Breaks the x axis title into lines, because Plotly cuts off a title that is wider than the chart."""
    lines = wrap(chart.layout.xaxis.title.text or "", letters, break_long_words=False)
    return chart.update_layout(xaxis_title_text="<br>".join(lines), height=chart.layout.height + 18 * len(lines[1:]))


def with_text_size(chart: go.Figure, size: int) -> go.Figure:
    font = {"size": size}
    axes = {name: {"tickfont": font, "title": {"font": font}} for name in chart.layout if _is_axis(name)}
    if "xaxis2" in axes:  # the text between small charts needs more room too
        chart.layout.height *= size / _TEXT_SIZE
    return chart.update_layout(font=font, legend={"font": font}, hoverlabel={"font": font}, **axes)
