"""What the lecturer shows the room. Only the lecturer's own page is redrawn on a timer."""

import os
from functools import partial
from html import escape
from typing import Any
from urllib.parse import urljoin, urlsplit

import numpy as np
import segno
import streamlit as st

from adlab.charts import classroom as charts
from adlab.core.arrays import ANOMALY, NORMAL
from adlab.core.wording import count, decimal, so_many_have
from adlab.experiment.evaluate import evaluate
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import Course, Courses
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.questions import Question, question_of
from adlab.teaching.lessons.step_run import StepRun, worded
from adlab.teaching.room.store import Phase, Room
from adlab.teaching.room.thresholds import class_thresholds
from adlab.teaching.room.work import StepWork
from adlab.ui import widgets
from adlab.ui.state import url
from adlab.ui.state.settings import PROJECTOR, Flag
from adlab.ui.views.classroom import sign_in, steering
from adlab.ui.views.lessons import asking, step_view
from adlab.ui.widgets import say
from adlab.ui.widgets.control import payload_of
from adlab.ui.widgets.running import refusals_shown
from adlab.workspace import host

SECONDS_BETWEEN_LOOKS = 2  # drawing the charts takes the server's time from the students
MOST_NUMBERS = 6
NAMES = Flag("names", "Show names")


def _is_local(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1", None)


def join_address() -> str:
    """Gives the address at which students join.

    It is the one that the lecturer uses. If only this machine can open that, `ADLAB_CLASSROOM` takes its place, if set.
    """
    own = st.context.url or ""
    return urljoin(os.environ.get("ADLAB_CLASSROOM", own) if _is_local(own) else own, f"{url.base_path()}class")


def _joined(course: int) -> int:
    return len(Courses(host().database).members(course))


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _live_count(course: Course) -> None:
    joined = _joined(course.id)
    say.answer(f"{count(joined, 'student')} {'has' if joined == 1 else 'have'} joined {course.name}.")


def _invitation(course: Course) -> None:
    address = join_address()
    picture = segno.make_qr(f"{address}?join={course.code}").png_data_uri(scale=9)
    words = f"<p>{escape(address)}<br>Join code: {escape(course.code)}</p>"
    st.html(f'<div class="adlab-join"><img src="{picture}" alt="A QR code of the address">{words}</div>')
    _live_count(course)
    if _is_local(address):
        say.warnings(
            ["Only this machine can open that address. For a class, start adlab with --classroom and no --host."]
        )


def _phase_buttons(work: StepWork, step: LessonStep) -> None:
    phase = work.phase

    def offer(label: str, is_offered: bool, **changes: object) -> None:
        """Draws a button that moves the step on, disabled unless it is offered.

        Every button keeps its place, so that the second half of a double click never lands on another.
        """
        action = partial(Room(work.database, work.course).advance, work.place, **changes)
        sign_in.button(label, action, disabled=not is_offered)

    with st.container(horizontal=True, vertical_alignment="center"):
        if step.kind not in ("slide", "text"):
            offer("Show the votes", phase.tallies_shown < phase.ballot, tallies_shown=phase.ballot)
            offer("Vote again", phase.ballot == 1 and not phase.is_revealed, ballot=2)
        if step.has_view:
            offer("Let them try it", not phase.may_try, may_try=True)
        if step.kind != "slide":
            shown = {"is_revealed": True, "may_try": True, "tallies_shown": phase.ballot}
            offer("Reveal the answer", not phase.is_revealed, **shown)
        if step.is_only_a_threshold:
            offer("Reveal the test rows", phase.may_try and not phase.test_shown, test_shown=True)
        if phase.may_try and step.is_only_a_threshold:
            widgets.toggle(NAMES)


def _thresholds(work: StepWork, step: LessonStep) -> Any:
    """Draws the class's thresholds in two charts, and gives the container for the votes.

    That container is beside the charts, or below them once the test rows are shown and need the space.
    """
    result = evaluate(step.experiment, StepRun(step).data).result
    fit, axis, with_test = result.fit, payload_of(result).axis, work.phase.test_shown
    students = class_thresholds(fit, work.attempts())
    names = students["name"].tolist() if NAMES.value else []
    summary = f"{count(len(students), 'threshold')} placed."
    if with_test and len(students):
        summary += (
            f" Their median F1 is {decimal(students['f1'].median())} on the validation rows, "
            f"and {decimal(students['test_f1'].median())} on the test rows."
        )
    say.text(summary)
    scores, labels = fit.scores[fit.tuning_rows], fit.data.labels[fit.tuning_rows]
    rows = {label: axis.position(scores[labels == label]) for label in (NORMAL, ANOMALY)}
    ticks = {text: float(axis.position(np.array([fit.scale.parse(text)]))[0]) for text in axis.ticks()}
    left, right, beside = (*st.columns([1, 2]), st.container()) if with_test else st.columns(3)
    with left:
        figure = charts.on_the_scores(rows, axis.position(students["score"].to_numpy()), ticks, names)
        widgets.chart(figure, "The class's thresholds among the scores", "class-scores")
    with right:
        tp, fp = fit.sweep.tp[1:], fit.sweep.fp[1:]
        figure = charts.on_the_curve(tp / max(fit.sweep.anomalies, 1), tp / (tp + fp), students, names, with_test)
        widgets.chart(figure, "The class's thresholds on the precision-recall curve", "class-curve")
    return beside


def _votes(question: Question, phase: Phase, votes: list[dict[str, int]]) -> None:
    """Draws the votes once the lecturer shows them, and until then the choices.

    Written answers stay off the projector, because they are for the lecturer alone.
    """
    if phase.tallies_shown and question.kind in ("choice", "number"):
        choices = question.choices or sorted(list(votes[phase.tallies_shown - 1])[:MOST_NUMBERS], key=float)
        right = {each for each in choices if phase.is_revealed and question.is_right(each)}
        widgets.chart(charts.tally(choices, votes[: phase.tallies_shown], right), "The votes", "tally")
    elif question.choices:
        items = "".join(f"<li>{escape(choice)}</li>" for choice in question.choices)
        st.html(f'<ul class="adlab-choices">{items}</ul>')


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _live_results(course: Course, work: StepWork, step: LessonStep) -> None:
    with refusals_shown():
        phase, joined = work.phase, _joined(course.id)
        votes = [work.tally(ballot + 1) for ballot in range(phase.ballot)]
        again = " again" if phase.ballot > 1 else ""
        voted = "" if step.kind == "slide" else f"{so_many_have(sum(votes[-1].values()), joined)} voted{again}. "
        if not phase.test_shown:
            say.text(f"{voted}Join at {join_address()} with the code {course.code}.")
        if phase.may_try and step.goal and not phase.test_shown:
            met = sum(attempt.goal_met for attempt in work.attempts())
            goal = f": {step.goal.text}" if step.is_only_a_threshold else "."  # else the view shows the goal
            say.verdict(None, f"{so_many_have(met, joined)} met the goal{goal}")
        has_thresholds = phase.may_try and step.is_only_a_threshold and work.attempts()
        with _thresholds(work, step) if has_thresholds else st.container():
            _votes(question_of(step), phase, votes)


def _lesson_step(course: Course, step: LessonStep) -> None:
    work, question = StepWork(host().database, course.id, course.place), question_of(step)
    _phase_buttons(work, step)
    phase = work.phase
    if question.mistake:
        say.warnings([f"This step cannot run, so its answers are not graded. {question.mistake}"])
    has_view = step.has_view and not question.mistake
    is_side_by_side = has_view and not (phase.may_try and step.is_only_a_threshold)
    words, view = st.columns([2, 3], gap="large") if is_side_by_side else (st.container(), st.container())
    with words:
        if step.kind == "slide" or not (has_view and phase.may_try):
            asking.lesson_text(step, step.text if question.mistake else worded(step, step.text), "room-text")
        asking.lesson_text(step, question.wording, "room-question", is_question=True)
        if phase.is_revealed and not phase.test_shown:
            asking.feedback(step, question, None, "room-answer")
        _live_results(course, work, step)
    with view:
        if has_view and (phase.may_try or step.kind == "slide" or step.needs_the_view_to_answer):
            step_view.in_the_room(step, course.place)
        elif has_view:
            step_view.picture(step, "room")


def show(course: Course, controls: Any) -> None:
    """Draws the lecturer's view of the room. `controls` is the row for the buttons that move the room."""
    room = steering.room_of(course)
    if not course.is_open:
        with controls:
            sign_in.button("Open the room", room.open, type="primary")
            say.text("While it is open, the students' pages follow yours, and you see their votes and thresholds.")
        _invitation(course)
        return
    with controls:
        steering.step_picker(course)
        if not PROJECTOR.value:
            sign_in.confirmed("Close the room", "Yes, close it. The grades stay", room.close)
    if course.view:
        say.warnings(["The students are on the page that you sent."])
    if step := CourseLessons(host().database, course.id).steps().get(course.place):
        _lesson_step(course, step)
    else:
        _invitation(course)
        say.aside("To show any other page to the students, open it and press “Send to the room”.")
