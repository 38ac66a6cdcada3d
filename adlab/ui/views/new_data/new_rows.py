"""What the New data page shows of a scored file."""

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts.shifts import old_and_new
from adlab.new_data.new_rows import NewRows
from adlab.ui import widgets
from adlab.ui.widgets import rows, say

MOST_CHARTS, FEWEST_CHARTS = 6, 3


def histograms(new: NewRows) -> None:
    shown = new.columns[: min(MOST_CHARTS, max(FEWEST_CHARTS, len(new.shifted)))]
    panels = [
        (f"Shifted: {each.name}" if each.is_shifted else each.name, each.old, each.new, each.categories)
        for each in shown
    ]
    words = new.words
    about = f"{words.either('Histograms', 'Charts')} of the {words.training_rows} and the new {words.rows}"
    widgets.chart(old_and_new(panels, words), about, "shifts")
    which = f"These {len(shown)} of {len(new.columns):,} columns differ most. " if len(shown) < len(new.columns) else ""
    say.aside(f"{which}Bars show each table's own share of {words.rows}. The end bars also hold the most extreme 0.5%.")


def listed(new: NewRows) -> None:
    """Lists the flagged rows, and then the rows that passed although they hold something unfamiliar."""
    verdicts, own, words = new.verdicts, new.read.shown, new.words
    order = np.argsort(-new.scores, kind="stable")
    chosen = order[((verdicts["reason"] != "").to_numpy() & new.kept)[order]]
    if not len(chosen):
        say.text(f"No {words.row} is flagged, and none lies outside {words.training_range}.")
        return
    first = chosen[: max(10, min(rows.MOST_LISTED, rows.MOST_CELLS // own.shape[1]))]
    ours = pd.DataFrame(
        {words.row_title: first + 1, "Flagged": verdicts["flagged"][first], "Reason": verdicts["reason"][first]}
    )
    frame = pd.concat([ours.rename(columns=lambda name: f"{name} " if name in own else name), own.iloc[first]], axis=1)
    st.dataframe(frame, hide_index=True, alt=f"Flagged and unfamiliar new {words.rows}", placeholder="")
    passed = len(chosen) - new.flagged
    say.aside(
        f"These are the first {len(first):,} of {len(chosen):,}." if len(first) < len(chosen) else "",
        f"The list ends with {words.count(passed)} that the {words.detector} passed, "
        f"although no {words.training_row} had such a value."
        if passed
        else "",
    )
