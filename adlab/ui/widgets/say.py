"""Draws sentences on a page. All are escaped, so that a user's text is never read as Markdown or HTML."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from adlab.ui.state.messages import take_problem


def _paragraph(kind: str, text: str, role: str = "") -> str:
    attribute = f' role="{role}"' if role else ""
    return f'<p class="adlab-{kind}"{attribute}>{escape(text)}</p>'


def literal(text: str) -> str:
    """Escapes Markdown, so that a text appears as it is in a widget's label.

    Streamlit reads every label as Markdown.
    """
    return re.sub(r"[!-/:-@[-`{-~]", r"\\\g<0>", text)


def heading(title: str, question: str) -> None:
    st.html(f'<div class="adlab-heading"><h1>{escape(title)}</h1><p>{escape(question)}</p></div>')


def section(title: str) -> None:
    st.html(f'<h2 class="adlab-section">{escape(title)}</h2>')


def answer(text: str) -> None:
    st.html(_paragraph("answer", text))


def text(text: str) -> None:
    st.html(_paragraph("text", text))


def formula(*lines: str) -> None:
    st.html("".join(_paragraph("formula", line) for line in lines))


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


def problem(beside: str) -> None:
    """Shows the error of the control with this key, if it has one. Each error is shown once."""
    if message := take_problem(beside):
        error(message)


def messages(problem: str, notices: Iterable[str]) -> None:
    paragraphs = [_paragraph("error", problem, "alert")] if problem else []
    if notice := " ".join(notices):
        paragraphs.append(_paragraph("notice", notice, "status"))
    if paragraphs:
        st.html("".join(paragraphs))
