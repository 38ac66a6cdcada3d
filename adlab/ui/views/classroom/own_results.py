"""A student's own results. They do not show whether an answer is right until the student may know it."""

import pandas as pd
import streamlit as st

from adlab.teaching.course.gradebook import IN_CLASS_TITLE, step_title
from adlab.teaching.course.homework import Homework
from adlab.teaching.course.record import IN_CLASS, Answer, Record
from adlab.teaching.course.store import LONGEST_ID, Course, Courses, Member
from adlab.teaching.lessons.answers import Answers
from adlab.teaching.room.store import Room
from adlab.ui import widgets
from adlab.ui.state.visitor import workspace
from adlab.ui.views.classroom import homework
from adlab.ui.widgets import say
from adlab.workspace import host


def _grade(work: Homework) -> str:
    if work.shows_grade or work.grade is None:
        return work.grade_text
    when = "It shows when the round closes." if work.has_board else "It shows after the due date."
    return f"{when} It comes from rows that stay hidden until then." if work.assignment.round else when


def _marking(course: Course, answer: Answer) -> str:
    was_revealed = Room(host().database, course.id).phase(answer.place).is_revealed
    if not (was_revealed or answer.question.kind == "text" or Answers(workspace()).has_seen_answer(*answer.place)):
        return "The answer has not been shown yet."
    return answer.marking if answer.counts else f"{answer.marking} It does not count as a first prediction."


def show(course: Course, seated: Member) -> None:
    every = homework.all_of(seated)
    answers = [each for each in Record(host().database).answers(course.id, seated) if each.assignment == IN_CLASS]
    if not (every or answers):
        say.answer("You have no results yet.")
    if every:
        say.section("Homework")
        rows = [(work.assignment.title, work.status, _grade(work)) for work in every]
        widgets.table(pd.DataFrame(rows, columns=["Assignment", "Status", "Grade"]), "Your homework")
    if answers:
        say.section(IN_CLASS_TITLE)
        rows = [
            (f"{step_title(each.place)}: {each.question.title}", each.text, _marking(course, each)) for each in answers
        ]
        widgets.table(pd.DataFrame(rows, columns=["Question", "Your answer", "Result"]), "Your answers")

    def set_id(text: str) -> None:
        Courses(host().database).set_student_id(seated, text)

    label = "Your student ID or email (Enter saves it)"
    widgets.bound(st.text_input, label, seated.student_id, set_id, "own-id", max_chars=LONGEST_ID, width=320)
