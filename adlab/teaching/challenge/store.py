"""Rounds in SQLite. The hidden labels do not leave this file before a round is closed."""

import io
import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.fit import load_dataset
from adlab.experiment.value import Choice
from adlab.teaching import names
from adlab.teaching.challenge.task import LABEL, ROW, HiddenLabels, RoundRows, deal
from adlab.workspace import Database

if TYPE_CHECKING:
    from adlab.teaching.course.store import Member

MOST_PLAYERS = 1000
USUAL_SET = "transactions"


@dataclass(frozen=True)
class Round:
    """One round of the challenge.

    Without a `course`, every visitor may play. With `has_own_order`, each member gets the test rows shuffled.
    """

    id: int
    title: str
    entry_limit: int
    closed: bool
    course: int | None
    has_board: bool
    has_own_order: bool


class Submission(NamedTuple):
    round: int
    public: float
    private: float
    at: float  # seconds since 1970


def packed_rows(source: Choice | Dataset, secret: int) -> tuple[bytes, ...]:
    """A round's rows and answers, as the database holds them."""
    data = source if isinstance(source, Dataset) else load_dataset(source.with_params(twin=secret))
    rows, answers = deal(data, secret)
    return rows.train.to_parquet(), rows.test.to_parquet(), answers.anomalous.tobytes(), answers.public.tobytes()


