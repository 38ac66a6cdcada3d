"""A student's seat in the room, served by plain routes. A full room would swamp the server with script runs."""

from typing import Any

from cachetools.func import ttl_cache

from adlab.core.errors import AdlabError
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate
from adlab.teaching.lessons import library
from adlab.teaching.lessons.answers import Answers
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.step_run import StepRun, at_the_start, worded
from adlab.teaching.room.store import Place, Rooms
from adlab.teaching.room.work import StepWork
from adlab.teaching.student import Student
from adlab.ui.widgets.control import payload_of
from adlab.workspace import host

_MOVED_ON = "The class has moved on to another step."


@ttl_cache(1, ttl=1)
def _steps() -> dict[Place, LessonStep]:
    return library.every_step()


@ttl_cache(1, ttl=1)
def _question(place: Place) -> dict[str, Any]:
    """The same for every seat."""
    step = _steps()[place]
    texts = {"text": worded(step, step.text), "question": worded(step, step.question)}
    return {"place": place, "title": step.title, "choices": step.choices} | texts


@ttl_cache(100, ttl=1)
def _control(place: Place, threshold: str | None) -> tuple[dict[str, Any], str, bool]:
    """The payload, the threshold's exact text, and whether it meets the goal. All seats ask at once when it opens."""
    run = StepRun(_steps()[place])
    run = run.with_threshold(threshold) if threshold else run
    result = evaluate(run.step.experiment, run.data).result
    return payload_of(result).current(result), result.line.text, run.meets_goal()


class Seat:
    """It gives out the student's own answers, and what the lecturer has revealed. Nothing else leaves the server."""

    def __init__(self, token: str | None) -> None:
        database = host().database
        self._room = Rooms(database).current()
        self._workspace = host().workspace(token or "")
        self._member = Student(self._workspace, database).member if token else None
        self._step = _steps().get(self._room.place) if self._room and not self._room.view else None
        self._work = StepWork(database, self._room.id, self._room.place) if self._room else None

    def state(self) -> dict[str, Any]:
        if not (self._room and self._member):
            return {"name": None}
        state = {"name": self._member.name, "move": f"{self._room.id}/{self._room.moves}", "view": self._room.view}
        return state | {"step": self._step and self._step_state(self._step)}

    def _step_state(self, step: LessonStep) -> dict[str, Any]:
        assert self._work and self._member
        phase, votes = self._work.phase, self._work.votes_of(self._member)
        tallies = [self._work.tally(ballot + 1) for ballot in range(phase.tallies_shown)]
        stage = ("browser" if step.is_only_a_threshold else "server") if self._work.may_try(self._member) else ""
        return _question(self._work.place) | {
            "ballot": phase.ballot,
            "vote": votes.get(phase.ballot),
            "tallies": [[tally.get(choice, 0) for choice in step.choices] for tally in tallies],
            "answer": remember(at_the_start, step) if phase.is_revealed else None,
            "stage": stage,
        }

    def _open_step(self, sent: dict[str, Any]) -> LessonStep:
        if not self._member:
            raise AdlabError("You are not in the room. Join it again.")
        if not (self._step and self._work and sent.get("place") == list(self._work.place)):
            raise AdlabError(_MOVED_ON)
        return self._step

    def vote(self, sent: dict[str, Any]) -> dict[str, Any]:
        if (choice := sent.get("choice")) not in self._open_step(sent).choices:
            raise AdlabError("That is not one of the choices.")
        assert self._work and self._member
        self._work.vote(self._member, str(choice), Answers(self._workspace).has_seen_answer(*self._work.place))
        return self.state()

    def threshold(self, sent: dict[str, Any]) -> dict[str, Any]:
        """Takes a released threshold. Without one, it gives all that the control needs to start."""
        step, released = self._open_step(sent), sent.get("setting")
        assert self._work and self._member
        if not (self._work.may_try(self._member) and step.is_only_a_threshold):
            raise AdlabError("The control opens when you have voted and the lecturer allows it.")
        text = str(released)[:60] if released is not None else self._work.threshold_of(self._member)
        control, exact_text, is_met = _control(self._work.place, text)
        payload = control | {"bare": True, "ack": sent.get("id")}
        if released is not None:
            self._work.attempt(self._member, exact_text, is_met)
            del payload["fixed"]
        return {"payload": payload, "goal": step.goal and step.goal.in_words(is_met), "isMet": is_met}
