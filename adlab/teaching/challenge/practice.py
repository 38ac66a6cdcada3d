"""A round that only one visitor sees. Their workspace keeps its seed and entries; the rows follow from the seed."""

import secrets

from adlab.core.arrays import Floats
from adlab.datasets import DATASETS
from adlab.experiment.cache import remember
from adlab.experiment.value import choose
from adlab.teaching.challenge.store import USUAL_SET, Round, Store, packed_rows
from adlab.teaching.course.store import Member
from adlab.workspace import Database, Workspace

PRACTICE = 0  # its number; shared rounds start at 1
ENTRY_LIMIT = 5
_KEY = "challenge/practice"
_COLUMNS = {"players": "round, key, nickname, code_digest", "entries": "round, player, method, public, private, at"}


def start(workspace: Workspace) -> None:
    workspace.put(_KEY, {"secret": secrets.randbits(63), "closed": False, "players": [], "entries": []})


def discard(workspace: Workspace) -> None:
    workspace.put(_KEY, None)


def exists(workspace: Workspace) -> bool:
    return workspace.get(_KEY) is not None


class PracticeStore(Store):
    """The store of one visitor's practice round.

    It is built in memory from what the workspace keeps, so the rules are those of a shared round.
    """

    is_shared = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(Database())
        self._workspace, kept = workspace, workspace.get(_KEY)
        if kept is None:
            return
        self._secret = kept["secret"]
        packed = remember(packed_rows, choose(DATASETS, USUAL_SET), self._secret)
        terms = Round(PRACTICE, "Practice round", ENTRY_LIMIT, False, None, True, False)
        self._add_round(PRACTICE, terms, self._secret, packed)
        for table, columns in _COLUMNS.items():
            for row in kept[table]:
                self._rows(f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})", *row)
        if kept["closed"]:
            super().close(PRACTICE)

    def enter(
        self, round_id: int, nickname: str, code: str, method: str, scores: Floats, member: Member | None = None
    ) -> tuple[float, int]:
        """Scores an entry and keeps it in the workspace. Practice counts for no course."""
        outcome = super().enter(round_id, nickname, code, method, scores)
        self._keep()
        return outcome

    def close(self, round_id: int) -> None:
        super().close(round_id)
        self._keep()

    def _keep(self) -> None:
        closed = self.round(PRACTICE).closed
        tables = {table: self._rows(f"SELECT {names} FROM {table} ORDER BY rowid") for table, names in _COLUMNS.items()}
        self._workspace.put(_KEY, {"secret": self._secret, "closed": closed, **tables})