class Store:
    is_shared = True

    def __init__(self, database: Database) -> None:
        self._database, self._rows = database, database.rows

    def open_round(
        self,
        title: str,
        source: Choice | Dataset,
        entry_limit: int,
        course: int | None = None,
        has_board: bool = True,
        has_own_order: bool = False,
    ) -> int:
        """Starts a round, and gives its ID.

        `source` is a generated dataset, whose twin becomes the secret, or a labelled table.
        """
        secret = secrets.randbits(63)
        packed = packed_rows(source, secret)
        terms = Round(0, title.strip()[:80] or "Untitled", entry_limit, False, course, has_board, has_own_order)
        return self._add_round(None, terms, secret, packed)

    def _add_round(self, number: int | None, terms: Round, secret: int, packed: tuple[bytes, ...]) -> int:
        row = number, terms.title, terms.entry_limit, str(secret), *packed, terms.course, terms.has_board
        with self._database.transaction():
            self._rows("INSERT INTO rounds VALUES (?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)", *row, terms.has_own_order)
            return self._database.value("SELECT last_insert_rowid()")

    def close(self, round_id: int) -> None:
        self._rows("UPDATE rounds SET closed = 1 WHERE id = ?", round_id)

    def delete(self, round_id: int) -> None:
        with self._database.transaction():
            for table, column in (("entries", "round"), ("players", "round"), ("rounds", "id")):
                self._rows(f"DELETE FROM {table} WHERE {column} = ?", round_id)
        self._database.flush()

    def rounds(self) -> dict[int, Round]:
        """All rounds by their ID, the newest first."""
        query = "SELECT id, title, entry_limit, closed, course, has_board, has_own_order FROM rounds ORDER BY id DESC"
        return {row[0]: Round(*row) for row in self._rows(query)}

    def round(self, round_id: int) -> Round:
        if round_ := self.rounds().get(round_id):
            return round_
        raise AdlabError("This round is no longer here.")

    def rows(self, round_id: int, member: "Member | None" = None) -> RoundRows:
        blobs = self._rows("SELECT train, test FROM rounds WHERE id = ?", round_id)[0]
        train, test = (pd.read_parquet(io.BytesIO(blob)) for blob in blobs)
        shuffled = test.iloc[self._order(round_id, member, len(test))].reset_index(drop=True)
        return RoundRows(train, shuffled.assign(**{ROW: test[ROW]}))

    def _order(self, round_id: int, member: "Member | None", size: int) -> np.ndarray:
        """The order in which this member gets the test rows.

        All get the same rows, so the task is equally hard. With orders of their own, a copied file does not fit.
        """
        if member and self.round(round_id).has_own_order:
            return np.random.default_rng([member.seed, round_id]).permutation(size)
        return np.arange(size)

    def _answers(self, round_id: int) -> HiddenLabels:
        blobs = self._rows("SELECT anomalous, public FROM rounds WHERE id = ?", round_id)[0]
        return HiddenLabels(*(np.frombuffer(blob, bool) for blob in blobs))

    def revealed(self, round_id: int) -> tuple[str, pd.DataFrame]:
        """The secret seed, and the test rows with their labels."""
        found = self._rows("SELECT secret FROM rounds WHERE id = ? AND closed", round_id)
        if not found:
            raise AdlabError("The round is still open.")
        answers = self._answers(round_id)
        hidden = {LABEL: answers.anomalous * 1, "Board": np.where(answers.public, "public", "private")}
        return found[0][0], pd.concat([self.rows(round_id).test, pd.DataFrame(hidden)], axis=1)

    def class_sizes(self, round_id: int) -> list[tuple[int, int]]:
        """The anomalies and the normal rows behind the public board, then behind the private one."""
        answers = self._answers(round_id)
        boards = (answers.anomalous[part] for part in (answers.public, ~answers.public))
        return [(int(board.sum()), int((~board).sum())) for board in boards]

    def _player(self, round_id: int, nickname: str, code: str) -> str:
        """The key under which this code plays, even if the lecturer has changed the name since."""
        own = self._rows("SELECT key FROM players WHERE round = ? AND code_digest = ?", round_id, names.digest(code))
        if own:
            return own[0][0]
        if self.round(round_id).course:  # whose members have different names already
            return f"code {names.digest(code)}"
        if self._database.value("SELECT count(*) FROM players WHERE round = ?", round_id) >= MOST_PLAYERS:
            raise AdlabError("This round is full.")
        if not self.is_free(round_id, nickname):
            raise AdlabError(names.TAKEN)
        return names.spelling(nickname)[1]

    def is_free(self, round_id: int, nickname: str) -> bool:
        wanted = names.spelling(nickname)[1]
        players = self._rows("SELECT key, nickname FROM players WHERE round = ?", round_id)
        return not any(wanted in (key, names.spelling(shown)[1]) for key, shown in players)

    def rename(self, member: int, name: str) -> None:
        for round_id, key in self._rows("SELECT DISTINCT round, player FROM entries WHERE member = ?", member):
            if self.is_free(round_id, name):
                self._rows("UPDATE players SET nickname = ? WHERE round = ? AND key = ?", name, round_id, key)

    def entries_left(self, round_id: int, nickname: str, code: str) -> int:
        """How many entries this player has left. It refuses unless they may enter under this nickname now."""
        round_ = self.round(round_id)
        if round_.closed:
            raise AdlabError("This round is closed.")
        player = self._player(round_id, nickname, code)
        used = self._database.value("SELECT count(*) FROM entries WHERE round = ? AND player = ?", round_id, player)
        if used >= round_.entry_limit:
            raise AdlabError(f"You have used all {round_.entry_limit} of your entries.")
        return round_.entry_limit - used

    def enter(
        self, round_id: int, nickname: str, code: str, method: str, scores: Floats, member: "Member | None" = None
    ) -> tuple[float, int]:
        """Stores an entry, and gives its public ROC-AUC and the entries left. A first entry claims the nickname."""
        if self.round(round_id).course not in (None, member and member.course):
            raise AdlabError("Only the members of its course can enter this round.")
        in_stored_order = scores[np.argsort(self._order(round_id, member, len(scores)))]
        public, private = self._answers(round_id).roc_aucs(in_stored_order)
        with self._database.transaction():
            left, key = self.entries_left(round_id, nickname, code), self._player(round_id, nickname, code)
            claim = round_id, key, names.spelling(nickname)[0], names.digest(code)
            self._rows("INSERT OR IGNORE INTO players VALUES (?, ?, ?, ?)", *claim)
            insert = "INSERT INTO entries (round, player, method, public, private, member) VALUES (?, ?, ?, ?, ?, ?)"
            self._rows(insert, round_id, key, method[:200], public, private, member and member.id)
        self._database.flush()
        return public, left - 1

    def entries_by(self, member: int, round_id: int) -> list[Submission]:
        """One member's entries with their private figures, for the gradebook."""
        query = """SELECT round, public, private, CAST(strftime('%s', at) AS REAL) FROM entries
                   WHERE member = ? AND round = ? ORDER BY id"""
        return [Submission(*row) for row in self._rows(query, member, round_id)]

    def entries_of(self, round_id: int, code_digest: str) -> pd.DataFrame:
        return self._entries(round_id, "code_digest = ?", code_digest)

    def entries(self, round_id: int) -> pd.DataFrame:
        return self._entries(round_id, "1")

    def _entries(self, round_id: int, condition: str, *values: object) -> pd.DataFrame:
        """The entries in the order in which they came. The private figure appears once the round is closed."""
        query = f"""SELECT nickname, method, at, public, private FROM entries
                    JOIN players ON players.round = entries.round AND key = player
                    WHERE entries.round = ? AND {condition} ORDER BY id"""
        columns = ["Nickname", "Method", "Time (UTC)", "Public", "Private"]
        table = pd.DataFrame(self._rows(query, round_id, *values), columns=columns)
        table = table.astype({"Public": float, "Private": float})
        return table if self.round(round_id).closed else table.drop(columns="Private")
