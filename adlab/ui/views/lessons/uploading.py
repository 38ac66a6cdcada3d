"""A lecturer's lesson, from the upload to the preview."""

from collections.abc import Callable

import streamlit as st

from adlab.core.wording import count
from adlab.teaching.lessons.files import LARGEST_LESSON, Lesson
from adlab.teaching.lessons.questions import question_of
from adlab.teaching.lessons.tables import TABLE_TYPES
from adlab.teaching.lessons.uploads import UploadedLesson, examined
from adlab.ui import state, widgets
from adlab.ui.state import uploads
from adlab.ui.views.lessons import asking, step_view
from adlab.ui.widgets import say
from adlab.ui.widgets.inputs import use_up, used_once

_UPLOADER = "lesson-upload"


def uploader(keep: Callable[[str, str], object]) -> None:
    """Draws the uploader for a lesson, and shows the lesson's mistakes.

    If the lesson can be read, `keep` gets its key and its source.
    """

    def receive(files: list[uploads.Upload]) -> None:
        st.session_state.pop("uploaded_lesson", None)
        lesson = examined({file.name: file.raw for file in files})
        if lesson.source is not None:
            keep(lesson.key, lesson.source)
        st.session_state.uploaded_lesson = lesson

    def arrived() -> None:
        if st.session_state.get(used_once(_UPLOADER)):
            state.attempt(receive, [uploads.take(file) for file in use_up(_UPLOADER)], beside=_UPLOADER)

    st.file_uploader(
        "A lesson file, together with any tables that it names",
        type=["toml", *TABLE_TYPES],
        accept_multiple_files=True,
        max_upload_size=LARGEST_LESSON // 10**6,
        key=used_once(_UPLOADER),
        on_change=arrived,
    )
    say.problem(_UPLOADER)
    if "uploaded_lesson" in st.session_state:
        _report(st.session_state.uploaded_lesson)


def _report(lesson: UploadedLesson) -> None:
    mistakes = count(len(lesson.mistakes), "mistake")
    if lesson.source is None:
        say.verdict(False, f"{lesson.name} has {mistakes}, and was not added. Correct it, and upload it again.")
    elif lesson.mistakes:
        say.verdict(None, f"{lesson.name} was added, but it has {mistakes}. Correct it, and upload it again.")
    else:
        say.verdict(True, f"{lesson.name} was added. Every step ran, and no mistake was found.")
    say.warnings(lesson.mistakes)


def preview(key: str, lesson: Lesson) -> None:
    """Steps through the lesson as a student would. Nothing is recorded."""
    place, given = f"preview-step-{key}", f"preview-answer-{key}"
    number = min(st.session_state.get(place, 1), len(lesson.steps))
    step = lesson.steps[number - 1]
    question = question_of(step)

    def go(to: int) -> None:
        st.session_state[place] = to
        st.session_state.pop(given, None)
        step_view.restore({})

    def give(answer: str) -> None:
        st.session_state[given] = question, question.accepted(answer)

    with st.container(horizontal=True):
        widgets.button("Back", go, number - 1, key="preview-back", disabled=number == 1)
        widgets.button("Next", go, number + 1, key="preview-next", disabled=number == len(lesson.steps))
        widgets.button("Reset this step", go, number, key="preview-reset", type="tertiary")
    say.section(f"Step {number} of {len(lesson.steps)}: {step.title}")
    answered, answer = st.session_state.get(given, (None, None))
    # An answer does not count for another question that a new upload has put in its place.
    answering = asking.Answering(question, answer if answered == question else None, True, give)
    asking.show(step, answering, f"preview-{key}-{number}")
