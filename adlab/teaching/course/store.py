"""Courses and their members in SQLite."""

import re
import secrets
import time
from dataclasses import dataclass, fields
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from adlab.core.errors import AdlabError
from adlab.core.hosting import readable_secret
from adlab.teaching import names
from adlab.teaching.challenge.store import Store
from adlab.workspace import Database

MOST_MEMBERS = 1000
LONGEST_TITLE = 80
LONGEST_ID = 100
Place = tuple[str, int]  # a lesson, and the number of one of its steps


@dataclass(frozen=True)
class Course:
    """A course and the state of its live room.

    From `is_open` on, the fields say where its live room is. `moves` counts the lecturer's moves.
    """

    id: int
    name: str
    code: str
    zone: str
    is_open: bool
    moves: int
    lesson: str
    step: int
    view: str

    @property
    def place(self) -> Place:
        return self.lesson, self.step

    def seconds(self, on_the_clock: datetime) -> float:
        """Turns a time on the lecturer's clock into seconds since 1970."""
        return on_the_clock.replace(tzinfo=ZoneInfo(self.zone)).timestamp()

    def clock(self, seconds: float) -> datetime:
        return datetime.fromtimestamp(seconds, ZoneInfo(self.zone)).replace(tzinfo=None)

    def when(self, seconds: float) -> str:
        moment = self.clock(seconds)
        return f"{moment:%A} {moment.day} {moment:%B %Y at %H:%M} ({self.zone} time)"


@dataclass(frozen=True)
class Member:
    id: int
    course: int
    name: str
    student_id: str
    seed: int
    code_digest: str


_COURSES = f"SELECT {', '.join(field.name for field in fields(Course))} FROM courses"
_MEMBERS = f"SELECT {', '.join(field.name for field in fields(Member))} FROM members"


def checked_title(text: str, what: str) -> str:
    if not 0 < len(title := " ".join(text.split())) <= LONGEST_TITLE:
        raise AdlabError(f"Give the {what} a name of 1 to {LONGEST_TITLE} characters.")
    return title


class Courses:
    def __init__(self, database: Database) -> None:
        self._database, self._rows = database, database.rows

    def all(self) -> dict[int, Course]:
        """All courses by their ID, the newest first."""
        return {row[0]: Course(*row) for row in self._rows(f"{_COURSES} ORDER BY id DESC")}

    def get(self, course: int) -> Course:
        if not (found := self._rows(f"{_COURSES} WHERE id = ?", course)):
            raise AdlabError("This course is no longer here.")
        return Course(*found[0])

    def with_code(self, code: str) -> Course:
        """The course with this join code. Letter case, spaces and the dash do not matter."""
        letters = re.sub(r"[\W_]", "", code).lower()
        query = f"{_COURSES} WHERE replace(code, '-', '') = ? OR (? = '' AND NOT needs_code)"
        if not (found := self._rows(query, letters, letters)):
            raise AdlabError("No course has this join code. Your lecturer can give it to you.")
        return Course(*found[0])

    def create(self, name: str, zone: str = "UTC") -> int:
        with self._database.transaction():
            self._rows("INSERT INTO courses (is_open, code) VALUES (0, ?)", readable_secret(2))
            course = self._database.value("SELECT last_insert_rowid()")
            self.describe(course, name, zone)
            return course

    def describe(self, course: int, name: str, zone: str) -> None:
        name = checked_title(name, "course")
        if zone not in available_timezones():
            raise AdlabError(f"There is no time zone “{zone}”.")
        if self._rows("SELECT 1 FROM courses WHERE name = ? AND id != ?", name, course):
            raise AdlabError("There is a course with this name already. Choose another name.")
        self._rows("UPDATE courses SET name = ?, zone = ? WHERE id = ?", name, zone, course)

    def delete(self, course: int) -> None:
        rounds = Store(self._database)
        for round_ in rounds.rounds().values():
            if round_.course == course:
                rounds.delete(round_.id)
        self._erase("DELETE FROM courses WHERE id = ?", course)

    def members(self, course: int) -> list[Member]:
        return [Member(*row) for row in self._rows(f"{_MEMBERS} WHERE course = ? ORDER BY key", course)]

    def memberships(self, code: str) -> list[Member]:
        """The memberships of the student who holds this code. The course that they chose last comes first."""
        query = f"{_MEMBERS} WHERE code_digest = ? ORDER BY chosen DESC, id DESC"
        return [Member(*row) for row in self._rows(query, names.digest(code))]

    def choose(self, member: int) -> None:
        self._rows("UPDATE members SET chosen = ? WHERE id = ?", time.time(), member)

    def join(self, course: int, name: str, code: str, student_id: str = "") -> None:
        """Adds a student to a course. A student who joins again stays the same member."""
        with self._database.transaction():
            if not any(each.course == course for each in self.memberships(code)):
                if self._database.value("SELECT count(*) FROM members WHERE course = ?", course) >= MOST_MEMBERS:
                    raise AdlabError("This course is full.")
                shown, key = self._free_name(course, name)
                insert = "INSERT INTO members (course, key, name, code_digest, seed) VALUES (?, ?, ?, ?, ?)"
                self._rows(insert, course, key, shown, names.digest(code), 1 + secrets.randbelow(999_999))
            member = next(each for each in self.memberships(code) if each.course == course)
            self.set_student_id(member, student_id or member.student_id)
            self.choose(member.id)

    def set_student_id(self, member: Member, student_id: str) -> None:
        self._rows("UPDATE members SET student_id = ? WHERE id = ?", student_id.strip()[:LONGEST_ID], member.id)

    def rename(self, member: Member, name: str) -> None:
        """Renames a member, also on those of the challenge's boards where nobody else has that name."""
        with self._database.transaction():
            shown, key = self._free_name(member.course, name, member.id)
            self._rows("UPDATE members SET name = ?, key = ? WHERE id = ?", shown, key, member.id)
            Store(self._database).rename(member.id, shown)

    def remove(self, member: Member) -> None:
        """Removes a member, with all of their answers and entries."""
        self._erase("DELETE FROM members WHERE id = ?", member.id)

    def _free_name(self, course: int, name: str, own_id: int = 0) -> tuple[str, str]:
        shown, key = names.spelling(name)
        if self._rows("SELECT 1 FROM members WHERE course = ? AND key = ? AND id != ?", course, key, own_id):
            raise AdlabError(names.TAKEN)
        return shown, key

    def _erase(self, deletion: str, key: int) -> None:
        """Runs a deletion, and then takes away the names that nothing refers to."""
        with self._database.transaction():
            self._rows(deletion, key)
            self._rows("DELETE FROM players WHERE (round, key) NOT IN (SELECT round, player FROM entries)")
            in_use = "SELECT code_digest FROM members UNION SELECT code_digest FROM players"
            self._rows(f"DELETE FROM name_codes WHERE code_digest NOT IN ({in_use})")
        self._database.flush()
