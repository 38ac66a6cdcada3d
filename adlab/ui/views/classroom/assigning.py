"""The lecturer sets an assignment, and follows how the class gets on with it."""

from datetime import datetime, time, timedelta
from time import time as now

import pandas as pd
import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.wording import so_many_have
from adlab.teaching.course.assignments import Assignment, Assignments, Terms
from adlab.teaching.course.gradebook import Gradebook
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import LONGEST_TITLE, Course, Member
from adlab.ui import state, widgets
from adlab.ui.state.messages import tell
from adlab.ui.state.settings import Option
from adlab.ui.views.classroom import rounds, sign_in
from adlab.ui.views.classroom.homework import ASSIGNMENT
from adlab.ui.widgets import say
from adlab.workspace import host

NEW = 0
KIND = Option(
    "work", "What is it?", options={"lesson": "A lesson", "round": "A challenge round", "scores": "A file of scores"}
)
_OWN_SEEDS = {
    "lesson": "Give each student their own seed, so that a copied figure is wrong",
    "round": "Give each student their own order of test rows, so that a copied file is wrong",
}


def _assignments() -> Assignments:
    return Assignments(host().database)


def _due_fields(course: Course, due: datetime, key: str) -> None:
    st.date_input("Due on", due.date(), key=f"{key}-day", format="YYYY-MM-DD", width=160)
    st.time_input(f"At ({say.literal(course.zone)})", due.time(), key=f"{key}-time", step=60, width=200)


def _due(course: Course, key: str) -> float:
    day, hour = st.session_state[f"{key}-day"], st.session_state[f"{key}-time"]
    if day is None or hour is None:
        raise AdlabError("Give a day and a time.")
    return course.seconds(datetime.combine(day, hour))


def _assign(course: Course, kind: str) -> None:
    fields, due = st.session_state, _due(course, "new")
    has_own_seeds, holds_answers = fields["new-seeds"], kind != "round" and fields["new-held"]
    if kind == "lesson":
        lesson = CourseLessons(host().database, course.id).all().get(fields["new-lesson"])
        title = fields["new-title"] or (lesson.title[:LONGEST_TITLE] if lesson else "")
        made = _assignments().add_lesson(
            course.id, Terms(title, due, has_own_seeds, holds_answers), fields["new-lesson"]
        )
    else:
        terms, rows = (
            Terms(fields["new-title"], due, has_own_seeds, holds_answers),
            rounds.rows_from(fields["new-data"]),
        )
        made = _assignments().add_round(course.id, terms, rows, fields["new-limit"], has_board=kind == "round")
    state.go("class", assignment=made)


def _new(course: Course) -> None:
    kind = widgets.tabs(KIND)
    with st.form("new-assignment", border=False, width=640):
        if kind == "lesson":
            titles = CourseLessons(host().database, course.id).titles()
            st.selectbox("Lesson", titles, format_func=titles.__getitem__, key="new-lesson")
        else:
            with st.container(horizontal=True):
                rounds.data_picker("new-data")
                st.number_input("Entries each", 1, 50, 5, key="new-limit", width=130)
        usual_name = "The lesson's title" if kind == "lesson" else None
        st.text_input("Name of the assignment", max_chars=LONGEST_TITLE, key="new-title", placeholder=usual_name)
        with st.container(horizontal=True):
            _due_fields(course, datetime.combine(course.clock(now()) + timedelta(days=7), time(23, 59)), "new")
        st.checkbox(_OWN_SEEDS["lesson" if kind == "lesson" else "round"], True, key="new-seeds")
        if kind != "round":
            held = "answers and grades" if kind == "lesson" else "each file's ROC-AUC on the public rows"
            st.checkbox(f"Hold back {held} until the due date", True, key="new-held")
        arguments = [sign_in.as_lecturer, _assign, course, kind]
        st.form_submit_button("Assign it", on_click=state.attempt, args=arguments, type="primary")
    if kind != "lesson":
        say.aside(f"The grade is the ROC-AUC on rows whose labels are hidden. {rounds.ABOUT_THE_DATA}")


def _dates(course: Course, assignment: Assignment, members: list[Member]) -> None:
    key, by_id = f"due-{assignment.id}", {member.id: member for member in members}

    def save() -> None:
        due = _due(course, key)
        if member := by_id.get(st.session_state[f"{key}-for"]):
            _assignments().extend(assignment, member, None if due == assignment.due else due)
        else:
            _assignments().move_due_date(assignment.id, due)
        tell(f"For {member.name if member else 'the class'}, it is now due on {course.when(due)}.")

    whom = {0: "The whole class"} | {member.id: member.name for member in members}
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("For", whom, format_func=whom.__getitem__, key=f"{key}-for", width=220)
        _due_fields(course, course.clock(assignment.due), key)
        st.form_submit_button("Set the due date", on_click=state.attempt, args=[sign_in.as_lecturer, save])
    say.aside("To take an extension back, give that student the due date of the class.")


def _progress(course: Course, assignment: Assignment) -> None:
    book = Gradebook(host().database, course.id)
    every = book.homework(assignment)
    finished = sum(work.is_finished for work in every)
    say.answer(f"{so_many_have(finished, len(every))} finished. It is due on {course.when(assignment.due)}.")
    if waiting := sum(work.awaits_grading for work in every):
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.button(
                f"Grade the written answers ({waiting:,})", lambda: state.go("class", tab="grades", part="written")
            )
    students, questions = st.columns(2, gap="large")
    with students:
        table = pd.DataFrame(
            [(work.member.name, work.status, work.grade_text) for work in every], columns=["Name", "Status", "Grade"]
        )
        extensions = [f"{course.clock(work.due):%Y-%m-%d %H:%M}" if work.due > assignment.due else "" for work in every]
        widgets.table(table.assign(Extension=extensions) if any(extensions) else table, "Who has finished")
    if len(hardest := book.hardest(assignment.id)):
        with questions:
            widgets.table(hardest, "The questions, the hardest first")
    store = rounds.shared_store()
    is_closed = bool(assignment.round and store.round(assignment.round).closed)
    if is_closed:
        say.aside("You have closed this round, so it takes no more entries.")
    else:
        with widgets.folded("Change the due date, or give one student an extension", "due"):
            _dates(course, assignment, book.members)
    with st.container(horizontal=True):
        if assignment.round and not is_closed:
            sign_in.confirmed("Close this round", "Yes, end it and show the grades", store.close, assignment.round)
        sign_in.confirmed("Delete this assignment", "Yes, delete all work on it", _assignments().delete, assignment)


def show(course: Course) -> None:
    assignments = _assignments().of(course.id)
    titles = {key: each.title for key, each in assignments.items()} | {NEW: "New assignment…"}
    chosen = ASSIGNMENT.but(options=titles).value

    def choose(key: int) -> None:
        state.go("class", assignment=key)

    if assignments:
        with st.container(horizontal=True):
            widgets.pick(
                ASSIGNMENT.title, chosen, titles, choose, "assignment", width=380, label_visibility="collapsed"
            )
            if chosen != NEW:
                widgets.button("New assignment", choose, NEW)
    else:
        say.answer("Set the first assignment.")
    if chosen == NEW:
        _new(course)
    else:
        _progress(course, assignments[chosen])
