"""The SQLite database. Its version is the number of files in `migrations` that it has been through."""

import hashlib
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from adlab.core.errors import AdlabError

_SECONDS_TO_WAIT = 30
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# A quota that is used up arrives as a failed write.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
DISK_IS_FULL = "The server's disk is full, so nothing new can be kept. Remove a file, or tell whoever runs the server."


class DiskFullError(AdlabError):
    """The database can be read, but not written."""


def migrations() -> list[str]:
    """Returns the SQL scripts that build the database, in the order of their numbers.

    Other files in the folder, such as those of an editor or of macOS, are ignored.
    """
    found = {
        int(match[1]): file
        for file in files(__package__).joinpath("migrations").iterdir()
        if (match := re.fullmatch(r"([0-9]+)-[a-z-]+\.sql", file.name))
    }
    return [found[number].read_text("utf-8") for number in sorted(found)]


def _statements(script: str) -> Iterator[str]:
    """Splits an SQL script into statements, to be run one at a time.

    `executescript` cannot be used: it would end the transaction that keeps other copies of adlab out.
    """
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


class Database:
    """Wraps one SQLite connection, which threads can share.

    Several processes can use the same file. Without a path, the database lives in memory.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path, self.is_damaged = path, False
        self.is_full = self.awaits_flush = False
        self.exclusive = threading.RLock()  # keeps the other threads out
        with self._guarded():
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=_SECONDS_TO_WAIT, check_same_thread=False, isolation_level=None
            )
        if self.value("PRAGMA user_version") > len(migrations()):
            raise AdlabError("The database was written by a newer adlab. Update adlab.")
        if self.value("PRAGMA quick_check") != "ok":
            raise AdlabError(self.damage)
        self._use_log()
        for setting in ("synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
            self.rows(f"PRAGMA {setting}")
        self._migrate()

    @property
    def damage(self) -> str:
        return f"The database {self.path.name if self.path else ''} is damaged. It has been left as it is."

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """Runs a query and returns its first cell, or None if it gives no rows."""
        found = self.rows(query, *values)
        return found[0][0] if found else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Runs a block as one transaction, so that either all of its changes are saved or none.

        Saved changes survive the end of the process. A transaction inside another becomes part of the outer one.
        """
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            changes = self._connection.total_changes
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield
            if self._connection.total_changes > changes:
                self.is_full = False

    def flush(self) -> None:
        """Makes what was written safe from a power cut, and wipes what was deleted from the log too.

        It waits for no reader, such as a backup, since every visitor would wait too. `awaits_flush` then stays set.
        """
        with self.exclusive, suppress(DiskFullError):
            self.awaits_flush = True
            self.rows("PRAGMA busy_timeout = 0")
            try:
                self.awaits_flush = bool(self.value("PRAGMA wal_checkpoint(TRUNCATE)"))
            finally:
                self.rows(f"PRAGMA busy_timeout = {_SECONDS_TO_WAIT * 1000}")

    def _use_log(self) -> None:
        """Turns on SQLite's write-ahead log, and tries again while the database is busy.

        SQLite does not wait for this lock by itself, and copies of adlab that start together all ask for it.
        """
        deadline = time.monotonic() + _SECONDS_TO_WAIT
        with self._guarded():
            while True:
                try:
                    self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def _migrate(self) -> None:
        self._connection.create_function("sha256", 1, lambda text: hashlib.sha256(text.encode()).hexdigest())
        with self.transaction():
            version = self.value("PRAGMA user_version")
            for number, script in enumerate(migrations()[version:], version + 1):
                for statement in _statements(script):
                    self.rows(statement)
                self.rows(f"PRAGMA user_version = {number}")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self.exclusive:
                yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0)
            if code in _NO_ROOM:
                self.is_full = True
                raise DiskFullError(DISK_IS_FULL) from error
            if code & 0xFF in _DAMAGE:
                self.is_damaged = True
                raise AdlabError(self.damage) from error
            raise AdlabError(f"The server's database cannot be used ({error}).") from error
