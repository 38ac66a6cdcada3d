"""Tables and scatter plots of rows. Selecting one opens its explanation."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from adlab.core.arrays import Ints
from adlab.datasets import Dataset
from adlab.ui import widgets
from adlab.ui.app import navigation
from adlab.ui.widgets import say

MOST_LISTED = 500
MOST_CELLS = 20_000


def explain(row: int) -> None:
    widgets.settings()["explain-view"] = "One row"
    widgets.settings()["selections"] = widgets.settings().get("selections", 0) + 1
    navigation.go("explain", row=row + 1)


def _fresh(key: str) -> str:
    """A selection is used once. Without a new key, it would fire again when the table is next drawn."""
    return f"{key}-{widgets.settings().get('selections', 0)}"


def row_table(
    data: Dataset,
    rows: Ints | Sequence[int],
    about: str,
    key: str,
    describe: Callable[[Ints], Mapping[str, Any]] = lambda rows: {},
) -> None:
    """`describe` gives the columns that go before the data's own."""
    listed = np.asarray(rows, int)[: max(10, min(MOST_LISTED, MOST_CELLS // data.table.shape[1]))]
    ours = pd.DataFrame({"Row": listed + 1, **describe(listed)})
    own = data.table.iloc[listed].reset_index(drop=True)
    frame = pd.concat([ours.rename(columns=lambda name: f"{name} " if name in own else name), own], axis=1)
    options: dict[str, Any] = {"on_select": "rerun", "selection_mode": ["single-row", "single-cell"], "placeholder": ""}
    chosen = st.dataframe(frame, hide_index=True, alt=about, key=_fresh(key), **options).selection
    shown = f"The first {len(listed):,} of {len(rows):,}. " if len(listed) < len(rows) else ""
    say.aside(f"{shown}Select a row to see it explained.")
    if picked := [*chosen.rows, *(cell[0] for cell in chosen.cells)]:
        explain(int(listed[picked[0]]))


def row_scatter(figure: Any, about: str, key: str) -> None:
    """Each point's `customdata` is its row."""
    points = widgets.chart(figure, about, _fresh(key), on_select="rerun", selection_mode="points").selection.points
    if points and "customdata" in points[0]:
        row = points[0]["customdata"]
        explain(int(row["0"] if isinstance(row, dict) else np.ravel(row)[0]))
