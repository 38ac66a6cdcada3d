"""Rooms in SQLite. One room at most is open on a server."""

from dataclasses import dataclass
from typing import Literal

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.teaching import names
from adlab.workspace import Database

MOST_MEMBERS = 1000
Place = tuple[str, int]  # a lesson, and the number of one of its steps


@dataclass(frozen=True)
class Room:
    id: int
    opened: str
    is_open: bool
    moves: int
    lesson: str
    step: int
    view: str

    @property
    def place(self) -> Place:
        return self.lesson, self.step


@dataclass(frozen=True)
class Member:
    id: int
    room: int
    name: str
    code_digest: str


class Phase(Frozen):
    """How far the lecturer has taken one step. `tallies_shown` counts the ballots whose result is public."""

    ballot: Literal[1, 2] = 1
    tallies_shown: int = 0
    may_try: bool = False
    is_revealed: bool = False
    test_shown: bool = False


class Rooms:
    def __init__(self, database: Database) -> None:
        self._database, self._rows = database, database.rows

    def all(self) -> dict[int, Room]:
        """The newest first."""
        return {row[0]: Room(*row) for row in self._rows("SELECT * FROM rooms ORDER BY id DESC")}

    def current(self) -> Room | None:
        return next((Room(*row) for row in self._rows("SELECT * FROM rooms WHERE is_open")), None)

    def open(self) -> None:
        self._rows("INSERT INTO rooms (moves) SELECT 0 WHERE NOT EXISTS (SELECT * FROM rooms WHERE is_open)")

    def close(self) -> None:
        self._rows("UPDATE rooms SET is_open = 0")

    def delete(self, room: int) -> None:
        self._rows("DELETE FROM rooms WHERE id = ?", room)
        self._database.flush()

    def move_to(self, place: Place) -> None:
        self._rows("UPDATE rooms SET moves = moves + 1, lesson = ?, step = ?, view = '' WHERE is_open", *place)

    def send(self, view: str) -> None:
        self._rows("UPDATE rooms SET moves = moves + 1, view = ? WHERE is_open", view)

    def phase(self, room: int, place: Place) -> Phase:
        kept = self._database.value("SELECT phase FROM phases WHERE (room, lesson, step) = (?, ?, ?)", room, *place)
        return Phase.model_validate_json(kept or "{}")

    def advance(self, room: int, place: Place, **changes: object) -> None:
        with self._database.transaction():
            phase = self.phase(room, place).but(**changes)
            self._rows("INSERT OR REPLACE INTO phases VALUES (?, ?, ?, ?)", room, *place, phase.model_dump_json())

    def members(self, room: int) -> list[Member]:
        query = "SELECT id, room, name, code_digest FROM members WHERE room = ? ORDER BY key"
        return [Member(*row) for row in self._rows(query, room)]

    def member(self, code: str) -> Member | None:
        query = """SELECT id, room, name, code_digest FROM members
                   WHERE room = (SELECT id FROM rooms WHERE is_open) AND code_digest = ?"""
        return next((Member(*row) for row in self._rows(query, names.digest(code))), None)

    def join(self, name: str, code: str) -> None:
        with self._database.transaction():
            if (room := self.current()) is None:
                raise AdlabError("No room is open now.")
            if len(self.members(room.id)) >= MOST_MEMBERS:
                raise AdlabError("This room is full.")
            names.check_free(self._database, name, names.digest(code))
            shown, key = names.spelling(name)
            insert = "INSERT OR IGNORE INTO members (room, key, name, code_digest) VALUES (?, ?, ?, ?)"
            self._rows(insert, room.id, key, shown, names.digest(code))

    def rename(self, member: Member, name: str) -> None:
        """On the challenge's boards too."""
        with self._database.transaction():
            names.check_free(self._database, name, member.code_digest)
            shown, key = names.spelling(name)
            self._rows("UPDATE members SET name = ?, key = ? WHERE id = ?", shown, key, member.id)
            is_free = "round NOT IN (SELECT round FROM players WHERE key = ? AND code_digest != ?)"  # on a past board
            update = f"UPDATE players SET nickname = ? WHERE code_digest = ? AND {is_free}"
            self._rows(update, shown, member.code_digest, key, member.code_digest)

    def remove(self, member: Member) -> None:
        """With their votes, and their entries in open rounds."""
        theirs = "SELECT round, key FROM players JOIN rounds ON id = round WHERE code_digest = ? AND NOT closed"
        with self._database.transaction():
            self._rows("DELETE FROM members WHERE id = ?", member.id)
            self._rows(f"DELETE FROM entries WHERE (round, player) IN ({theirs})", member.code_digest)
            self._rows(f"DELETE FROM players WHERE (round, key) IN ({theirs})", member.code_digest)
