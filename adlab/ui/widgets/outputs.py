"""Tables, charts and downloads."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from functools import partial
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts.style import WIDE, with_text_size, with_wrapped_titles
from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import decimal, quantity
from adlab.experiment.queue import ORDINARY, WorkQueue
from adlab.ui import downloads
from adlab.ui.state import screen, visitor
from adlab.ui.state.settings import PROJECTOR
from adlab.ui.widgets.inputs import folded

PLAIN_CELLS = 500
_LONG_CELL = re.compile("<td>(?=[^<]{36})")
NARROW_LETTERS = 28  # of an axis title, beside a column of names on a phone


def download(
    label: str, make: Callable[[], bytes | str], name: str, queue: WorkQueue = ORDINARY, **options: Any
) -> None:
    """Draws a download button. `make` runs at the click and outside the script, so it cannot use the session."""
    owner = visitor.cookie()

    def in_turn() -> bytes:
        with queue.turn():
            return downloads.ticket_for(owner, make())

    st.download_button(label, in_turn, name, on_click="ignore", icon=":material/download:", **options)


def table(frame: pd.DataFrame, about: str, decimals: int | None = 3, blank: str = "undefined") -> None:
    """Shows a table. A small one is plain HTML, which draws sooner than the grid and can be read aloud."""
    if frame.size > PLAIN_CELLS:
        rounded = frame if decimals is None else frame.round(decimals)
        st.dataframe(rounded, hide_index=True, alt=about, placeholder=blank)
        return
    number = partial(quantity, digits=6) if decimals is None else partial(decimal, decimals=decimals)
    html = frame.fillna(np.nan).to_html(index=False, border=0, na_rep=blank, float_format=number, escape=True)
    html = _LONG_CELL.sub('<td class="sentence">', html)
    st.html(f'<div class="adlab-table" tabindex="0" role="group" aria-label="{escape(about)}">{html}</div>')


def chart(figure: Any, about: str, key: str, behind: pd.DataFrame | None = None, **options: Any) -> Any:
    if PROJECTOR.value:
        figure = with_text_size(deepcopy(figure), 19)
    if screen.is_narrow():
        figure = with_wrapped_titles(deepcopy(figure), NARROW_LETTERS)
    # A grid of numbers cannot shrink, so on a narrow screen it scrolls sideways.
    with st.container(key=f"wide-{key}") if figure.layout.meta == WIDE else nullcontext():
        event = st.plotly_chart(figure, key=key, alt=about, config={"displayModeBar": False}, **options)
    if behind is not None and (fold := folded("The table behind this chart", f"{key}-table")).open:
        with fold:
            table(behind, about, decimals=4)
            download("CSV", lambda: csv_bytes(behind), f"{key}.csv", key=f"{key}-csv")
    return event
