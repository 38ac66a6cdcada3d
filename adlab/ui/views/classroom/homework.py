"""What is due for a student, and one assignment to work on."""

import streamlit as st

from adlab.core.wording import count
from adlab.teaching.course.assignments import Assignments
from adlab.teaching.course.homework import Homework
from adlab.teaching.course.store import Course, Member
from adlab.ui import state, widgets
from adlab.ui.state.settings import Number, Option
from adlab.ui.views.classroom import entering
from adlab.ui.views.lessons import asking, step_view
from adlab.ui.widgets import say
from adlab.workspace import host

ASSIGNMENT = Option("assignment", "Assignment")
STEP = Number("step", "Step", default=1, low=1)


def all_of(seated: Member) -> list[Homework]:
    assignments = Assignments(host().database).of(seated.course)
    return [Homework(host().database, assignment, seated) for assignment in assignments.values()]


def _afresh(work: Homework) -> Homework:
    return Homework(work.database, work.assignment, work.member)


def _go(work: Homework, number: int) -> None:
    state.go("class", tab="homework")
    step_view.restore({ASSIGNMENT.key: str(work.assignment.id), STEP.key: str(number)})


def _open(work: Homework) -> None:
    """Opens an assignment where the student left off.

    An unfinished lesson opens just after the last answer before its first open question, so that no slide is skipped.
    """
    if work.has_board:
        state.go("class", tab="challenge", round=work.assignment.round)
        return
    number = 1
    if not (work.assignment.round or work.is_finished):
        steps = enumerate(work.assignment.lesson.steps, 1)
        first_open = next(place for place, step in steps if step.kind != "slide" and place not in work.answers)
        number = max((place + 1 for place in work.answers if place < first_open), default=1)
    _go(work, number)


def due_list(course: Course, every: list[Homework]) -> None:
    for work in every:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            with st.container():
                say.answer(work.assignment.title)
                when = "The lecturer has closed it" if work.is_closed else f"Due on {course.when(work.due)}"
                say.text(f"{work.status}. {when}.")
            verb = "Look again" if not work.is_left_to_do else "Go on" if work.answers else "Start"
            kind = "primary" if work.is_left_to_do else "secondary"
            widgets.button(verb, _open, work, key=f"homework-{work.assignment.id}", width=110, type=kind)


def _deadline(course: Course, work: Homework) -> None:
    if not work.is_past_due:
        held = " The answers open after that." if work.assignment.holds_answers else ""
        say.aside(f"{work.status}. Due on {course.when(work.due)}.{held}")
    elif work.is_finished:
        say.aside(f"{work.status}. It was due on {course.when(work.due)}.")
    else:
        say.warnings([f"This was due on {course.when(work.due)}. What you send now is marked as late."])


@widgets.fragment
def _step(course: Course, drawn: Homework, number: int) -> None:
    work = _afresh(drawn)
    step, answer = work.step(number), work.answers.get(number)
    _deadline(course, work)
    say.section(f"Step {number} of {len(work.assignment.lesson.steps)}: {step.title}")

    def after_words() -> None:
        if not answer and step.kind != "slide":
            say.aside("Your first answer is the one that counts.")
        elif answer and answer.question.kind == "text" and work.shows_answers:
            say.text(answer.marking)

    answering = asking.Answering(
        work.question(number),
        answer.text if answer else None,
        work.shows_answers,
        give=lambda text: _afresh(work).answer(number, text),
        goal_met=lambda: work.meet_goal(number),
    )
    asking.show(step, answering, f"homework-{work.assignment.id}-{number}", after_words)


def _one(course: Course, work: Homework) -> None:
    steps = 0 if work.assignment.round else len(work.assignment.lesson.steps)
    number = STEP.but(high=steps).value
    with st.container(horizontal=True, vertical_alignment="center"):
        if steps:
            widgets.button("Back", _go, work, number - 1, disabled=number == 1)
            widgets.button("Next", _go, work, number + 1, disabled=number == steps)
        widgets.button("All homework", step_view.restore, {ASSIGNMENT.key: None, STEP.key: None}, type="tertiary")
        say.text(work.assignment.title)
    if steps:
        _step(course, work, number)
    elif work.is_closed:
        say.answer(
            f"The lecturer has closed this assignment. Your result: {work.grade_text or 'nothing was handed in'}."
        )
    else:
        _deadline(course, work)
        entering.hand_in_scores(work)


def show(course: Course, seated: Member) -> None:
    every = all_of(seated)
    here = {work.assignment.id: work for work in every if not work.has_board}
    if chosen := ASSIGNMENT.but(options=[None, *here]).value:
        _one(course, here[chosen])
    elif every:
        unfinished = sum(work.is_left_to_do for work in every)
        say.answer(
            f"You have {count(unfinished, 'assignment')} to finish." if unfinished else "You have nothing left to do."
        )
        due_list(course, every)
    else:
        say.answer("This course has no homework yet.")
