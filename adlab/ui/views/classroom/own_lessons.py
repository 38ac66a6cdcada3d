"""The lessons that the lecturer adds to a course."""

from functools import partial

import streamlit as st

from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import Course
from adlab.ui import state, widgets
from adlab.ui.state.settings import Option
from adlab.ui.views.classroom import sign_in
from adlab.ui.views.lessons import uploading
from adlab.ui.widgets import say
from adlab.workspace import host

PREVIEWED = Option("lesson", "Preview a lesson")


def _keep(lessons: CourseLessons, name: str, source: str) -> None:
    state.go("class", lesson=lessons.add(name, source))


def show(course: Course) -> None:
    lessons = CourseLessons(host().database, course.id)
    with st.container(width=760):
        uploading.uploader(partial(sign_in.as_lecturer, _keep, lessons))
    say.aside(
        "Students meet a lesson of yours only in the room or as homework. To write one, start from a lesson's file."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = widgets.select(PREVIEWED.but(options=lessons.titles()), width=380)
        widgets.download("Its file", partial(lessons.source, key), f"{key.rpartition('/')[2]}.toml")
        if key in lessons.uploaded():
            sign_in.confirmed("Remove this lesson", "Yes, remove it. Homework and grades stay", lessons.remove, key)
    uploading.preview(key, lessons.all()[key])
