"""A place for workspaces, on disk or in memory, with its bounds and the period for which it keeps things."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from adlab.core import hosting
from adlab.experiment import cache
from adlab.workspace.database import Database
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

    @property
    def note(self) -> str:
        """For the visitor to read before they upload."""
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

    def remove_file(self, visitor: str, digest: str) -> None:
        """With all that was said about it, and computed from it."""
        with self.database.transaction():
            self.database.rows("DELETE FROM files WHERE visitor = ? AND digest = ?", visitor, digest)
            for table in ("experiments", "marks", "used_marks", "comments"):
                self.database.rows(f"DELETE FROM {table} WHERE visitor = ? AND subject = ?", visitor, digest)
            self.files.delete(visitor, digest)
        cache.forget(digest)

    def remove_strays(self) -> None:
        """A server that is killed during an upload leaves a file that the database does not list."""
        with self.database.transaction():
            for visitor, name in self.files.names() - set(self.database.rows("SELECT visitor, digest FROM files")):
                self.files.delete(visitor, name)

    def remove_expired(self) -> None:
        # One transaction, so that a file that is uploaded again meanwhile is not taken for the old one.
        with self.database.transaction():
            expired = self.database.rows("SELECT visitor, digest FROM files WHERE used < ?", self.oldest_kept)
            for visitor, digest in expired:
                self.remove_file(visitor, digest)
            idle = "DELETE FROM visitors WHERE used < ? AND id NOT IN (SELECT visitor FROM files) RETURNING id"
            left = self.database.rows(idle, self.oldest_kept)
        self.remove_strays()
        if left or expired:
            self.database.flush()
