"""A visitor's own file. Only their session leads to it."""

import hashlib
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakSet

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from adlab.core.errors import AdlabError
from adlab.core.hosting import UPLOAD_BYTES
from adlab.datasets import Dataset
from adlab.datasets.own import from_table
from adlab.experiment.memory import weight
from adlab.reading.choices import Reading
from adlab.reading.table import Table, read


@dataclass(frozen=True)
class Upload:
    raw: bytes
    name: str

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()


@dataclass(frozen=True)
class OwnFile:
    upload: Upload
    table: Table
    data: Dataset

    @classmethod
    def read(cls, upload: Upload, reading: Reading) -> "OwnFile":
        table = read(upload.raw, upload.name, reading)
        return cls(upload, table, from_table(table))


class Shelf:
    """One visitor's files by purpose. When all shelves together pass the bound, the longest unused are emptied."""

    _all: "WeakSet[Shelf]" = WeakSet()
    _lock = threading.Lock()

    def __init__(self) -> None:
        self.items: dict[str, object] = {}
        self.weights: dict[str, int] = {}
        self.used = time.monotonic()

    def put(self, purpose: str, item: object) -> None:
        size = weight(item)
        if size > UPLOAD_BYTES:
            raise AdlabError(
                f"This file needs more than the {UPLOAD_BYTES >> 20} MB that the server keeps for uploads."
            )
        with self._lock:
            self._all.add(self)
            self.items[purpose], self.weights[purpose] = item, size
            total = sum(sum(shelf.weights.values()) for shelf in self._all)
            for shelf in sorted(self._all, key=lambda shelf: shelf.used):
                if total > UPLOAD_BYTES and shelf is not self:
                    total -= sum(shelf.weights.values())
                    shelf.items, shelf.weights = {}, {}


def shelf() -> Shelf:
    mine = st.session_state.setdefault("shelf", Shelf())
    mine.used = time.monotonic()
    return mine


def own_file() -> OwnFile | None:
    return shelf().items.get("own")  # type: ignore[return-value]


def take(file: UploadedFile) -> Upload:
    """Frees Streamlit's copy, which would otherwise stay, outside our bound, until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return Upload(file.getvalue(), file.name)
