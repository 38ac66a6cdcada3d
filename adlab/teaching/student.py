"""Who a visitor is to their courses. Their workspace holds their name, and the code that was issued with it."""

from adlab.core.errors import AdlabError
from adlab.core.hosting import readable_secret
from adlab.teaching import names
from adlab.teaching.course.store import Courses, Member
from adlab.workspace import Database, Workspace

_NAME, _CODE = "challenge/nickname", "challenge/code"


class Student:
    def __init__(self, workspace: Workspace, database: Database) -> None:
        self._workspace, self._database, self._courses = workspace, database, Courses(database)

    @property
    def code(self) -> str:
        return self._workspace.get(_CODE) or self._kept("code")

    def _kept(self, column: str) -> str:
        """Reads the name or the code from the database, for a student whose workspace has expired."""
        return self._database.value(f"SELECT {column} FROM name_codes WHERE visitor = ?", self._workspace.id) or ""

    @property
    def memberships(self) -> list[Member]:
        return self._courses.memberships(code) if (code := self.code) else []

    @property
    def member(self) -> Member | None:
        """Their membership in the course that they chose last."""
        return next(iter(self.memberships), None)

    @property
    def nickname(self) -> str:
        """The name that they typed last."""
        return self._workspace.get(_NAME) or self._kept("name")

    @property
    def name(self) -> str:
        """Their name in their course, which the lecturer may have changed, or else their nickname."""
        return member.name if (member := self.member) else self.nickname

    def take_name(self, name: str) -> None:
        """Stores the name that the student typed, together with their code.

        The code is kept first, so that a name is never claimed with a code that its owner does not have.
        """
        shown = names.spelling(name)[0]
        self._workspace.put(_CODE, self.code or readable_secret(3))
        self._workspace.put(_NAME, shown)
        row = self._workspace.id, shown, self.code, names.digest(self.code)
        self._database.rows("INSERT OR REPLACE INTO name_codes VALUES (?, ?, ?, ?)", *row)

    def join(self, join_code: str, name: str, student_id: str = "") -> None:
        course = self._courses.with_code(join_code)
        self.take_name(name)
        self._courses.join(course.id, name, self.code, student_id)

    def move_here(self, name: str, code: str) -> None:
        query = """SELECT name FROM members WHERE code_digest = ?
                   UNION SELECT nickname FROM players WHERE code_digest = ?"""
        digest = names.digest(code)
        keys = {names.spelling(held)[1] for (held,) in self._database.rows(query, digest, digest)}
        if names.spelling(name)[1] not in keys:
            raise AdlabError("This name and this code do not belong together. Your first device shows both.")
        self._workspace.put(_CODE, code.strip())
        self.take_name(name)
