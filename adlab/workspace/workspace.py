"""One visitor's data: files, the last experiment on each dataset, marks and comments, and small notes."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from adlab.core.errors import AdlabError
from adlab.experiment import cache
from adlab.experiment.value import Experiment, Mark
from adlab.workspace.database import DISK_IS_FULL, DiskFullError
from adlab.workspace.storage import Storage

MOST_FILES = 50
MOST_ADDRESSES = 500


@dataclass(frozen=True)
class StoredFile:
    digest: str
    name: str
    size: int
    uploaded: float  # seconds since 1970


class Workspace:
    """Reads and writes the data of one visitor.

    `token` is the secret that identifies it. `problem` says why the data will not last, and is empty otherwise.
    `earlier` is the visitor's workspace on the disk, when the server has since been set to keep workspaces in memory.
    """

    def __init__(self, storage: Storage, token: str, problem: str = "", earlier: "Workspace | None" = None) -> None:
        self._earlier = earlier
        self.id = hashlib.sha256(token.encode()).hexdigest()
        self.problem, self.storage_note = problem, storage.note
        self._storage, self._database = storage, storage.database

    @property
    def disk_warning(self) -> str:
        return DISK_IS_FULL if self._database.is_full else ""

    @property
    def removal_note(self) -> str:
        """Tells the visitor why a removal is not finished yet. It is empty if nothing is left to do."""
        if self._storage.unfinished:
            until = "The server's disk is full. adlab erases them by itself as soon as there is room."
        elif self._storage.is_removing:
            until = "Another program, such as a backup, is using it. adlab erases them by itself when that ends."
        else:
            return self._earlier.removal_note if self._earlier else ""
        return f"The removal is not finished: names, marks and settings are still in the server's database. {until}"

    def note_use(self, digest: str | None = None) -> None:
        """Records that the workspace and this file were used, so that they expire later. Most calls write nothing."""
        now = self._storage.clock()
        # After a full disk every call tries, and so finds out when there is room again.
        stale = now if self._database.is_full else now - min(60, self._storage.keep_seconds / 100)
        places = [("visitors", "id = ?", [self.id])]
        if digest:
            places.append(("files", "visitor = ? AND digest = ?", [self.id, digest]))
        for table, its_row, keys in places:
            if self._database.value(f"SELECT used < ? FROM {table} WHERE {its_row}", stale, *keys):
                with suppress(DiskFullError), self._database.transaction():
                    self._database.rows(f"UPDATE {table} SET used = ? WHERE {its_row}", now, *keys)

    def files(self) -> list[StoredFile]:
        """Lists the visitor's files, the newest first.

        It skips a file whose bytes are gone, because on a full disk its row can stay in the database.
        """
        query = "SELECT digest, name, size FROM files WHERE visitor = ? AND used >= ? ORDER BY rowid DESC"
        return [
            StoredFile(digest, name, size, uploaded)
            for digest, name, size in self._database.rows(query, self.id, self._storage.oldest_kept)
            if (uploaded := self._storage.files.written(self.id, digest)) is not None
        ]

    def has_file(self, digest: str) -> bool:
        query = "SELECT 1 FROM files WHERE visitor = ? AND digest = ? AND used >= ?"
        is_listed = self._database.value(query, self.id, digest, self._storage.oldest_kept)
        return bool(is_listed) and self._storage.files.written(self.id, digest) is not None

    def check_room(self, size: int) -> None:
        """Raises an error if a file of this size does not fit. No other file is ever removed to make room."""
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
        """Stores a file, and returns its digest."""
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
            self._storage.remove(self.id, digest)

    def remove_all(self) -> None:
        if self._earlier:
            self._earlier.remove_all()
        self._storage.remove(self.id, None)
        cache.forget(self.id)  # for what was kept as a note, such as benchmark results

    def last_experiment(self, subject: str) -> Experiment | None:
        """Returns the visitor's last experiment on `subject`, which is a file's digest or a dataset's key."""
        text = self._database.value(
            "SELECT experiment FROM experiments WHERE visitor = ? AND subject = ?", self.id, subject
        )
        return Experiment.parse(json.loads(text)) if text else None

    def keep_experiment(self, subject: str, experiment: Experiment) -> None:
        with suppress(DiskFullError), self._writing():  # the URL holds it too, so the visitor can work on
            row = self.id, subject, experiment.model_dump_json()
            self._database.rows("INSERT OR REPLACE INTO experiments VALUES (?, ?, ?)", *row)

    def marks(self, subject: str, sheet: str) -> dict[int, Mark]:
        """Returns the visitor's marks by record number, in the order in which they were made."""
        return self._by_record("marks", subject, sheet)

    def set_marks(self, subject: str, sheet: str, marks: Mapping[int, Mark | None]) -> None:
        """Saves the marks of these records. None removes a mark."""
        with suppress(DiskFullError):  # the URL holds them too
            self._set_by_record("marks", subject, sheet, marks)

    def used_marks(self, subject: str, sheet: str) -> dict[int, Mark]:
        return self._by_record("used_marks", subject, sheet)

    def set_used_marks(self, subject: str, sheet: str, marks: Mapping[int, Mark | None]) -> None:
        with suppress(DiskFullError):
            self._set_by_record("used_marks", subject, sheet, marks)

    def comments(self, subject: str, sheet: str) -> dict[int, str]:
        return self._by_record("comments", subject, sheet)

    def set_comments(self, subject: str, sheet: str, comments: Mapping[int, str]) -> None:
        """Saves the comments on these records. An empty text removes a comment."""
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
        """Saves a note under this key. The value can be anything that JSON can hold."""
        with self._writing():
            self._database.rows("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", self.id, key, json.dumps(value))

    def keep_address(self, subject: str, parts: Mapping[str, str]) -> str:
        """Saves these parts of a URL's query, and returns a short name for them.

        They are removed together with the file whose digest is `subject`.
        """
        name = hashlib.sha256(json.dumps([subject, parts], sort_keys=True).encode()).hexdigest()[:24]
        if self.address(name) is None:
            with self._writing():
                self.put(f"address {name} {subject}", parts)
                own = "SELECT rowid FROM notes WHERE visitor = ? AND key LIKE 'address %' ORDER BY rowid DESC"
                self._database.rows(
                    f"DELETE FROM notes WHERE rowid IN ({own} LIMIT -1 OFFSET ?)", self.id, MOST_ADDRESSES
                )
        return name

    def address(self, name: str) -> dict[str, str] | None:
        query = "SELECT value FROM notes WHERE visitor = ? AND key BETWEEN ? AND ?"  # whatever its subject
        text = self._database.value(query, self.id, f"address {name} ", f"address {name} ~")
        return None if text is None else json.loads(text)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Opens a transaction for writing, and records the visit. A visitor who only reads is never recorded."""
        if any(visitor == self.id for visitor, _ in self._storage.unfinished.copy()):
            self._storage.delete_unfinished()  # otherwise that removal would later delete what is written now
        with self._database.transaction():
            visit = "INSERT INTO visitors VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET used = excluded.used"
            self._database.rows(visit, self.id, self._storage.clock())
            yield
