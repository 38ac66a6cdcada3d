"""The switch to plain words, and the nouns that they use."""

from functools import partial
from typing import Any

import streamlit as st

from adlab.datasets.nouns import LONGEST_NOUN, Nouns
from adlab.ui import state, widgets
from adlab.ui.state.settings import PLAIN
from adlab.ui.widgets import say

_QUESTIONS = {
    "rows": ("What does the table list?", "such as patients"),
    "anomalous": ("What are you looking for?", "such as ill"),
    "normal": ("What are the others?", "such as healthy"),
}


def heading(title: str, question: str) -> Any:
    """Draws the page's heading, and gives its row, in which the page's switches also stand."""
    row = st.container(horizontal=True, vertical_alignment="center", key="heading")
    with row:
        say.heading(title, question)
    return row


def switch() -> None:
    widgets.toggle(PLAIN)


def _rename(name: str, word: str) -> None:
    usual = state.dataset().nouns
    state.change(nouns=(state.experiment().nouns or usual).but(**{name: word.strip() or getattr(usual, name)}))


def noun_fields(nouns: Nouns) -> None:
    if (fold := widgets.folded("Use your own words", "nouns")).open:
        with fold, st.container(horizontal=True):
            for name, (question, example) in _QUESTIONS.items():
                label, rename = f"{question} One word, {example}", partial(_rename, name)
                widgets.bound(
                    st.text_input, label, getattr(nouns, name), rename, f"noun-{name}", max_chars=LONGEST_NOUN
                )
