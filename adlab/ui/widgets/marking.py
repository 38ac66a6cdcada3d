"""The controls that mark a row, and the one that takes the marks as labels."""

from collections.abc import Callable
from typing import Any, get_args

import streamlit as st

from adlab.choosing.marking import changes_since_use, what_is_missing
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.experiment.marks import all_marks
from adlab.experiment.value import LONGEST_COMMENT, Mark
from adlab.ui import state
from adlab.ui.state import marks, wording
from adlab.ui.widgets import say
from adlab.ui.widgets.inputs import bound, button
from adlab.ui.widgets.outputs import table


def _page_button(label: str, action: Callable[..., object], *arguments: Any, key: str, **options: Any) -> None:
    """A button that redraws the whole page, even from inside a fragment or a dialog."""

    def clicked() -> None:
        state.attempt(action, *arguments)
        st.rerun()

    st.button(label, on_click=clicked, key=key, **options)


def comment_field(row: int, **options: Any) -> None:
    options |= {"max_chars": LONGEST_COMMENT, "label_visibility": "collapsed"}
    options["placeholder"] = f"A comment, up to {LONGEST_COMMENT} characters"
    text = marks.comments().get(row, "")
    bound(st.text_input, "Comment", text, lambda new: marks.comment(row, new), f"comment-{row}", **options)


def mark_buttons(row: int, draw: Callable[..., object] = button, place: str = "") -> None:
    """Draws the buttons that mark a row. Each row has its own, so that a late click cannot reach the next row."""
    chosen = all_marks(state.experiment()).get(row)
    for mark in get_args(Mark):
        look = {"type": "primary", "icon": ":material/check:"} if mark == chosen else {}
        draw(
            say.literal(wording.words().mark_title(mark)),
            marks.mark,
            row,
            mark,
            key=f"{place}{mark}-{row}",
            **look,
        )
    if row in state.experiment().marks:
        draw("Take back", marks.mark, row, None, key=f"{place}unmark-{row}", type="tertiary")


def beside_row(row: int) -> None:
    chosen = all_marks(state.experiment()).get(row)
    words = wording.words()
    as_what = f"as {words.anomalous}" if chosen == "anomaly" else words.mark(chosen or "")
    standing = f"You marked it {as_what}." if chosen else "Mark it:"
    if chosen and row not in state.experiment().marks:
        standing = "Its earlier mark is still in use."
    with st.container(horizontal=True, vertical_alignment="center", key=f"marking-{row}"):
        with st.container(width="content"):
            say.text(standing)
        mark_buttons(row)
        if chosen or row in marks.comments():
            comment_field(row, width=320)


def question(data: Dataset, row: int) -> str:
    words = wording.words()
    return f"{data.row_name(row, words)}: {words.either('is this an anomaly', f'{words.anomalous} or {words.normal}')}?"


def in_dialog(data: Dataset, row: int) -> None:
    @st.dialog(say.literal(f"Mark this {wording.words().row}"), on_dismiss="rerun")
    def dialog() -> None:
        say.text(question(data, row))
        comment_field(row)
        with st.container(horizontal=True):
            mark_buttons(row, _page_button, "dialog-")

    dialog()


def use_of_marks(place: str) -> None:
    """Offers “Use my marks”, or shows what it did. Draws nothing until there is a mark."""
    experiment, words = state.experiment(), wording.words()
    if latest := marks.latest_use():
        with st.container(border=True):
            say.text(latest.sentences[0])
            table(latest.counts, f"Flagged {words.rows} before and after your marks were used", 0)
            say.aside(*latest.sentences[1:], "Your browser's Back button undoes this.")
        return
    used, changes = len(experiment.knowledge.marks), changes_since_use(experiment)
    if not changes:
        say.aside(f"{count(used, 'mark is', 'marks are')} in use{words.either(' as labels', '')}." if used else "")
        return
    try:
        missing = what_is_missing(state.result(), words)
    except AdlabError as error:  # Data also shows its table when the detector cannot run
        missing = f"Marks cannot tune until the {words.detector} runs. {error}"
    standing = f"{count(changes, 'mark')} can tune the result."
    if used:
        standing = f"You have made or changed {count(changes, 'mark')} since your marks were last used."
    if missing:
        say.aside(f"{standing} {missing}" if used else missing)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        _page_button("Use my marks", marks.use, key=f"use-marks-{place}")
        say.aside(standing)
