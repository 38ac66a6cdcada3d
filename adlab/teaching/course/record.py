"""The one record of students' answers and goals, from the room, from work alone and from homework."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from adlab.core.errors import AdlabError
from adlab.teaching.course.store import Member, Place
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.questions import LONGEST_ANSWER, Question, question_of
from adlab.workspace import Database

IN_CLASS = 0  # in place of an assignment's number, for work in the room or alone
Setting = Literal["room", "alone", "homework"]
_NO_FILE = "The lesson's file is missing, so the right answer is not known."


@dataclass(frozen=True)
class Answer:
    """One student's answer to one question.

    `counts` is false if the student could have seen the answer or the votes. `points` is None until it is graded.
    """

    id: int
    member: int
    assignment: int
    place: Place
    ballot: int
    setting: Setting
    text: str
    counts: bool
    question: Question
    points: float | None
    comment: str
    at: float | None

    @property
    def marking(self) -> str:
        if self.points is None:
            return "It is not graded yet."
        if self.question.kind == "text":
            return f"You got {self.points:g} of 1 point. {self.comment}".strip()
        return "It is right." if self.points else "It is wrong."


class MetGoal(NamedTuple):
    member: int
    assignment: int
    place: Place
    at: float | None


@lru_cache(1000)  # a whole class is asked the same
def _stored(question: str | None) -> Question:
    return Question.model_validate_json(question) if question else Question(title="", mistake=_NO_FILE)


def _points(question: Question, answer: str) -> float | None:
    return None if (is_right := question.is_right(answer)) is None else float(is_right)


class Record:
    def __init__(self, database: Database) -> None:
        self._rows = database.rows

    def add(
        self,
        member: Member,
        place: Place,
        question: Question,
        answer: str,
        setting: Setting,
        assignment: int = IN_CLASS,
        ballot: int = 1,
        counts: bool = True,
    ) -> None:
        """Grades and stores an answer. The first one stays, so a later one to the same question changes nothing."""
        answer = question.accepted(answer)
        if not self._rows("SELECT 1 FROM members WHERE id = ?", member.id):
            raise AdlabError("You are no longer in this course.")
        insert = """INSERT OR IGNORE INTO answers
                    (member, assignment, lesson, step, ballot, setting, answer, counts, question, points, at)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
        graded = question.model_dump_json(), _points(question, answer)
        self._rows(insert, member.id, assignment, *place, ballot, setting, answer, counts, *graded, time.time())

    def grade(self, answer: int, points: float, comment: str) -> None:
        if not 0 <= points <= 1:
            raise AdlabError("An answer gets between 0 and 1 points.")
        update = "UPDATE answers SET points = ?, comment = ? WHERE id = ?"
        self._rows(update, points, comment.strip()[:LONGEST_ANSWER], answer)

    def attempt(self, member: Member, place: Place, threshold: str, goal_met: bool, assignment: int = IN_CLASS) -> None:
        """Stores a member's threshold on a step, and whether they met its goal.

        A goal that was met once stays met, and an empty threshold keeps the earlier one.
        """
        insert = """INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (member, assignment, lesson, step)
                    DO UPDATE SET threshold = coalesce(nullif(excluded.threshold, ''), threshold),
                    goal_met = goal_met OR excluded.goal_met, met_at = coalesce(met_at, excluded.met_at)"""
        self._rows(insert, member.id, *place, threshold, goal_met, assignment, time.time() if goal_met else None)

    def answers(self, course: int, member: Member | None = None) -> list[Answer]:
        """The answers of a course or of one member, in the order in which they came."""
        query = f"""SELECT answers.id, member, assignment, lesson, step, ballot, setting, answer, counts, question,
                    points, comment, at FROM answers {_whose(member)} ORDER BY answers.id"""
        found = []
        for key, who, assignment, lesson, step, *rest in self._rows(query, member.id if member else course):
            ballot, setting, text, counts, question, points, comment, at = rest
            given = ballot, setting, text, bool(counts), _stored(question), points, comment, at
            found.append(Answer(key, who, assignment, (lesson, step), *given))
        return found

    def goals(self, course: int, member: Member | None = None) -> list[MetGoal]:
        query = f"SELECT member, assignment, lesson, step, met_at FROM attempts {_whose(member)} AND goal_met"
        rows = self._rows(query, member.id if member else course)
        return [MetGoal(who, assignment, (lesson, step), at) for who, assignment, lesson, step, at in rows]

    def complete_old_votes(self, steps: Mapping[Place, LessonStep]) -> None:
        """Adds the question and the grade to each vote from version 3 of the database, which kept only the choice."""
        for lesson, step, vote in self._rows(
            "SELECT DISTINCT lesson, step, answer FROM answers WHERE question IS NULL"
        ):
            if (lesson, step) not in steps:
                continue
            question = question_of(steps[lesson, step])
            if vote not in question.choices:
                question = question.but(mistake="The lesson no longer has this choice.")
            update = """UPDATE answers SET question = ?, points = ?
                        WHERE (lesson, step, answer) = (?, ?, ?) AND question IS NULL"""
            self._rows(update, question.model_dump_json(), _points(question, vote), lesson, step, vote)


def _whose(member: Member | None) -> str:
    return "WHERE member = ?" if member else "JOIN members ON members.id = member WHERE course = ?"
