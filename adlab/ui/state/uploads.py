"""A visitor's own files, read from their workspace."""

import hashlib
import threading
from dataclasses import dataclass
from functools import cached_property

from cachetools import TTLCache
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.core.hosting import UPLOAD_BYTES
from adlab.datasets import Dataset
from adlab.datasets.own import from_table
from adlab.experiment import cache
from adlab.experiment.memory import weight
from adlab.reading.archives import pack
from adlab.reading.choices import Guesses, Reading, Source
from adlab.reading.table import Table, read
from adlab.ui.state.visitor import workspace

SECONDS_IN_MEMORY = 1800


@dataclass(frozen=True)
class Upload:
    raw: bytes
    name: str

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()


@dataclass(frozen=True)
class OwnFile:
    table: Table
    data: Dataset
    weight: int

    @property
    def source(self) -> Source:
        """The file and how it was read. The dataset's source is preferred, as it also has the guesses about a log."""
        return self.data.source or self.table.source


# Tables have a cache of their own, so that fitting never pushes one out. A table that is dropped is read again.
_read_files: TTLCache[Source, OwnFile] = TTLCache(UPLOAD_BYTES, SECONDS_IN_MEMORY, getsizeof=lambda own: own.weight)
_lock = threading.Lock()


def _read(upload: Upload, reading: Reading, guesses: Guesses | None = None) -> OwnFile:
    with progress.task(f"Reading {upload.name}"):
        table = read(upload.raw, upload.name, reading, guesses)
    own = OwnFile(table, from_table(table), weight(table))
    if own.weight > UPLOAD_BYTES:
        raise AdlabError(f"This file needs more than the {UPLOAD_BYTES >> 20:,} MB that the server has for uploads.")
    return own


def _hold(source: Source, own: OwnFile) -> OwnFile:
    with _lock:
        _read_files[source] = own
    return own


def store(upload: Upload, reading: Reading, guesses: Guesses | None = None) -> OwnFile:
    """Reads an upload, and stores it in the workspace. Nothing is kept of a file that cannot be read."""
    own = _read(upload, reading, guesses)
    workspace().add_file(upload.raw, own.source.name)
    return _hold(own.source, own)


def open_file(source: Source) -> OwnFile:
    """Gives a stored file as a table and a dataset, from memory if it was read recently.

    Knowing a file's digest is not enough: this visitor must have uploaded it.
    """
    if not workspace().has_file(source.digest):
        raise AdlabError(
            f"This experiment was made on {source.name}, which is not among your files. Upload it in the sidebar."
        )
    workspace().note_use(source.digest)
    with _lock:
        own = _read_files.get(source)
    if own is None:
        own = _read(Upload(workspace().file_bytes(source.digest), source.name), source.reading, source.guesses)
    return _hold(source, own)


def with_guesses(source: Source) -> Source:
    """Reads the file, and gives its source with the guesses that it did not record yet."""
    own = open_file(source)
    with _lock:
        _read_files.pop(source, None)
    return _hold(own.source, own).source


@cache.on_forget
def _release(digest: str) -> None:
    with _lock:
        for source in [source for source in _read_files if source.digest == digest]:
            del _read_files[source]


def as_one(several: list[Upload]) -> Upload:
    name, raw = pack((each.name, each.raw) for each in several)
    return Upload(raw, name)


def take(file: UploadedFile) -> Upload:
    """Takes an uploaded file from Streamlit, and frees Streamlit's copy.

    That copy would otherwise stay until the session ends, and our memory limit does not count it.
    """
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return Upload(file.getvalue(), file.name)
