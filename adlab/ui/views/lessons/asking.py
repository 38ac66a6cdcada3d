"""One step for one student who works alone: its text, its picture, its question, and then its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import streamlit as st

from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.markup import as_html
from adlab.teaching.lessons.questions import LONGEST_ANSWER, Question
from adlab.teaching.lessons.step_run import worded
from adlab.ui import state, widgets
from adlab.ui.views.lessons import step_view
from adlab.ui.widgets import say

READING_WIDTH = 760
_MARKS = {True: ("✓", "good"), False: ("✗", "bad"), None: ("○", "mixed")}
_MOUNT = """
export default ({ data, parentElement }) => {
  const place = parentElement.querySelector(".lesson-place")
    ?? parentElement.appendChild(document.createElement("div"));
  place.className = "lesson-place";
  place.innerHTML = data;
};
"""


@dataclass(frozen=True)
class Answering:
    """A student's answer to one step, and the callbacks that record their work.

    The Lessons page, homework and a preview each record it in their own way.
    """

    question: Question
    given: str | None
    shows_answer: bool
    give: Callable[[str], object]
    goal_met: Callable[[], object] = lambda: None
    changed: Callable[[], None] = lambda: None


def _html(html: str, key: str) -> None:
    """Draws HTML. `st.html` would strip a formula, so a text with one is drawn by a component."""
    if "<math" in html:
        st.components.v2.component("lesson-text", js=_MOUNT, isolate_styles=False)(key=key, data=html)
    else:
        st.html(html)


def lesson_text(step: LessonStep | Question, text: str, key: str, is_question: bool = False) -> None:
    if text:
        _html(f'<div class="lesson-text{" lesson-question" * is_question}">{as_html(step, text)}</div>', key)


def feedback(step: LessonStep, question: Question, given: str | None, key: str) -> None:
    """Draws the right answer and its reasons, with a mark that says whether the given answer is right."""
    if text := question.feedback(given):
        mark, kind = _MARKS[None if given is None else question.is_right(given)]
        words = f'<div class="lesson-text">{as_html(step, text)}</div>'
        _html(f'<div class="lesson-feedback adlab-{kind}"><span>{mark}</span>{words}</div>', key)


def _typed_answer(answering: Answering, key: str) -> None:
    """Draws the form for a number or a written answer.

    A form sends the field together with the click, also on a phone, where the field may never lose the focus.
    """
    question, field = answering.question, f"{key}-answer"

    def send() -> None:
        state.attempt(lambda: answering.give(st.session_state[field]), beside=field)

    with st.form(f"{key}-form", border=False):
        if question.kind == "number":
            st.text_input("Your answer", key=field, autocomplete="off", width=260)
        else:
            st.text_area("Your answer", key=field, max_chars=LONGEST_ANSWER, height=140)
        say.aside(question.hint)
        st.form_submit_button("Send my answer", on_click=send, type="primary")
        say.problem(field)


def _ask(step: LessonStep, answering: Answering, key: str) -> None:
    if answering.question.kind == "choice":
        with st.container(horizontal=True):
            for place, choice in enumerate(answering.question.choices):
                widgets.button(say.literal(choice), answering.give, choice, key=f"choice-{place}-{key}", wrap=True)
        say.aside("Choose an answer. Then you can try it yourself." if step.has_view else "Choose an answer.")
    else:
        _typed_answer(answering, key)
    if step.needs_the_view_to_answer and (step.controls or step.show == "threshold"):
        say.aside("The question is about the view as it starts.")
        if step_view.tried():
            widgets.button("Go back to the start", _start_again, answering, key=f"{key}-again", type="tertiary")


def _start_again(answering: Answering) -> None:
    step_view.restore({})
    answering.changed()


def _words(step: LessonStep, answering: Answering, key: str) -> None:
    question, given = answering.question, answering.given
    lesson_text(step, step.text if question.mistake else worded(step, step.text), f"{key}-text")
    if question.kind == "slide":
        return
    lesson_text(step, question.wording, f"{key}-question", is_question=True)
    if given is None:
        _ask(step, answering, key)
        return
    ending = "" if question.kind == "text" or given.endswith(".") else "."
    st.html(f'<p class="adlab-text lesson-given">You said: {escape(given)}{ending}</p>')
    if answering.shows_answer:
        feedback(step, question, given, f"{key}-feedback")


def show(step: LessonStep, answering: Answering, key: str, after_words: Callable[[], object] = lambda: None) -> None:
    """Draws a step, with its words beside its view, or above it on a phone.

    `after_words` can add more below the words.
    """
    if step.has_view:
        words, view = st.container(key="lesson-step").columns([2, 3], gap="medium")
    else:
        words, view = st.container(width=READING_WIDTH), st.container()
    with words:
        _words(step, answering, key)
        after_words()
    with view:
        if answering.question.mistake:
            say.warnings([f"This step cannot run. {answering.question.mistake}"])
        elif answering.given is None and step.kind != "slide" and not step.needs_the_view_to_answer:
            step_view.picture(step, key)
        elif step_view.play(step, answering.changed, f"stage-{key}"):
            answering.goal_met()
