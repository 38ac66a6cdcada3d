"""Tables and scatter plots of rows. Selecting one opens its explanation, and a table can also mark one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from adlab.core.arrays import Ints
from adlab.datasets import Dataset
from adlab.datasets.words import Words
from adlab.experiment.marks import all_marks
from adlab.ui import state
from adlab.ui.state import marks, wording
from adlab.ui.widgets import marking, say
from adlab.ui.widgets.inputs import use_up, used_once
from adlab.ui.widgets.outputs import chart

MOST_LISTED = 500
MOST_CELLS = 20_000
UNMARKED = "Mark…"


def explain(row: int) -> None:
    state.go("explain", row=row + 1, view="row")


def row_table(
    data: Dataset,
    rows: Ints | Sequence[int],
    about: str,
    key: str,
    describe: Callable[[Ints], Mapping[str, Any]] = lambda rows: {},
    with_labels: bool = True,
    offers_use: bool = True,
) -> None:
    """Draws a table of rows, in which the visitor can mark a row or open its explanation.

    `describe` gives the columns that go before the data's own. `offers_use` adds “Use my marks” below the table.
    """
    listed = np.asarray(rows, int)[: max(10, min(MOST_LISTED, MOST_CELLS // data.table.shape[1]))]
    words = wording.words()
    ours = pd.DataFrame({words.row_title: listed + 1, **_marks_of(listed, words), **describe(listed)})
    own = (data.table if with_labels else data.unlabelled_table).iloc[listed].reset_index(drop=True)
    frame = pd.concat([ours.rename(columns=lambda name: f"{name} " if name in own else name), own], axis=1)

    def selected() -> None:
        chosen = use_up(key).selection
        if picked := [*chosen.rows, *(cell[0] for cell in chosen.cells)]:
            state.attempt(explain, int(listed[picked[0]]))

    options: dict[str, Any] = {"on_select": selected, "selection_mode": ["single-row", "single-cell"]}
    mark_column = st.column_config.ButtonColumn("Your mark", type="tertiary", alignment="left", key=f"{key}-mark")
    options["column_config"] = {frame.columns[1]: mark_column}
    st.dataframe(frame, hide_index=True, alt=about, key=used_once(key), placeholder="", **options)
    shown = f"These are the first {len(listed):,} of {len(rows):,}. " if len(listed) < len(rows) else ""
    say.aside(f"{shown}Select {words.either('a row', 'one')} to see it explained, or “{UNMARKED}” to mark it.")
    if click := st.session_state.get(f"{key}-mark"):
        marking.in_dialog(data, int(listed[click["row"]]))
    if offers_use:
        marking.use_of_marks(key)


def _marks_of(rows: Ints, words: Words) -> dict[str, list[str]]:
    """Gives the column of marks for these rows, and the column of comments if any of them has a comment."""
    made, comments = all_marks(state.experiment()), marks.comments()
    columns = {"Your mark": [words.mark_title(made[row]) if row in made else UNMARKED for row in rows.tolist()]}
    texts = [comments.get(row, "") for row in rows.tolist()]
    return columns | ({"Your comment": texts} if any(texts) else {})


def row_scatter(figure: Any, about: str, key: str) -> None:
    """Draws a scatter plot in which a click on a point explains its row. Each point's `customdata` must be its row."""

    def selected() -> None:
        points = use_up(key).selection.points
        if points and "customdata" in points[0]:
            row = points[0]["customdata"]
            state.attempt(explain, int(row["0"] if isinstance(row, dict) else np.ravel(row)[0]))

    chart(figure, about, used_once(key), on_select=selected, selection_mode="points")
