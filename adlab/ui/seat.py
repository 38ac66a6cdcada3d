"""What a student sees and sends in the live room.

Plain HTTP routes serve it, because a Streamlit run for each student would overload the server.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from cachetools.func import ttl_cache

from adlab.core.errors import AdlabError
from adlab.experiment.evaluate import evaluate
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import Course, Courses
from adlab.teaching.lessons.answers import Answers
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.markup import as_html
from adlab.teaching.lessons.questions import Question, question_of
from adlab.teaching.lessons.step_run import StepRun, worded
from adlab.teaching.room.store import Phase
from adlab.teaching.room.work import StepWork
from adlab.teaching.student import Student
from adlab.ui.widgets.control import payload_of
from adlab.workspace import Database, host

MOST_THRESHOLDS = 1500  # more than a slider has stops


class _Control(NamedTuple):
    payload: dict[str, Any]
    exact_text: str
    meets_goal: bool


def _control(step: LessonStep, threshold: str) -> _Control:
    run = StepRun(step).with_threshold(threshold) if threshold else StepRun(step)
    result = evaluate(run.step.experiment, run.data).result
    return _Control(payload_of(result).current(result), result.line.text, run.meets_goal())


@ttl_cache(10, ttl=600)
def _controls_of(step: LessonStep) -> Callable[[str], _Control]:
    """Gives a function that works out this step's control at a threshold.

    A class tries the same stops of the slider again and again, so the function caches its results.
    """
    return lru_cache(MOST_THRESHOLDS)(partial(_control, step))


@dataclass(frozen=True, eq=False)
class _LiveStep:
    """The lesson step that the room is on. `public` is what every student may see from the start."""

    step: LessonStep
    question: Question
    work: StepWork
    public: dict[str, Any]
    control_at: Callable[[str], _Control]


@ttl_cache(100, ttl=2)
def _live_step(database: Database, course: Course) -> _LiveStep | None:
    if not course.is_open or course.view or not (step := CourseLessons(database, course.id).steps().get(course.place)):
        return None
    question = question_of(step)
    public = {
        "place": course.place,
        "title": step.title,
        "text": as_html(step, step.text if question.mistake else worded(step, step.text)),
        "kind": question.kind,
        "question": as_html(step, question.wording),
        "hint": question.hint,
        "choices": question.choices,
    }
    return _LiveStep(step, question, StepWork(database, course.id, course.place), public, _controls_of(step))


@ttl_cache(100, ttl=1)
def _tallies(live: _LiveStep, phase: Phase) -> list[list[int]]:
    """Counts the votes of each ballot that the lecturer has shown. It is cached, as every seat asks every second."""
    choices = live.question.choices
    tallies = [live.work.tally(ballot + 1) for ballot in range(phase.tallies_shown) if choices]
    return [[tally.get(choice, 0) for choice in choices] for tally in tallies]


def state_of(token: str | None) -> dict[str, Any]:
    try:
        return Seat(token).state()
    except NotSeatedError:
        return {"name": None}


class NotSeatedError(AdlabError):
    pass


class Seat:
    """One student's place in the live room.

    It gives out only the student's own answers, and what the lecturer has revealed.
    """

    def __init__(self, token: str | None) -> None:
        database = host().database
        self._workspace = host().workspace(token or "")
        if not (token and (member := Student(self._workspace, database).member)):
            raise NotSeatedError("You are not in the course. Join it again.")
        self._member, self._course = member, Courses(database).get(member.course)
        self._live = _live_step(database, self._course)

    def state(self) -> dict[str, Any]:
        return {
            "name": self._member.name,
            "isLive": bool(self._course.is_open),
            "move": f"{self._course.id}/{self._course.moves}",
            "view": self._course.view if self._course.is_open else "",
            "step": self._live and self._step_state(self._live),
        }

    def _step_state(self, live: _LiveStep) -> dict[str, Any]:
        phase, votes, question = live.work.phase, live.work.votes_of(self._member), live.question
        stage = ""
        if live.step.has_view and phase.may_try and live.work.may_try(self._member, question):
            stage = "browser" if live.step.is_only_a_threshold else "server"
        answer = None
        if phase.is_revealed:
            last_vote = next(reversed(votes.values()), None)
            answer = {
                "right": question.right,
                "isRight": last_vote and question.is_right(last_vote),
                "reasons": as_html(live.step, question.feedback(last_vote)),
            }
        return live.public | {
            "ballot": phase.ballot,
            "vote": votes.get(phase.ballot),
            "tallies": _tallies(live, phase),
            "answer": answer,
            "stage": stage,
        }

    def _open_step(self, sent: dict[str, Any]) -> _LiveStep:
        if not (self._live and sent.get("place") == list(self._course.place)):
            raise AdlabError("The class has moved on to another step.")
        return self._live

    def vote(self, sent: dict[str, Any]) -> dict[str, Any]:
        live = self._open_step(sent)
        if not isinstance(sent["choice"], str):
            raise AdlabError("That is not one of the choices.")
        knows_answer = Answers(self._workspace).has_seen_answer(*live.work.place)
        live.work.vote(self._member, live.question, sent["choice"], knows_answer)
        return self.state()

    def threshold(self, sent: dict[str, Any]) -> dict[str, Any]:
        """Records the threshold at which the student let go of the slider, and gives the control's new state.

        If no threshold was sent, it gives all that the control needs to start.
        """
        live, released = self._open_step(sent), sent.get("setting")
        if not (live.work.may_try(self._member, live.question) and live.step.is_only_a_threshold):
            raise AdlabError("The control opens when you have voted and the lecturer allows it.")
        text = str(released)[:60] if released is not None else live.work.threshold_of(self._member)
        control, exact_text, is_met = live.control_at(text)
        payload = control | {"bare": True, "ack": sent.get("id")}
        if released is not None:
            live.work.attempt(self._member, exact_text, is_met)
            del payload["fixed"]
        return {"payload": payload, "goal": live.step.goal and live.step.goal.in_words(is_met), "isMet": is_met}
