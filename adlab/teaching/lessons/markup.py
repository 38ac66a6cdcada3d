"""A lesson's text as HTML that runs no code and loads nothing."""

from html import escape

from adlab.teaching.lessons.files import LessonStep


def as_html(step: LessonStep, text: str) -> str:
    """`text` is one of the step's texts, with its figures filled in."""
    return f"<p>{escape(text)}</p>"
