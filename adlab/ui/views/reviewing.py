"""The expert's queue."""

import streamlit as st

from adlab.core.wording import count, percent
from adlab.experiment.result import Result
from adlab.explanation.review import ROWS_FOR_RECALL, Estimate, Review
from adlab.ui import runs, state, widgets
from adlab.ui.widgets import say


def _mark(row: int, mark: str) -> None:
    state.change(marks=state.experiment().marks | {row: mark})


def _undo() -> None:
    state.change(marks=dict(list(state.experiment().marks.items())[:-1]))


def _in_words(name: str, estimate: Estimate | None, why_not: str) -> str:
    if estimate is None:
        return f"{name}: not known yet. {why_not}"
    return (
        f"{name}: about {percent(estimate.value)} (95% interval {percent(estimate.low)} to {percent(estimate.high)})."
    )


def show(result: Result) -> None:
    review, data = Review(result), result.data
    say.answer(_in_words("Alerts that are real (precision)", review.precision, "Mark a few rows."))
    needs = f"It needs a confirmed alert and {ROWS_FOR_RECALL} reviewed rows that were not flagged."
    say.text(_in_words("Anomalies that are caught (recall)", review.recall, needs))
    row = review.next_row
    with st.container(border=True):
        if row is None:
            say.text("Every row is marked.")
        else:
            say.section(f"{data.row_name(row)}: is this an anomaly?")
            widgets.table(data.features.iloc[[row]], "The row to review", None, "missing")
            reason = runs.explainer(result).reasons(result.fit.prepared.coded[[row]])[0]
            say.text(f"Least usual: {reason.sentence}")
        with st.container(horizontal=True):
            for mark in ("anomaly", "normal", "unsure"):
                st.button(mark.capitalize(), on_click=_mark, args=(row, mark), disabled=row is None)
            st.button("Undo the last mark", on_click=_undo, disabled=not review.marks, type="tertiary")
    say.aside(
        f"{count(len(review.marks), 'row')} marked. The queue mixes the top scores with rows drawn at random on both "
        "sides of the threshold, and hides which is which. The intervals rest on the random ones; "
        "an unsure row widens them.",
        "Your marks are kept in the page's link and the saved experiment, and are exported with the rows.",
    )
