"""The expert's queue."""

from typing import get_args

import streamlit as st

from adlab.core.wording import count, percent
from adlab.experiment.result import Result
from adlab.experiment.value import Mark
from adlab.explanation.events import event_around
from adlab.explanation.remembered import reason_for
from adlab.explanation.review import MARKS_BETWEEN_RANKINGS, ROWS_FOR_RECALL, Estimate, Review
from adlab.ui import state, widgets
from adlab.ui.state import marks
from adlab.ui.state.settings import PLAIN, Option
from adlab.ui.widgets import say

TOO_WIDE = 0.6  # for an interval whose middle is worth naming
AIM = Option("aim", "Aim", options={"find": "Find anomalies", "measure": "Measure how well it does"})


def _in_words(name: str, estimate: Estimate | None, why_not: str) -> str:
    if estimate is None:
        return f"{name}: not known yet. {why_not}"
    if estimate.high - estimate.low > TOO_WIDE:
        return f"{name}: between {percent(estimate.low)} and {percent(estimate.high)} (95% interval)."
    return (
        f"{name}: about {percent(estimate.value)} (95% interval {percent(estimate.low)} to {percent(estimate.high)})."
    )


def show(result: Result) -> None:
    review, data = Review(result, measuring=widgets.tabs(AIM) == "measure"), result.data
    precision, recall = ("", "") if PLAIN.value else (" (precision)", " (recall)")
    say.answer(_in_words(f"Alerts that are real{precision}", review.precision, "Mark a few rows."))
    needs = f"It needs a confirmed alert and {ROWS_FOR_RECALL} rows that were not flagged, which “Measure” draws."
    say.text(_in_words(f"Anomalies that are caught{recall}", review.recall, needs))
    if data.labelled:
        say.aside("These estimates come from your marks alone. The figures on the other pages come from the labels.")
    row = review.next_row
    with st.container(border=True):
        if row is None:
            say.text("Every row is marked.")
        else:
            say.section(f"{data.row_name(row)}: is this an anomaly?")
            widgets.table(data.unlabelled_table.iloc[[row]], "The row to review", None, "missing")
            reason = reason_for(result, row)
            say.text(f"Least usual: {reason.sentence}")
            say.aside(event_around(result, row))
        # Each row has buttons of its own, so that a late click cannot reach the next row.
        with st.container(horizontal=True, key=f"marking-{row}"):
            for mark in get_args(Mark):
                widgets.button(mark.capitalize(), marks.mark, row, mark, key=f"{mark}-{row}", disabled=row is None)
            widgets.button("Undo the last mark", marks.undo, disabled=not review.marks, type="tertiary")
    if others := marks.elsewhere():
        with st.container(horizontal=True, vertical_alignment="center"):
            say.warnings([f"This view leaves out {count(len(others), 'mark')} that you made later or in another tab."])
            widgets.button("Add them", lambda: state.change(marks=state.experiment().marks | others))
    learning = f"The queue learns from your marks: it is ranked again after every {MARKS_BETWEEN_RANKINGS}."
    if review.learnt_from:
        learning = f"The queue has been ranked again from your first {len(review.learnt_from)} marks."
    say.aside(
        f"{count(len(review.marks), 'row')} marked. {learning if AIM.value == 'find' else ''}",
        "Some rows are chosen at random, and you are not told which. The intervals are computed from those rows.",
        "Your marks are kept on the server, in the link and in the saved experiment, and exported with the rows.",
    )
