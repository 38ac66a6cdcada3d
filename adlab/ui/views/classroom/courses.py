"""The lecturer's courses, and the members of each."""

from zoneinfo import available_timezones

import pandas as pd
import streamlit as st

from adlab.core.wording import count
from adlab.teaching.course.store import LONGEST_ID, LONGEST_TITLE, Course, Courses, Member
from adlab.teaching.names import LONGEST_NAME
from adlab.ui import state, widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Option
from adlab.ui.views.classroom import sign_in
from adlab.ui.widgets import say
from adlab.workspace import host

COURSE = Option("course", "Course")
MEMBER = Option("student", "Student")
NEW = 0
_ZONES = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


def _courses() -> Courses:
    return Courses(host().database)


def _titles() -> dict[int, str]:
    return {key: course.name for key, course in _courses().all().items()} | {NEW: "New course…"}


def chosen() -> Course | None:
    """Gives the course on screen, or None if a new one is being made.

    It writes even the newest course into the URL, so that a course made in another tab does not take its place.
    """
    if (key := COURSE.but(options=_titles()).value) == NEW:
        return None
    url.fill_in(COURSE.key, str(key))
    return _courses().get(key)


def _show(course: int) -> None:
    state.go("class", course=course)


def picker(course: Course | None) -> None:
    if len(titles := _titles()) > 1:
        shown = course.id if course else NEW
        widgets.pick(COURSE.title, shown, titles, _show, COURSE.key, width=220, label_visibility="collapsed")


def _fields(name: str, zone: str | None, key: str) -> None:
    st.text_input("Name of the course", name, LONGEST_TITLE, f"{key}-name", placeholder="Data mining, section A")
    place = _ZONES.index(zone if zone in _ZONES else "UTC")
    st.selectbox("Time zone of its due dates", _ZONES, place, key=f"{key}-zone")


def _create() -> None:
    course = _courses().create(st.session_state["new-course-name"], st.session_state["new-course-zone"])
    state.go("class", tab="now", course=course)


def new_course() -> None:
    say.answer("Make a course. It gets its own join code, members, live room, homework and grades.")
    with st.form("new-course", border=False, width=420):
        _fields("", st.context.timezone, "new-course")
        arguments = [sign_in.as_lecturer, _create]
        st.form_submit_button("Make the course", on_click=state.attempt, args=arguments, type="primary")


def _one_member(members: list[Member]) -> None:
    by_id = {member.id: member for member in members}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        one = by_id[widgets.select(MEMBER.but(options={each.id: each.name for each in members}), width=220)]

        def rename(name: str) -> None:
            sign_in.as_lecturer(_courses().rename, one, name)

        def set_id(text: str) -> None:
            sign_in.as_lecturer(_courses().set_student_id, one, text)

        label = "New name (Enter saves it)"
        widgets.bound(st.text_input, label, one.name, rename, f"rename-{one.id}", max_chars=LONGEST_NAME, width=220)
        label = "Student ID (Enter saves it)"
        widgets.bound(st.text_input, label, one.student_id, set_id, f"id-{one.id}", max_chars=LONGEST_ID, width=220)
        yes = f"Yes, delete {say.literal(one.name)} and all their work"
        sign_in.confirmed("Delete this student", yes, _courses().remove, one)


def _settings(course: Course) -> None:
    key = f"course-{course.id}"

    def save() -> None:
        _courses().describe(course.id, st.session_state[f"{key}-name"], st.session_state[f"{key}-zone"])

    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        _fields(course.name, course.zone, key)
        st.form_submit_button("Save", on_click=state.attempt, args=[sign_in.as_lecturer, save])
    sign_in.confirmed("Delete this course", "Yes, delete its members and grades", _courses().delete, course.id)


def members_of(course: Course) -> None:
    members = _courses().members(course.id)
    say.answer(f"{course.name} has {count(len(members), 'member')}. Its join code is {course.code}.")
    if members:
        _one_member(members)
        rows = [(each.name, each.student_id) for each in members]
        with st.container(width=680):
            widgets.table(pd.DataFrame(rows, columns=["Name", "Student ID"]), "The members")
    with widgets.folded("Rename or delete the course, or change its time zone", "course"):
        _settings(course)
