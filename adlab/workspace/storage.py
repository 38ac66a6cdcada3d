"""A place for workspaces, on disk or in memory, with its bounds and the period for which it keeps things."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from adlab.core import hosting
from adlab.experiment import cache
from adlab.workspace.database import Database, DiskFullError
from adlab.workspace.files import FilesInMemory, FilesOnDisk

DAY = 24 * 3600
SECONDS_IN_MEMORY = 3 * 3600


@dataclass(frozen=True)
class Storage:
    database: Database = field(default_factory=Database)
    files: FilesOnDisk | FilesInMemory = field(default_factory=FilesInMemory)
    keep_seconds: float = SECONDS_IN_MEMORY
    server_bytes: int = hosting.UPLOAD_BYTES
    visitor_bytes: int = hosting.VISITOR_BYTES
    clock: Callable[[], float] = time.time
    # Removals that a full disk has held up: a visitor with a file's digest, or with None for all of their data.
    unfinished: set[tuple[str, str | None]] = field(default_factory=set)

    @property
    def note(self) -> str:
        """Tells the visitor, before they upload, where a file is kept and for how long."""
        if isinstance(self.files, FilesInMemory):
            where = f"in this server's memory only, until it stops or for {self.keep_seconds / 3600:g} hours"
        else:
            days = self.keep_seconds / DAY
            where = f"on this server's disk for {days:g} {'day' if days == 1 else 'days'}"
        return (
            f"Your file is kept {where} after you last use it. Other visitors cannot open it. "
            "You can remove it under “My files”."
        )

    @property
    def oldest_kept(self) -> float:
        return self.clock() - self.keep_seconds

    @property
    def is_removing(self) -> bool:
        """Whether something that was removed may still lie in the database or in its log."""
        return bool(self.unfinished) or self.database.awaits_flush

    def remove(self, visitor: str, digest: str | None) -> None:
        """Removes one file or, if `digest` is None, all of the visitor's data.

        The files are deleted before the database rows, because that works even on a full disk.
        """
        with self.database.transaction():
            listed = [name for (name,) in self.database.rows("SELECT digest FROM files WHERE visitor = ?", visitor)]
            digests = [digest] if digest else listed
            for each in digests:
                self.files.delete(visitor, each)
            self.unfinished.add((visitor, digest))
        for each in digests:
            cache.forget(each)
        self.remove_strays()
        self.finish_removals()

    def finish_removals(self) -> None:
        with suppress(DiskFullError):
            self.delete_unfinished()
        self.database.flush()

    def delete_unfinished(self) -> None:
        if not self.unfinished:
            return
        with self.database.exclusive:
            with self.database.transaction():
                for visitor, digest in self.unfinished:
                    if digest:
                        self._delete_rows_of_file(visitor, digest)
                    else:
                        self.database.rows("DELETE FROM visitors WHERE id = ?", visitor)
                        self.database.rows("DELETE FROM name_codes WHERE visitor = ?", visitor)
            self.unfinished.clear()

    def _delete_rows_of_file(self, visitor: str, digest: str) -> None:
        self.database.rows("DELETE FROM files WHERE visitor = ? AND digest = ?", visitor, digest)
        for table in ("experiments", "marks", "used_marks", "comments"):
            self.database.rows(f"DELETE FROM {table} WHERE visitor = ? AND subject = ?", visitor, digest)
        self.database.rows("DELETE FROM notes WHERE visitor = ? AND key LIKE ?", visitor, f"address % {digest}")

    def remove_strays(self) -> None:
        """Deletes the files that the database does not list. A server that is killed during an upload leaves one."""
        with self.database.transaction():
            for visitor, name in self.files.names() - set(self.database.rows("SELECT visitor, digest FROM files")):
                self.files.delete(visitor, name)

    def remove_expired(self) -> None:
        # One transaction, so that a file that is uploaded again meanwhile is not taken for the old one.
        with self.database.transaction():
            expired = self.database.rows("SELECT visitor, digest FROM files WHERE used < ?", self.oldest_kept)
            for visitor, digest in expired:
                self.files.delete(visitor, digest)
                cache.forget(digest)
            for visitor, digest in expired:  # only now, since the files have made room for this on a full disk
                self._delete_rows_of_file(visitor, digest)
            idle = "DELETE FROM visitors WHERE used < ? AND id NOT IN (SELECT visitor FROM files)"
            self.database.rows(idle, self.oldest_kept)
            in_use = "SELECT code_digest FROM members UNION SELECT code_digest FROM players"
            is_unused = f"visitor NOT IN (SELECT id FROM visitors) AND code_digest NOT IN ({in_use})"
            self.database.rows(f"DELETE FROM name_codes WHERE {is_unused}")
        self.remove_strays()
        self.finish_removals()  # this also does a flush that was still waiting when the server last stopped
