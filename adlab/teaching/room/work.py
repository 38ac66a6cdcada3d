"""What the members of a course have done on one lesson step in class: their votes, thresholds and goals."""

from dataclasses import dataclass
from typing import NamedTuple

from adlab.core.errors import AdlabError
from adlab.teaching.course.record import IN_CLASS, Record, Setting
from adlab.teaching.course.store import Member, Place
from adlab.teaching.lessons.questions import Question
from adlab.teaching.room.store import Phase, Room
from adlab.workspace import Database

_OF_COURSE = f"JOIN members ON members.id = member WHERE (course, assignment, lesson, step) = (?, {IN_CLASS}, ?, ?)"
_OWN = f"WHERE (member, assignment, lesson, step) = (?, {IN_CLASS}, ?, ?)"


class Attempt(NamedTuple):
    name: str
    threshold: str
    goal_met: bool


@dataclass(frozen=True)
class StepWork:
    database: Database
    course: int
    place: Place

    @property
    def phase(self) -> Phase:
        return Room(self.database, self.course).phase(self.place)

    def vote(
        self, member: Member, question: Question, answer: str, knows_answer: bool = False, setting: Setting = "room"
    ) -> None:
        """Records a member's vote.

        Their first vote on a ballot stays. It counts as a prediction only before anything was shown.
        """
        with self.database.transaction():
            phase = self.phase
            if phase.is_revealed and setting == "room":
                raise AdlabError("The answer has been shown, so the vote is closed.")
            counts = not (phase.tallies_shown or phase.is_revealed or knows_answer or self._has_answered(member))
            Record(self.database).add(member, self.place, question, answer, setting, ballot=phase.ballot, counts=counts)

    def _has_answered(self, member: Member) -> bool:
        """Whether the member has answered this step before. Homework counts too, as it may have shown the answer."""
        query = "SELECT 1 FROM answers WHERE (member, lesson, step) = (?, ?, ?)"
        return bool(self.database.rows(query, member.id, *self.place))

    def votes_of(self, member: Member) -> dict[int, str]:
        """The member's answers, by ballot."""
        return dict(self.database.rows(f"SELECT ballot, answer FROM answers {_OWN} ORDER BY 1", member.id, *self.place))

    def may_try(self, member: Member, question: Question) -> bool:
        """Whether the member may use the control. It can give the right choice away, so they must choose first."""
        phase = self.phase
        return phase.may_try and (question.kind != "choice" or phase.is_revealed or bool(self.votes_of(member)))

    def tally(self, ballot: int) -> dict[str, int]:
        """The number of votes for each answer, the commonest first."""
        query = f"SELECT answer, count(*) FROM answers {_OF_COURSE} AND ballot = ? GROUP BY answer ORDER BY 2 DESC"
        return dict(self.database.rows(query, self.course, *self.place, ballot))

    def attempt(self, member: Member, threshold: str, goal_met: bool) -> None:
        Record(self.database).attempt(member, self.place, threshold, goal_met)

    def threshold_of(self, member: Member) -> str:
        return self.database.value(f"SELECT threshold FROM attempts {_OWN}", member.id, *self.place) or ""

    def attempts(self) -> list[Attempt]:
        query = f"SELECT name, threshold, goal_met FROM attempts {_OF_COURSE} ORDER BY member"
        return [Attempt(*row) for row in self.database.rows(query, self.course, *self.place)]
