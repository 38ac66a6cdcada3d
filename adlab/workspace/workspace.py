"""What is one visitor's: files, the last experiment on each dataset, marks and comments, and small notes."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from adlab.core.errors import AdlabError
from adlab.experiment import cache
from adlab.experiment.value import Experiment, Mark
from adlab.workspace.storage import Storage

MOST_FILES = 50


@dataclass(frozen=True)
class StoredFile:
    digest: str
    name: str
    size: int


class Workspace:
    """`token` is the secret that names it. `problem` says why it will not last, if it will not.

    `earlier` is the visitor's workspace on the disk, when the server has since been set to keep them in memory.
    """

    def __init__(self, storage: Storage, token: str, problem: str = "", earlier: "Workspace | None" = None) -> None:
        self._earlier = earlier
        self.id = hashlib.sha256(token.encode()).hexdigest()
        self.problem, self.storage_note = problem, storage.note
        self._storage, self._database = storage, storage.database

    def note_use(self, digest: str | None = None) -> None:
        """Starts the period again, for the workspace and for this file. Most calls write nothing."""
        now = self._storage.clock()
        stale = now - min(60, self._storage.keep_seconds / 100)
        if self._database.value("SELECT used < ? FROM visitors WHERE id = ?", stale, self.id):
            self._database.rows("UPDATE visitors SET used = ? WHERE id = ?", now, self.id)
        its_row = "visitor = ? AND digest = ?"
        if digest and self._database.value(f"SELECT used < ? FROM files WHERE {its_row}", stale, self.id, digest):
            self._database.rows(f"UPDATE files SET used = ? WHERE {its_row}", now, self.id, digest)

    def files(self) -> list[StoredFile]:
        """The newest first."""
        query = "SELECT digest, name, size FROM files WHERE visitor = ? AND used >= ? ORDER BY rowid DESC"
        return [StoredFile(*row) for row in self._database.rows(query, self.id, self._storage.oldest_kept)]

    def has_file(self, digest: str) -> bool:
        return any(file.digest == digest for file in self.files())

    def check_room(self, size: int) -> None:
        """A file that does not fit is refused. No other file ever makes way for it."""
        if not size:
            return
        own, limit = self.files(), self._storage.visitor_bytes
        if len(own) >= MOST_FILES or sum(file.size for file in own) + size > limit:
            raise AdlabError(
                f"You can keep {MOST_FILES} files here, of {limit >> 20:,} MB together. Remove one under “My files”."
            )
        if self._database.value("SELECT total(size) FROM files") + size > self._storage.server_bytes:
            raise AdlabError("The server has no room for this file. Remove one of yours, or ask whoever runs it.")

    def add_file(self, raw: bytes, name: str) -> str:
        """Gives its digest."""
        digest = hashlib.sha256(raw).hexdigest()
        with self._writing():
            self.check_room(0 if self.has_file(digest) else len(raw))
            row = self.id, digest, name, len(raw), self._storage.clock()
            self._database.rows("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", *row)
            try:
                self._storage.files.write(self.id, digest, raw)
            except OSError as error:
                raise AdlabError(f"The server could not store this file: {error.strerror}.") from error
        return digest

    def file_bytes(self, digest: str) -> bytes:
        missing = AdlabError("This file is no longer on the server. Upload it again.")
        if not self.has_file(digest):
            raise missing
        try:
            return self._storage.files.read(self.id, digest)
        except OSError as error:
            raise missing from error

    def remove_file(self, digest: str) -> None:
        if self.has_file(digest):
            self._storage.remove_file(self.id, digest)
            self._database.flush()

    def remove_all(self) -> None:
        if self._earlier:
            self._earlier.remove_all()
        for (digest,) in self._database.rows("SELECT digest FROM files WHERE visitor = ?", self.id):
            self._storage.remove_file(self.id, digest)
        self._database.rows("DELETE FROM visitors WHERE id = ?", self.id)
        self._storage.remove_strays()
        self._database.flush()
        cache.forget(self.id)  # for what was kept as a note, such as benchmark results

    def last_experiment(self, subject: str) -> Experiment | None:
        """`subject` is a file's digest or a dataset's key."""
        text = self._database.value(
            "SELECT experiment FROM experiments WHERE visitor = ? AND subject = ?", self.id, subject
        )
        return Experiment.parse(json.loads(text)) if text else None

    def keep_experiment(self, subject: str, experiment: Experiment) -> None:
        with self._writing():
            row = self.id, subject, experiment.model_dump_json()
            self._database.rows("INSERT OR REPLACE INTO experiments VALUES (?, ?, ?)", *row)

    def marks(self, subject: str, sheet: str) -> dict[int, Mark]:
        """By record, in the order in which they were made."""
        return self._by_record("marks", subject, sheet)

    def set_marks(self, subject: str, sheet: str, marks: Mapping[int, Mark | None]) -> None:
        """None removes a mark."""
        self._set_by_record("marks", subject, sheet, marks)

    def used_marks(self, subject: str, sheet: str) -> dict[int, Mark]:
        return self._by_record("used_marks", subject, sheet)

    def set_used_marks(self, subject: str, sheet: str, marks: Mapping[int, Mark | None]) -> None:
        self._set_by_record("used_marks", subject, sheet, marks)

    def comments(self, subject: str, sheet: str) -> dict[int, str]:
        return self._by_record("comments", subject, sheet)

    def set_comments(self, subject: str, sheet: str, comments: Mapping[int, str]) -> None:
        """An empty text removes a comment."""
        self._set_by_record("comments", subject, sheet, comments)

    def _by_record(self, table: str, subject: str, sheet: str) -> dict[int, Any]:
        query = f"SELECT * FROM {table} WHERE visitor = ? AND subject = ? AND sheet = ? ORDER BY rowid"
        return {record: value for *_, record, value in self._database.rows(query, self.id, subject, sheet)}

    def _set_by_record(self, table: str, subject: str, sheet: str, values: Mapping[int, str | None]) -> None:
        if not values:
            return
        with self._writing():
            for record, value in values.items():
                place = self.id, subject, sheet, record
                self._database.rows(
                    f"DELETE FROM {table} WHERE (visitor, subject, sheet, record) = (?, ?, ?, ?)", *place
                )
                if value:
                    self._database.rows(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?)", *place, value)

    def get(self, key: str, default: Any = None) -> Any:
        text = self._database.value("SELECT value FROM notes WHERE visitor = ? AND key = ?", self.id, key)
        return default if text is None else json.loads(text)

    def put(self, key: str, value: object) -> None:
        """Anything that JSON can hold."""
        with self._writing():
            self._database.rows("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", self.id, key, json.dumps(value))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A visitor who only looks leaves no trace."""
        with self._database.transaction():
            visit = "INSERT INTO visitors VALUES (?, ?) ON CONFLICT DO UPDATE SET used = excluded.used"
            self._database.rows(visit, self.id, self._storage.clock())
            yield
