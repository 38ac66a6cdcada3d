"""A student's side of a class: their name, their seat, and following the lecturer from any page."""

import streamlit as st

from adlab import live
from adlab.core.errors import AdlabError
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import LONGEST_ID, Course, Courses, Member
from adlab.teaching.lessons.questions import question_of
from adlab.teaching.names import LONGEST_NAME
from adlab.teaching.room.work import StepWork
from adlab.teaching.student import Student
from adlab.ui import state, widgets
from adlab.ui.seat import state_of
from adlab.ui.state import url, visitor
from adlab.ui.state.messages import tell
from adlab.ui.state.settings import Text
from adlab.ui.views.lessons import step_view
from adlab.ui.widgets import say
from adlab.workspace import host

JOIN = Text("join", "Join code")
_FOLLOWER = {
    "html": "<button hidden>Back to the class</button>",
    "css": """button { position: fixed; right: 1rem; bottom: 1rem; padding: 0.6rem 1rem; border: 0; border-radius: 2rem;
                       background: #6d3fc0; color: white; font: inherit; cursor: pointer; }""",
    "js": live.script("following.js")
    + "export default ({ data, parentElement }) => mountFollower(parentElement, data);",
}
_SEAT = {
    "html": live.asset("seat.html").replace("<!-- control -->", live.asset("control.html")),
    "css": live.asset("control.css") + live.asset("lesson.css") + live.asset("seat.css"),
    "js": live.script("seat.js")
    + """export default ({ data, parentElement, setStateValue }) =>
           mountSeat(parentElement.querySelector(".seat"), data, () => setStateValue("changed", Date.now()));""",
}


def student() -> Student:
    return Student(visitor.workspace(), host().database)


def follow() -> None:
    if student().member:
        st.components.v2.component("follower", **_FOLLOWER)(key="follower", data=url.base_path())  # type: ignore[arg-type]


def seat(course: Course, seated: Member) -> None:
    data = {"base": url.base_path(), "state": state_of(visitor.cookie())}
    st.components.v2.component("seat", **_SEAT)(key="seat", data=data, on_changed_change=lambda: None)  # type: ignore[arg-type]
    step = CourseLessons(host().database, course.id).steps().get(course.place)
    if not (course.is_open and step) or course.view or step.is_only_a_threshold:
        return
    work = StepWork(host().database, course.id, course.place)
    if work.may_try(seated, question_of(step)):
        step_view.in_the_room(step, course.place, lambda is_met: work.attempt(seated, "", is_met))


def invited_to() -> Course | None:
    """The course whose code is in the address."""
    try:
        return Courses(host().database).with_code(JOIN.value)
    except AdlabError:
        return None


def _join(invited: Course | None) -> None:
    fields = st.session_state
    student().join(invited.code if invited else fields["joining-code"], fields["joining-name"], fields["joining-id"])
    state.go("class", tab="now")
    url.show(url.view().with_settings({JOIN.key: None, "show-join": None}))


def join_form(invited: Course | None) -> None:
    if not visitor.cookie():
        say.error("This browser keeps no cookie, so the course cannot tell who you are. Allow cookies, and reload.")
        return
    with st.form("join", border=False, width=420):
        if not invited:
            st.text_input(JOIN.title, JOIN.value, 40, "joining-code", autocomplete="off")
        st.text_input("Your name", student().name, LONGEST_NAME, "joining-name")
        st.text_input("Student ID or email, if your lecturer asks for it", "", LONGEST_ID, "joining-id")
        st.form_submit_button("Join", on_click=state.attempt, args=[_join, invited], type="primary")
    say.aside(
        "The lecturer sees your name, your ID and your answers, from the room, from Lessons and from homework. "
        "They are kept until the lecturer deletes you or the course."
    )


def course_picker(seated: Member) -> None:
    courses = Courses(host().database)
    theirs = {each.id: courses.get(each.course) for each in sorted(student().memberships, key=lambda each: each.id)}
    if len(theirs) > 1:
        titles = {key: course.name + (" (live now)" if course.is_open else "") for key, course in theirs.items()}
        widgets.pick("Course", seated.id, titles, courses.choose, "own-course", width=260, label_visibility="collapsed")


def _move_here() -> None:
    student().move_here(st.session_state["moved-name"], st.session_state["moved-code"])
    tell(f"You are now {student().name} on this device too.")


def other_device() -> None:
    if not (fold := widgets.folded("Use my name on another device", "device")).open:
        return
    with fold:
        if code := student().code:
            say.text(f"Your name is {student().name}, and your code is {code}. Type both on the other device.")
        with (
            st.form("move", clear_on_submit=True, border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.text_input("Name from your first device", key="moved-name", autocomplete="off")
            st.text_input("Its code", key="moved-code", autocomplete="off")
            st.form_submit_button("Move it here", on_click=state.attempt, args=[_move_here])
