"""What the members of a room have done on one lesson step: their votes, thresholds and goals."""

from dataclasses import dataclass
from typing import NamedTuple

from adlab.core.errors import AdlabError
from adlab.teaching.room.store import Member, Phase, Place, Rooms
from adlab.workspace import Database

_IN_ROOM = "JOIN members ON members.id = member WHERE (room, lesson, step) = (?, ?, ?)"
_OWN = "WHERE (member, lesson, step) = (?, ?, ?)"


class Attempt(NamedTuple):
    name: str
    threshold: str
    goal_met: bool


@dataclass(frozen=True)
class StepWork:
    database: Database
    room: int
    place: Place

    @property
    def phase(self) -> Phase:
        return Rooms(self.database).phase(self.room, self.place)

    def vote(self, member: Member, choice: str, knows_answer: bool = False) -> None:
        """A member's first vote on a ballot counts. It is a prediction only before anything was shown."""
        with self.database.transaction():
            phase = self.phase
            if phase.is_revealed:
                raise AdlabError("The answer has been shown, so the vote is closed.")
            is_prediction = not (phase.tallies_shown or knows_answer or self.votes_of(member))
            insert = "INSERT OR IGNORE INTO votes VALUES (?, ?, ?, ?, ?, ?)"
            self.database.rows(insert, member.id, *self.place, phase.ballot, choice, is_prediction)

    def predictions(self) -> dict[int, str]:
        """By the member's id. An earlier ballot comes last, and so wins."""
        query = f"SELECT member, choice FROM votes {_IN_ROOM} AND is_prediction ORDER BY ballot DESC"
        return dict(self.database.rows(query, self.room, *self.place))

    def votes_of(self, member: Member) -> dict[int, str]:
        """By ballot."""
        return dict(self.database.rows(f"SELECT ballot, choice FROM votes {_OWN} ORDER BY 1", member.id, *self.place))

    def may_try(self, member: Member) -> bool:
        """The control can give the answer away, so a student predicts first."""
        phase = self.phase
        return phase.may_try and (phase.is_revealed or bool(self.votes_of(member)))

    def tally(self, ballot: int) -> dict[str, int]:
        query = f"SELECT choice, count(*) FROM votes {_IN_ROOM} AND ballot = ? GROUP BY choice"
        return dict(self.database.rows(query, self.room, *self.place, ballot))

    def attempt(self, member: Member, threshold: str, goal_met: bool) -> None:
        insert = """INSERT INTO attempts VALUES (?, ?, ?, ?, ?) ON CONFLICT (member, lesson, step)
                    DO UPDATE SET threshold = excluded.threshold, goal_met = goal_met OR excluded.goal_met"""
        self.database.rows(insert, member.id, *self.place, threshold, goal_met)

    def threshold_of(self, member: Member) -> str:
        return self.database.value(f"SELECT threshold FROM attempts {_OWN}", member.id, *self.place) or ""

    def attempts(self) -> list[Attempt]:
        query = f"SELECT name, threshold, goal_met FROM attempts {_IN_ROOM} ORDER BY member"
        return [Attempt(*row) for row in self.database.rows(query, self.room, *self.place)]


def places_with_work(database: Database, room: int) -> list[Place]:
    either = "SELECT member, lesson, step FROM votes UNION SELECT member, lesson, step FROM attempts"
    query = (
        f"SELECT DISTINCT lesson, step FROM ({either}) JOIN members ON members.id = member WHERE room = ? ORDER BY 1, 2"
    )
    return database.rows(query, room)
