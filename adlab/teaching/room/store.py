"""Where a course's live room is, and how far the lecturer has taken each step."""

from typing import Literal

from adlab.core.frozen import Frozen
from adlab.teaching.course.assignments import Assignments
from adlab.teaching.course.store import Courses, Place
from adlab.workspace import Database


class Phase(Frozen):
    """How far the lecturer has taken one step. `tallies_shown` counts the ballots whose result is public."""

    ballot: Literal[1, 2] = 1
    tallies_shown: int = 0
    may_try: bool = False
    is_revealed: bool = False
    test_shown: bool = False


class Room:
    def __init__(self, database: Database, course: int) -> None:
        self._database, self._course = database, course

    def open(self) -> None:
        self._update("is_open = 1, lesson = '', step = 0, view = ''")

    def close(self) -> None:
        self._update("is_open = 0, needs_code = 1")

    def move_to(self, place: Place) -> None:
        self._update("lesson = ?, step = ?, view = ''", *place)

    def send(self, view: str) -> None:
        self._update("view = ?", view)

    def _update(self, changes: str, *values: object) -> None:
        self._database.rows(f"UPDATE courses SET moves = moves + 1, {changes} WHERE id = ?", *values, self._course)

    def phase(self, place: Place) -> Phase:
        query = "SELECT phase FROM phases WHERE (course, lesson, step) = (?, ?, ?)"
        return Phase.model_validate_json(self._database.value(query, self._course, *place) or "{}")

    def advance(self, place: Place, **changes: object) -> None:
        with self._database.transaction():
            phase = self.phase(place).but(**changes).model_dump_json()
            self._database.rows("INSERT OR REPLACE INTO phases VALUES (?, ?, ?, ?)", self._course, *place, phase)


def why_held_back(database: Database, place: Place) -> str:
    """Why nobody may work through this step alone now. It holds for every visitor, as anyone can open a new window."""
    for course in Courses(database).all().values():
        if course.is_open and course.place == place and not Room(database, course.id).phase(place).is_revealed:
            return "A class is working on this step now. It opens here when the lecturer reveals the answer."
    if Assignments(database).holds_back(place[0]):
        return "This lesson is homework now, and its answers are held back. It opens here after the due date."
    return ""
