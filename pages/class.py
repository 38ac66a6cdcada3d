import streamlit as st

from adlab.teaching.course.store import Courses, Member
from adlab.ui import widgets
from adlab.ui.state.settings import PROJECTOR, Option
from adlab.ui.views.classroom import (
    assigning,
    challenge,
    courses,
    grades,
    homework,
    member,
    own_lessons,
    own_results,
    projector,
    sign_in,
)
from adlab.ui.widgets import say
from adlab.workspace import host

TAB = Option("tab", "Part of the class")
VISITOR_TABS = {"now": "Join", "challenge": "Challenge"}
STUDENT_TABS = {"now": "Now", "homework": "Homework", "challenge": "Challenge", "results": "My results"}
LECTURER_TABS = {
    "now": "Room",
    "homework": "Homework",
    "challenge": "Challenge",
    "grades": "Grades",
    "members": "Members",
    "lessons": "Lessons",
}
OF_A_COURSE = {
    "homework": assigning.show,
    "grades": grades.show,
    "members": courses.members_of,
    "lessons": own_lessons.show,
}


def choose_tab(titles: dict[str, str]) -> str:
    with beside_the_title:
        return TAB.but(options=titles).value if PROJECTOR.value else widgets.tabs(TAB.but(options=titles))


def for_the_lecturer() -> None:
    tab = choose_tab(LECTURER_TABS)
    course = courses.chosen()
    if not PROJECTOR.value:
        with beside_the_title:
            courses.picker(course)
            sign_in.sign_out_button()
    if tab == "challenge":
        challenge.show()
    elif not course:
        courses.new_course()
    elif tab == "now":
        own_row = st.container(horizontal=True, vertical_alignment="center")
        projector.show(course, beside_the_title if PROJECTOR.value and course.is_open else own_row)
    else:
        OF_A_COURSE[tab](course)


def for_a_member(seated: Member) -> None:
    tab, course = choose_tab(STUDENT_TABS), Courses(host().database).get(seated.course)
    with beside_the_title:
        member.course_picker(seated)
    if tab == "homework":
        homework.show(course, seated)
    elif tab == "challenge":
        challenge.show()
    elif tab == "results":
        own_results.show(course, seated)
    else:
        member.seat(course, seated)
        if not course.is_open:
            say.answer(
                f"You are in {course.name} as {seated.name}. This page follows when the lecturer opens the room."
            )
            homework.due_list(course, [work for work in homework.all_of(seated) if work.is_left_to_do])
        member.other_device()
    if tab == "now" and not course.is_open:
        with widgets.folded("Join another course", "join"):
            member.join_form(None)
        lecturer_fold()


def for_a_visitor() -> None:
    if choose_tab(VISITOR_TABS) == "challenge":
        challenge.show()
    else:
        say.answer(
            f"Give your name to join {invited.name}."
            if invited
            else "Join your course with the code from your lecturer."
        )
        member.join_form(invited)
    member.other_device()
    lecturer_fold()


def lecturer_fold() -> None:
    with widgets.folded("For the lecturer", "lecturer"):
        say.text(
            "Start adlab with --classroom, so that other devices can reach it. "
            "Then sign in to make a course, teach live, set homework and collect grades."
        )
        sign_in.form()


with st.container(horizontal=True, vertical_alignment="center", key="heading"):
    say.heading("Class", "")
    beside_the_title = st.container(horizontal=True, vertical_alignment="center", width="content")
say.warnings([host().problem and f"{host().problem} Courses and rounds will be lost when the server stops."])
known, invited = member.student().member, member.invited_to()
if sign_in.is_lecturer():
    for_the_lecturer()
elif known and not (member.JOIN.value and invited and invited.id != known.course):
    for_a_member(known)
else:
    for_a_visitor()
