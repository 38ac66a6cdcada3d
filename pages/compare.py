from functools import partial

import streamlit as st

from adlab.ui import widgets
from adlab.ui.state.settings import Option
from adlab.ui.views.compare.questions import ANSWERS, QUESTIONS, TABS
from adlab.ui.widgets import running, say

VIEW = Option("view", "View", options=list(ANSWERS))


def turn(question: str, is_open: bool) -> None:
    """One question is open at a time, so closing a fold brings back the tab's own."""
    VIEW.set(question if is_open else tab)


say.heading("Compare", "Which detector does better here, and why?")
view = VIEW.value
tab = next(tab for tab, questions in QUESTIONS.items() if view in questions)
top_row = st.container(horizontal=True, vertical_alignment="center")
with top_row:
    widgets.tabs(VIEW.but(options=TABS, default=None if view == tab else tab))
places = {
    question: st.container()
    if question == view == tab
    else widgets.bound(st.expander, title, question == view, partial(turn, question), f"question-{question}")
    for question, title in QUESTIONS[tab].items()
}
with places[view], running.refusals_shown():
    ANSWERS[view](top_row)
