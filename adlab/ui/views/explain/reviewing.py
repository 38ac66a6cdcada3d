"""The review queue, in which an expert marks one row after another."""

import streamlit as st

from adlab.core.wording import count
from adlab.datasets.words import capitalised
from adlab.experiment.result import Result
from adlab.explanation.events import event_around
from adlab.explanation.remembered import reason_for
from adlab.explanation.review import MARKS_BETWEEN_RANKINGS, ROWS_FOR_RECALL, Review
from adlab.ui import state, widgets
from adlab.ui.state import marks, wording
from adlab.ui.state.settings import Option
from adlab.ui.widgets import marking, say

AIM = Option("aim", "Aim", options={"find": "Find anomalies", "measure": "Measure how well it does"})


def _estimates(review: Review, result: Result) -> None:
    words = wording.words()
    if not review.marks:
        say.answer(
            f"Mark {words.either('a row', f'one {words.row}')}, and this line says how many of the alerts are real."
        )
        return
    precision, recall = ("", "") if words.is_plain else (" (precision)", " (recall)")
    real, caught = review.precision, review.recall
    say.answer(f"Alerts that are real{precision}: {real.text}." if real else "Nothing is flagged at this threshold.")
    narrower = f" To narrow this, mark {ROWS_FOR_RECALL} passed {words.rows}, which “Measure” draws at random."
    if caught:
        say.text(
            f"{capitalised(words.anomalies)} that are caught{recall}: "
            f"{caught.text}.{narrower if review.needs_passed_rows else ''}"
        )
    else:
        say.text(
            f"You have marked every {words.row} as {words.normal}, "
            f"so there is {words.either('no anomaly', 'nothing')} to catch."
        )
    say.warnings([review.caveat])


def _row(result: Result, row: int) -> None:
    data, words = result.data, wording.words()
    say.section(marking.question(data, row))
    seen = data.unlabelled_table
    widgets.table(seen.iloc[[row]], f"The {words.row} to review", None, "missing")
    if ignored := [name for name in data.ignored if name not in seen]:
        say.aside(f"The {words.detector} does not use these columns:")
        widgets.table(data.table.iloc[[row]][ignored], "The ignored columns", None, "missing")
    say.text(f"Least usual: {reason_for(result, row, words).sentence}")
    say.aside(event_around(result, row, words))


def show(result: Result) -> None:
    words = wording.words()
    aims = AIM.labels | {"find": say.literal(f"Find {words.anomalies}")}
    review = Review(result, measuring=widgets.tabs(AIM.but(options=aims)) == "measure")
    with st.container():  # always one element, so that the buttons below are not rebuilt during a click
        _estimates(review, result)
    row = review.next_row
    with st.container(border=True):
        with st.container():
            if row is None:
                say.text(f"Every {words.row} is marked.")
            else:
                _row(result, row)
        with st.container(horizontal=True, vertical_alignment="center", key=f"marking-{row}"):
            if row is not None:
                marking.comment_field(row, width=320)
                marking.mark_buttons(row)
            widgets.button("Undo the last mark", marks.undo, disabled=not review.marks, type="tertiary")
    marking.use_of_marks("review")
    if others := marks.elsewhere():
        with st.container(horizontal=True, vertical_alignment="center"):
            say.warnings([f"This view leaves out {count(len(others), 'mark')} that you made later or in another tab."])
            widgets.button("Add them", lambda: state.change(marks=state.experiment().marks | others))
    learning = f"The queue learns from your marks: it is ranked again after every {MARKS_BETWEEN_RANKINGS}."
    if review.learnt_from:
        learning = f"The queue has been ranked again from your first {len(review.learnt_from)} marks."
    known = words.either("labels", "known answers")
    from_labels = f" The figures on the other pages come from the {known}." if result.data.uninformed.labelled else ""
    say.aside(
        f"{words.count(len(review.marks))} marked. {learning if AIM.value == 'find' else ''}",
        f"Some {words.rows} are chosen at random, and you are not told which. "
        "The bounds come from your marks alone, and hold "
        f"with 95% confidence.{from_labels}",
        "Marks and comments are kept on the server, "
        f"in the saved experiment and in the exported {words.either('rows', 'table')}. A link holds "
        "only the marks.",
    )
