"""The lecturer's gradebook: its table and files, the written answers, and filling in Moodle's or Canvas's."""

from collections.abc import Callable
from html import escape

import pandas as pd
import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import count
from adlab.sharing.writing import excel_bytes
from adlab.teaching.course.gradebook import Gradebook, step_title
from adlab.teaching.course.record import IN_CLASS, Answer, Record
from adlab.teaching.course.store import Course
from adlab.teaching.lessons import library
from adlab.teaching.lessons.questions import LONGEST_ANSWER
from adlab.ui import state, widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Option
from adlab.ui.views.classroom import filling, sign_in
from adlab.ui.views.lessons import asking
from adlab.ui.widgets import say
from adlab.workspace import host

PART = Option(
    "part",
    "Part",
    options={
        "totals": "Gradebook",
        "hardest": "Hardest questions in class",
        "written": "Written answers",
        "fill": "Moodle or Canvas",
    },
)
WRITTEN = Option("answer", "Answer")


def _files(course: Course) -> None:
    def offer(label: str, table: Callable[[Gradebook], pd.DataFrame], name: str) -> None:
        write = excel_bytes if name.endswith("xlsx") else csv_bytes
        widgets.download(label, lambda: write(table(Gradebook(host().database, course.id))), name)

    with st.container(horizontal=True):
        offer("Gradebook, CSV", Gradebook.whole, f"gradebook-{course.id}.csv")
        offer("Gradebook, Excel", Gradebook.whole, f"gradebook-{course.id}.xlsx")
        offer("Every answer, CSV", Gradebook.every_answer, f"answers-{course.id}.csv")


def _totals(book: Gradebook) -> None:
    _files(book.course)
    mistakes = {
        f"{step_title(each.place)} is not graded. {each.question.mistake}"
        for each in book.answers
        if each.question.mistake
    }
    say.warnings(sorted(mistakes))
    widgets.table(book.totals(), "The grades", decimals=None, blank="")
    lessons = [each for each in book.assignments.values() if not each.round]
    say.aside(" ".join(f"“{each.title}” has {count(each.questions + each.goals, 'point')}." for each in lessons))
    say.aside(
        "“Right predictions” and “Goals met” count the work in the room and on Lessons. The files also have each step."
    )


def _grade(answer: Answer) -> None:
    fields = st.session_state
    Record(host().database).grade(answer.id, fields[f"points-{answer.id}"], fields[f"comment-{answer.id}"])
    url.show(url.view().with_settings({WRITTEN.key: None}))


def _written(book: Gradebook) -> None:
    written = [each for each in book.answers if each.question.kind == "text"]
    if not written:
        say.answer("Nobody has sent a written answer yet.")
        return
    # Answers without a grade come first, so that saving a grade brings up the next one.
    written.sort(key=lambda each: (each.points is not None, each.assignment, each.place))
    waiting = sum(each.points is None for each in written)
    say.answer(f"You have {count(waiting, 'answer')} left to grade." if waiting else "All written answers are graded.")
    names = {member.id: member.name for member in book.members}
    titles = {each.id: f"{names[each.member]}: {each.question.title} ({book.part_of(each)})" for each in written}
    chosen = widgets.select(WRITTEN.but(options=titles), width=640, label_visibility="collapsed")
    answer = next(each for each in written if each.id == chosen)
    with st.form(f"grade-{answer.id}", width=760):
        asking.lesson_text(answer.question, answer.question.wording, "graded-question", is_question=True)
        say.aside("" if answer.points is None else "You have graded this answer. You can change the grade.")
        st.html(f'<p class="adlab-formula lesson-given">{escape(answer.text)}</p>')
        asking.lesson_text(answer.question, answer.question.feedback(None), "graded-model")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            points = 1.0 if answer.points is None else answer.points
            st.number_input("Points, 0 to 1", 0.0, 1.0, points, 0.25, key=f"points-{answer.id}", width=150)
            st.text_input("Comment for the student", answer.comment, LONGEST_ANSWER, f"comment-{answer.id}")
            arguments = [sign_in.as_lecturer, _grade, answer]
            st.form_submit_button("Save the grade", on_click=state.attempt, args=arguments, type="primary")


def show(course: Course) -> None:
    Record(host().database).complete_old_votes(library.every_step())
    book = Gradebook(host().database, course.id)
    if not book.members:
        say.answer(f"Nobody has joined yet. The join code is {course.code}.")
        return
    part = widgets.tabs(PART)
    if part == "totals":
        _totals(book)
    elif part == "written":
        _written(book)
    elif part == "fill":
        filling.fill_in(book.totals(), f"fill-{course.id}")
    elif len(hardest := book.hardest(IN_CLASS)):
        widgets.table(hardest, "The questions, the hardest first")
    else:
        say.answer("Nobody has answered a question in the room or on Lessons yet.")
