"""Widgets that show a value kept elsewhere, since Streamlit drops their own on a page change."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts.style import with_text_size
from adlab.core.catalogue import Entry, Param, Value
from adlab.core.spreadsheet import csv_bytes
from adlab.detectors import DETECTORS
from adlab.ui import state
from adlab.ui.state import uploads
from adlab.ui.state.uploads import Upload

PLAIN_CELLS = 500
Widget = Callable[..., Any]
_PICKERS: tuple[Widget, Widget] = (st.selectbox, st.multiselect)


def bound(widget: Widget, label: str, value: Any, apply: Callable[[Any], object], key: str, **options: Any) -> None:
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: state.attempt(apply, st.session_state[key]), **options)


def settings() -> dict[str, Any]:
    return st.session_state.setdefault("settings", {})


def kept(widget: Widget, label: str, default: Any, key: str, **options: Any) -> Any:
    """A page's own setting. It falls back to the default when it is no longer among the options."""
    value = settings().get(key, default)
    if "options" in options and not set(value if isinstance(value, list) else [value]) <= set(options["options"]):
        value = default
    bound(widget, label, value, lambda new: settings().update({key: new}), key, **options)
    return value


def switch(label: str, choices: Sequence[str], key: str) -> str:
    """Tabs of which only the open one is computed."""
    return kept(
        st.segmented_control, label, choices[0], key, options=choices, required=True, label_visibility="collapsed"
    )


def detector_title(key: str) -> str:
    return DETECTORS.title(key) + ("" if DETECTORS[key].available else " (needs torch)")


def detectors(default: Sequence[str], key: str, most: int | None = None) -> list[str]:
    options = {"options": DETECTORS.keys(), "format_func": detector_title, "max_selections": most}
    return kept(st.multiselect, "Detectors", list(default), key, **options) or list(default)


def parameter(param: Param, value: Value, apply: Callable[[Any], object], key: str) -> None:
    widget: Widget = st.checkbox
    options: dict[str, Any] = {}
    if param.choices:
        widget, options = _PICKERS[isinstance(value, tuple)], {"options": param.choices}
    elif param.low is not None:
        # The range is left to our own check, whose message says what is allowed.
        widget, options = st.number_input, {"format": "%g", "step": 0.05} if isinstance(value, float) else {"step": 1}
    shown = list(value) if isinstance(value, tuple) else value
    bound(widget, param.title, shown, apply, f"{key}-{param.key}", help=param.help or None, **options)


def parameters(
    entry: Entry[Any], values: Mapping[str, Value], apply: Callable[[dict[str, Any]], object], key: str
) -> None:
    for param in entry.params:
        parameter(
            param,
            values[param.key],
            lambda new, name=param.key: apply({"key": entry.key, "params": {**values, name: new}}),  # type: ignore[misc]
            f"{key}-{entry.key}",
        )


def uploader(label: str, receive: Callable[[Upload], object], key: str, **options: Any) -> None:
    """Hands the file over once, and is empty again."""
    turn = f"{key}-{settings().get(key, 0)}"

    def arrived() -> None:
        if file := st.session_state[turn]:
            settings()[key] = settings().get(key, 0) + 1
            state.attempt(receive, uploads.take(file))

    st.file_uploader(label, key=turn, on_change=arrived, **options)


def folded(label: str, key: str, expanded: bool = False) -> Any:
    """An expander whose content is worth computing only if `.open`."""
    return st.expander(label, expanded, key=key, on_change="rerun")


def download(label: str, make: Callable[[], bytes | str], name: str, **options: Any) -> None:
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", **options)


def table(frame: pd.DataFrame, about: str, decimals: int | None = 3, blank: str = "undefined") -> None:
    """As plain HTML where it is small, which draws sooner than the grid and can be read aloud."""
    if frame.size > PLAIN_CELLS:
        st.dataframe(
            frame if decimals is None else frame.round(decimals), hide_index=True, alt=about, placeholder=blank
        )
        return
    number = "{:.6g}".format if decimals is None else f"{{:.{decimals}f}}".format
    html = frame.fillna(np.nan).to_html(index=False, border=0, na_rep=blank, float_format=number, escape=True)
    st.html(f'<div class="adlab-table" tabindex="0" role="group" aria-label="{escape(about)}">{html}</div>')


def chart(figure: Any, about: str, key: str, behind: pd.DataFrame | None = None, **options: Any) -> Any:
    if st.session_state.projector:
        figure = with_text_size(deepcopy(figure), 17)
    event = st.plotly_chart(figure, key=key, alt=about, config={"displayModeBar": False}, **options)
    if behind is not None and (fold := folded("The table behind this chart", f"{key}-behind")).open:
        with fold:
            table(behind, about, decimals=4)
            download("CSV", lambda: csv_bytes(behind), f"{key}.csv", key=f"{key}-csv")
    return event
