"""One step for one student who works alone: its text, its picture, its question, and then its answer."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.markup import as_html
from adlab.teaching.lessons.questions import Question
from adlab.teaching.lessons.step_run import worded
from adlab.ui import widgets
from adlab.ui.views.lessons import step_view
from adlab.ui.widgets import say


@dataclass(frozen=True)
class Answering:
    """Where the student stands on a step, and where their work goes: the Lessons page, homework, or a preview."""

    question: Question
    given: str | None
    shows_answer: bool
    give: Callable[[str], object]
    goal_met: Callable[[], object] = lambda: None
    changed: Callable[[], None] = lambda: None


def lesson_text(step: LessonStep, text: str, key: str, is_question: bool = False) -> None:
    st.html(as_html(step, text))


def show(step: LessonStep, answering: Answering, key: str) -> None:
    question = answering.question
    lesson_text(step, worded(step, step.text), f"{key}-text")
    if answering.given is None:
        say.answer(question.wording)
        with st.container(horizontal=True):
            for place, choice in enumerate(question.choices):
                widgets.button(say.literal(choice), answering.give, choice, key=f"choice-{place}")
        say.aside("Choose an answer. Then you can try it yourself.")
        return
    say.text(f"{question.wording} You said: {answering.given}.")
    with st.container():
        if answering.shows_answer:
            say.verdict(question.is_right(answering.given), question.feedback(answering.given))
    if step_view.play(step, answering.changed, f"stage-{key}"):
        answering.goal_met()
