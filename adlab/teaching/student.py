"""Who a visitor is to the class. Their workspace holds their name, and the code that was issued with it."""

from adlab.core.errors import AdlabError
from adlab.core.hosting import readable_secret
from adlab.teaching import names
from adlab.teaching.room.store import Member, Rooms
from adlab.workspace import Database, Workspace

_NAME, _CODE = "challenge/nickname", "challenge/code"


class Student:
    def __init__(self, workspace: Workspace, database: Database) -> None:
        self._workspace, self._database, self._rooms = workspace, database, Rooms(database)

    @property
    def code(self) -> str:
        return self._workspace.get(_CODE) or self._kept("code")

    def _kept(self, column: str) -> str:
        """For a student whose workspace has expired."""
        return self._database.value(f"SELECT {column} FROM name_codes WHERE visitor = ?", self._workspace.id) or ""

    @property
    def member(self) -> Member | None:
        """In the open room."""
        return self._rooms.member(code) if (code := self.code) else None

    @property
    def name(self) -> str:
        """The lecturer may have changed it."""
        return member.name if (member := self.member) else self._workspace.get(_NAME) or self._kept("name")

    def take_name(self, name: str) -> None:
        """The code is kept first, so that a name is never claimed with a code that its owner does not have."""
        names.check_free(self._database, name, names.digest(self.code))
        self._workspace.put(_CODE, self.code or readable_secret(3))
        self._workspace.put(_NAME, shown := names.spelling(name)[0])
        row = self._workspace.id, shown, self.code, names.digest(self.code)
        self._database.rows("INSERT OR REPLACE INTO name_codes VALUES (?, ?, ?, ?)", *row)

    def join(self, name: str) -> None:
        self.take_name(name)
        self._rooms.join(name, self.code)

    def move_here(self, name: str, code: str) -> None:
        if names.digest(code) not in names.owners(self._database, name):
            raise AdlabError("This name and this code do not belong together. Your first device shows both.")
        self._workspace.put(_CODE, code.strip())
        self.take_name(name)
