"""Assignments and their due dates in SQLite."""

import time
from dataclasses import dataclass

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.value import Choice
from adlab.teaching.challenge.store import Store
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import Member, checked_title
from adlab.teaching.lessons.files import Lesson, lesson_from
from adlab.teaching.lessons.questions import question_of
from adlab.workspace import Database


@dataclass(frozen=True)
class Terms:
    title: str
    due: float  # seconds since 1970
    has_own_seeds: bool = False
    holds_answers: bool = False


@dataclass(frozen=True)
class Assignment:
    """One piece of homework: a lesson, or the rows of a `round`.

    A round without a board is a file of scores to hand in.
    """

    id: int
    course: int
    title: str
    due: float
    has_own_seeds: bool
    holds_answers: bool
    round: int | None
    lesson_key: str
    source: str
    questions: int
    goals: int

    @property
    def lesson(self) -> Lesson:
        """The lesson as it was when it was assigned."""
        return lesson_from(self.lesson_key, self.source)


class Assignments:
    def __init__(self, database: Database) -> None:
        self._database, self._rows = database, database.rows

    def of(self, course: int) -> dict[int, Assignment]:
        """A course's assignments by their ID, in the order in which they are due."""
        query = "SELECT * FROM assignments WHERE course = ? ORDER BY due, id"
        return {row[0]: Assignment(*row) for row in self._rows(query, course)}

    def of_round(self, round_id: int) -> Assignment | None:
        return next(
            (Assignment(*row) for row in self._rows("SELECT * FROM assignments WHERE round = ?", round_id)), None
        )

    def add_lesson(self, course: int, terms: Terms, key: str) -> int:
        source = CourseLessons(self._database, course).source(key)
        questions = [question_of(step) for step in lesson_from(key, source).steps]
        for number, question in enumerate(questions, 1):
            if question.mistake:
                raise AdlabError(f"Step {number} of this lesson cannot run. {question.mistake}")
        if not (asked := sum(each.kind != "slide" for each in questions)):
            raise AdlabError("This lesson has only slides, so there is nothing to hand in.")
        return self._add(course, terms, None, key, source, asked, sum(bool(each.goal) for each in questions))

    def add_round(self, course: int, terms: Terms, rows: Choice | Dataset, entry_limit: int, has_board: bool) -> int:
        store = Store(self._database)
        self._check(course, terms)
        round_ = store.open_round(terms.title, rows, entry_limit, course, has_board, terms.has_own_seeds)
        return self._add(course, terms, round_, "", "", 1, 0)

    def _check(self, course: int, terms: Terms) -> str:
        """Checks the title and the due date, and gives the title. It must be new, as it names gradebook columns."""
        title = checked_title(terms.title, "assignment")
        if any(each.title == title for each in self.of(course).values()):
            raise AdlabError("This course has an assignment with this name already. Choose another name.")
        if terms.due <= time.time():
            raise AdlabError("This due date has passed. Choose a later one.")
        return title

    def _add(self, course: int, terms: Terms, *content: object) -> int:
        with self._database.transaction():
            row = course, self._check(course, terms), terms.due, terms.has_own_seeds, terms.holds_answers, *content
            self._rows("INSERT INTO assignments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
            return self._database.value("SELECT last_insert_rowid()")

    def move_due_date(self, assignment: int, due: float) -> None:
        self._rows("UPDATE assignments SET due = ? WHERE id = ?", due, assignment)

    def extend(self, assignment: Assignment, member: Member, due: float | None) -> None:
        """Gives one member a later due date. None takes the extension back."""
        if due is None:
            self._rows("DELETE FROM extensions WHERE (assignment, member) = (?, ?)", assignment.id, member.id)
        elif due <= assignment.due:
            raise AdlabError("An extension must end after the due date.")
        else:
            self._rows("INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)", assignment.id, member.id, due)

    def due_for(self, assignment: Assignment, member: Member) -> float:
        query = "SELECT due FROM extensions WHERE (assignment, member) = (?, ?)"
        return max(assignment.due, self._database.value(query, assignment.id, member.id) or 0)

    def holds_back(self, lesson: str) -> bool:
        """Whether anyone on this server still has this lesson as homework whose answers are held back."""
        query = """SELECT 1 FROM assignments LEFT JOIN extensions ON assignment = id
                   WHERE lesson = ? AND holds_answers AND max(assignments.due, coalesce(extensions.due, 0)) > ?"""
        return bool(self._rows(query, lesson, time.time()))

    def delete(self, assignment: Assignment) -> None:
        """Deletes the assignment, with all the work on it."""
        with self._database.transaction():
            for table in ("answers", "attempts"):
                self._rows(f"DELETE FROM {table} WHERE assignment = ?", assignment.id)
            self._rows("DELETE FROM assignments WHERE id = ?", assignment.id)
        if assignment.round:
            Store(self._database).delete(assignment.round)
        self._database.flush()
