"""One member's work on one assignment: what they may do and see, and what it is worth."""

import time
from dataclasses import dataclass
from functools import cached_property

from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.teaching.challenge.store import Round, Store, Submission
from adlab.teaching.course.assignments import Assignment, Assignments
from adlab.teaching.course.record import Answer, Record
from adlab.teaching.course.store import Member
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.questions import Question, question_of, with_seed
from adlab.workspace import Database


@dataclass(frozen=True)
class Homework:
    """One member's work on one assignment. It reads the record once, so make a new one after each change."""

    database: Database
    assignment: Assignment
    member: Member

    @cached_property
    def due(self) -> float:
        return Assignments(self.database).due_for(self.assignment, self.member)

    @cached_property
    def _round(self) -> Round | None:
        return Store(self.database).round(self.assignment.round) if self.assignment.round else None

    @property
    def has_board(self) -> bool:
        return bool(self._round and self._round.has_board)

    @property
    def is_closed(self) -> bool:
        return bool(self._round and self._round.closed)

    @property
    def is_left_to_do(self) -> bool:
        return not (self.is_finished or self.is_closed)

    @property
    def is_past_due(self) -> bool:
        return time.time() > self.due

    @property
    def shows_answers(self) -> bool:
        """Whether the student may see the right answers to the questions that they have answered."""
        return self.is_past_due or not self.assignment.holds_answers

    def step(self, number: int) -> LessonStep:
        step = self.assignment.lesson.steps[number - 1]
        return with_seed(step, self.member.seed) if self.assignment.has_own_seeds else step

    def question(self, number: int) -> Question:
        return self.answers[number].question if number in self.answers else question_of(self.step(number))

    def answer(self, number: int, text: str) -> None:
        if self.assignment.id not in Assignments(self.database).of(self.member.course):
            raise AdlabError("This assignment is no longer here.")
        place = self.assignment.lesson_key, number
        Record(self.database).add(self.member, place, self.question(number), text, "homework", self.assignment.id)

    def meet_goal(self, number: int) -> None:
        Record(self.database).attempt(self.member, (self.assignment.lesson_key, number), "", True, self.assignment.id)

    def check_entry(self) -> None:
        """Refuses a further entry after the due date.

        A late entry must not replace one that came in time, since the result may have been shown meanwhile.
        """
        if self.is_past_due and self.entries:
            raise AdlabError("The due date has passed, so what you have handed in is final.")

    @cached_property
    def answers(self) -> dict[int, Answer]:
        """The member's answers, by the step's number."""
        every = Record(self.database).answers(self.member.course, self.member)
        return {each.place[1]: each for each in every if each.assignment == self.assignment.id}

    @cached_property
    def entries(self) -> list[Submission]:
        round_ = self.assignment.round
        return Store(self.database).entries_by(self.member.id, round_) if round_ else []

    @cached_property
    def is_late(self) -> bool:
        times = [each.at for each in self.entries] + [each.at or 0 for each in self.answers.values()]
        return any(moment > self.due for moment in times)

    @cached_property
    def goals_met(self) -> set[int]:
        """The numbers of the steps whose goal the member has met.

        Playing with a step after the due date adds nothing to work that was in time.
        """
        every = Record(self.database).goals(self.member.course, self.member)
        own = (goal for goal in every if goal.assignment == self.assignment.id)
        return {goal.place[1] for goal in own if self.is_late or (goal.at or 0) <= self.due}

    @property
    def is_finished(self) -> bool:
        return bool(self.entries) or len(self.answers) == self.assignment.questions

    @property
    def status(self) -> str:
        if not (self.answers or self.entries):
            return "Missing" if self.is_past_due or self.is_closed else "Not started"
        done = "Finished" if self.is_finished else f"{len(self.answers)} of {self.assignment.questions} answered"
        return f"{done}, late" if self.is_late else done

    @property
    def awaits_grading(self) -> int:
        return sum(each.points is None for each in self.answers.values())

    @property
    def grade(self) -> float | None:
        """For a lesson, a point for each question and each goal. For a round, the ROC-AUC on the private rows."""
        if self.entries:
            counted = max(self.entries, key=lambda entry: entry.public) if self.has_board else self.entries[-1]
            return round(counted.private, 4)
        if self.answers or self.goals_met:
            return sum(each.points or 0 for each in self.answers.values()) + len(self.goals_met)
        return None

    @property
    def grade_text(self) -> str:
        if self.grade is None:
            return ""
        if self.assignment.round:
            return f"ROC-AUC {self.grade:.4f}"
        waiting = f", {self.awaits_grading} not graded yet" if self.awaits_grading else ""
        return f"{self.grade:g} of {count(self.assignment.questions + self.assignment.goals, 'point')}{waiting}"

    @property
    def shows_grade(self) -> bool:
        """Whether the student may see their grade.

        A figure from the private rows waits until it cannot guide another entry.
        """
        if not self.assignment.round:
            return self.shows_answers
        return self.is_closed or (self.is_past_due and not self.has_board)
