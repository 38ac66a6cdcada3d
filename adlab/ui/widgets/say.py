"""Sentences on a page. All go through one escape, so that a user's text is never Markdown or HTML."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st


def _paragraph(kind: str, text: str, role: str = "") -> str:
    return f'<p class="adlab-{kind}"{role and f" role={role}"}>{escape(text)}</p>'


def literal(text: str) -> str:
    """For a widget's label, which is always Markdown."""
    return re.sub(r"[!-/:-@[-`{-~]", r"\\\g<0>", text)


def heading(title: str, question: str) -> None:
    st.html(f'<div class="adlab-heading"><h1>{escape(title)}</h1><p>{escape(question)}</p></div>')


def section(title: str) -> None:
    st.html(f'<h2 class="adlab-section">{escape(title)}</h2>')


def answer(text: str) -> None:
    st.html(_paragraph("answer", text))


def text(text: str) -> None:
    st.html(_paragraph("text", text))


def aside(*texts: str) -> None:
    if any(texts):
        st.html("".join(_paragraph("aside", text) for text in texts if text))


def warnings(texts: Iterable[str]) -> None:
    if paragraphs := [_paragraph("warning", text) for text in texts if text]:
        st.html("".join(paragraphs))


def error(text: str) -> None:
    st.html(_paragraph("error", text, "alert"))


def verdict(good: bool | None, text: str) -> None:
    mark, kind = {True: ("✓", "good"), False: ("✗", "bad"), None: ("○", "mixed")}[good]
    st.html(_paragraph(f"verdict adlab-{kind}", f"{mark} {text}"))


def problem() -> None:
    """The refusal that a callback left, once. It always takes one place, so that what follows is not rebuilt."""
    message = st.session_state.pop("problem", "")
    error(message) if message else st.empty()
