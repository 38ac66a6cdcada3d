"""What the New data page shows of a scored file."""

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts.shifts import old_and_new
from adlab.core.wording import count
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
    widgets.chart(old_and_new(panels), "Histograms of the training rows and the new rows", "shifts")
    which = f"These {len(shown)} of {len(new.columns):,} columns differ most. " if len(shown) < len(new.columns) else ""
    say.aside(f"{which}Bars show each table's own share of rows. The end bars also hold the most extreme 0.5%.")


def listed(new: NewRows) -> None:
    """The flagged rows, and then the rows that passed although they hold something unfamiliar."""
    verdicts, own = new.verdicts, new.read.shown
    order = np.argsort(-new.scores, kind="stable")
    chosen = order[((verdicts["reason"] != "").to_numpy() & new.kept)[order]]
    if not len(chosen):
        say.text("No row is flagged, and none lies outside the training range.")
        return
    first = chosen[: max(10, min(rows.MOST_LISTED, rows.MOST_CELLS // own.shape[1]))]
    ours = pd.DataFrame({"Row": first + 1, "Flagged": verdicts["flagged"][first], "Reason": verdicts["reason"][first]})
    frame = pd.concat([ours.rename(columns=lambda name: f"{name} " if name in own else name), own.iloc[first]], axis=1)
    st.dataframe(frame, hide_index=True, alt="Flagged and unfamiliar new rows", placeholder="")
    passed = len(chosen) - new.flagged
    say.aside(
        f"These are the first {len(first):,} of {len(chosen):,}." if len(first) < len(chosen) else "",
        f"The list ends with {count(passed, 'row')} that the detector passed, although training had no such value."
        if passed
        else "",
    )
