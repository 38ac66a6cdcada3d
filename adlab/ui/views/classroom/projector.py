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
from adlab.core.wording import count, decimal
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate
from adlab.teaching.lessons import library
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.step_run import StepRun, at_the_start, worded
from adlab.teaching.room.asked import record
from adlab.teaching.room.store import Phase, Room, Rooms
from adlab.teaching.room.thresholds import class_thresholds
from adlab.teaching.room.work import StepWork
from adlab.ui import widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Flag
from adlab.ui.views.classroom import sign_in
from adlab.ui.views.lessons import step_view
from adlab.ui.widgets import say
from adlab.ui.widgets.control import payload_of
from adlab.ui.widgets.running import refusals_shown
from adlab.workspace import host

SECONDS_BETWEEN_LOOKS = 2  # drawing the charts takes the server's time from the students
NAMES = Flag("names", "Show names")


def _is_local(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1", None)


def join_address() -> str:
    """The lecturer's own address, unless only this machine can open that."""
    own = st.context.url or ""
    return urljoin(os.environ.get("ADLAB_CLASSROOM", own) if _is_local(own) else own, f"{url.base_path()}room")


def _joined(room: Room) -> int:
    return len(Rooms(host().database).members(room.id))


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _live_count(room: Room) -> None:
    joined = _joined(room)
    say.answer(f"{count(joined, 'student')} {'has' if joined == 1 else 'have'} joined.")


def invitation(room: Room) -> None:
    address = join_address()
    code = segno.make_qr(address).png_data_uri(scale=9)
    st.html(f'<div class="adlab-join"><img src="{code}" alt="A QR code of the address"><p>{escape(address)}</p></div>')
    _live_count(room)
    if _is_local(address):
        say.warnings(
            ["Only this machine can open that address. For a class, start adlab with --classroom and no --host."]
        )


def _phase_buttons(work: StepWork, step: LessonStep) -> None:
    phase = work.phase

    def offer(label: str, is_offered: bool, **changes: object) -> None:
        """Every button keeps its place, so that the second half of a double click never lands on another."""
        action = partial(Rooms(work.database).advance, work.room, work.place, **changes)
        sign_in.button(label, action, disabled=not is_offered)

    with st.container(horizontal=True, vertical_alignment="center"):
        offer("Show the votes", phase.tallies_shown < phase.ballot, tallies_shown=phase.ballot)
        offer("Vote again", phase.ballot == 1 and not phase.is_revealed, ballot=2)
        offer("Let them try it", not phase.may_try, may_try=True)
        offer("Reveal the answer", not phase.is_revealed, is_revealed=True, may_try=True, tallies_shown=phase.ballot)
        if step.is_only_a_threshold:
            offer("Reveal the test rows", phase.may_try and not phase.test_shown, test_shown=True)
        if phase.may_try and step.is_only_a_threshold:
            widgets.toggle(NAMES)


def _thresholds(work: StepWork, step: LessonStep) -> Any:
    """Gives the place for the votes: beside its two charts, or below them once the test rows need the room."""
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


def _votes(step: LessonStep, phase: Phase, votes: list[dict[str, int]]) -> None:
    if phase.tallies_shown:
        right = remember(at_the_start, step)[0] if phase.is_revealed else None
        widgets.chart(charts.tally(step.choices, votes[: phase.tallies_shown], right), "The votes", "tally")
    else:
        choices = "".join(f"<li>{escape(choice)}</li>" for choice in step.choices)
        st.html(f'<ul class="adlab-choices">{choices}</ul>')


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _live_results(room: Room, work: StepWork, step: LessonStep) -> None:
    with refusals_shown():
        phase, joined = work.phase, _joined(room)
        votes = [work.tally(ballot + 1) for ballot in range(phase.ballot)]
        again = " again" if phase.ballot > 1 else ""
        if not phase.test_shown:
            say.text(f"{sum(votes[-1].values()):,} of {joined:,} have voted{again}. Join at {join_address()}")
        if phase.may_try and step.goal and not phase.test_shown:
            met = sum(attempt.goal_met for attempt in work.attempts())
            goal = f": {step.goal.text}" if step.is_only_a_threshold else "."  # otherwise it stands beside this
            say.verdict(None, f"{met:,} of {joined:,} have met the goal{goal}")
        has_thresholds = phase.may_try and step.is_only_a_threshold and work.attempts()
        with _thresholds(work, step) if has_thresholds else st.container():
            _votes(step, phase, votes)


def lesson_step(room: Room, step: LessonStep) -> None:
    work = StepWork(host().database, room.id, room.place)
    _phase_buttons(work, step)
    say.warnings([record(work, library.lessons()[0]).mistake])
    if not work.phase.may_try:
        say.text(worded(step, step.text))
    say.answer(worded(step, step.question))
    if work.phase.is_revealed and not work.phase.test_shown:
        say.verdict(True, "The answer: {}. {}".format(*at_the_start(step)))
    is_side_by_side = work.phase.may_try and not step.is_only_a_threshold
    results, view = st.columns([1, 2], gap="large") if is_side_by_side else (st.container(), st.container())
    with results:
        _live_results(room, work, step)
    if work.phase.may_try:
        with view:
            step_view.in_the_room(step, room.place)
