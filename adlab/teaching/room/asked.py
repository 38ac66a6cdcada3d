"""What a room was asked, and what was right. It is stored at the time, so that a later edit changes no grade."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

from adlab.core.errors import AdlabError
from adlab.experiment.cache import remember
from adlab.teaching.lessons.files import Lesson
from adlab.teaching.lessons.step_run import at_the_start, worded
from adlab.teaching.room.store import Place
from adlab.teaching.room.work import StepWork


@dataclass(frozen=True)
class Asked:
    title: str
    question: str = ""
    right_choice: str = ""
    mistake: str = ""
    has_goal: bool = False


def record(work: StepWork, lessons: Mapping[str, Lesson]) -> Asked:
    """The stored form. Until someone has answered, or while the step cannot run, it follows the lesson's file."""
    query = "SELECT title, question, right_choice, mistake, has_goal FROM asked WHERE (room, lesson, step) = (?, ?, ?)"
    stored = next((Asked(*row) for row in work.database.rows(query, work.room, *work.place)), None)
    if stored and not stored.mistake and (work.tally(1) or work.tally(2) or work.attempts()):
        return stored
    if (asked := _from_the_file(work.place, lessons)) is None:
        return stored or Asked("{} step {}".format(*work.place), mistake="This step is no longer among the lessons.")
    if asked != stored:
        insert = "INSERT OR REPLACE INTO asked VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        work.database.rows(insert, work.room, *work.place, *astuple(asked))
    return asked


def _from_the_file(place: Place, lessons: Mapping[str, Lesson]) -> Asked | None:
    key, number = place
    if key not in lessons or number > len(lessons[key].steps):
        return None
    step, title = lessons[key].steps[number - 1], f"Step {list(lessons).index(key) + 1}.{number}"
    try:
        return Asked(title, worded(step, step.question), remember(at_the_start, step)[0], has_goal=bool(step.goal))
    except AdlabError as error:
        return Asked(title, step.question, mistake=str(error), has_goal=bool(step.goal))
