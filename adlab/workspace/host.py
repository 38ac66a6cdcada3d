"""The server's storage. Where the disk cannot be used, memory stands in, and the visitor is told."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from adlab.core import hosting
from adlab.core.errors import AdlabError
from adlab.core.paths import user_data
from adlab.workspace import old_challenge
from adlab.workspace.database import Database
from adlab.workspace.files import FilesOnDisk
from adlab.workspace.storage import DAY, Storage
from adlab.workspace.workspace import Workspace

_NOT_KEPT = "Your files, marks and answers will be lost"
_opening = threading.Lock()
_log = logging.getLogger(__name__)


class Host:
    """Opens the server's storage, and gives each visitor a workspace in it.

    With `keep_days` at 0, the visitors' own data stays in memory. The challenge is still written to the disk.
    """

    def __init__(self, home: Path, keep_days: float) -> None:
        self._memory, self._keeps_visitors = Storage(), keep_days > 0
        self._disk: Storage | None = None
        self._why_no_disk = self.missing_rounds = ""
        try:
            self._disk = _storage_in(home, keep_days)
        except OSError as error:
            self._why_no_disk = f"The server cannot write to its folder ({error.strerror})."
        except AdlabError as error:
            self._why_no_disk = str(error)
        try:
            old_challenge.take_in(home / "challenge.sqlite", self.database)
        except AdlabError as error:
            self.missing_rounds = str(error)

    @property
    def problem(self) -> str:
        """Says why the disk cannot be used, so that data is kept only in memory. It is empty if all is well."""
        if self._disk and self._disk.database.is_damaged:
            return self._disk.database.damage
        return self._why_no_disk

    @property
    def database(self) -> Database:
        """Returns the database for what visitors share, such as the challenge."""
        return self._storage.database

    @property
    def seconds_between_sweeps(self) -> float:
        return min(600, self._storage.keep_seconds / 4) or 600

    def workspace(self, token: str, has_cookie: bool = True) -> Workspace:
        if not has_cookie:
            return Workspace(self._memory, token, f"Your browser keeps no cookie. {_NOT_KEPT} when you reload.")
        if self.problem:
            return Workspace(self._memory, token, f"{self.problem} {_NOT_KEPT} when the server stops.")
        on_disk = Workspace(self._storage, token)
        return on_disk if self._keeps_visitors else Workspace(self._memory, token, earlier=on_disk)

    def remove_expired(self) -> None:
        for storage in (self._memory, self._storage):
            with _logged("Expired data could not be removed"):
                storage.remove_expired()

    def finish_removals(self) -> None:
        """Tries again to finish the removals that a reader of the database or a full disk has delayed."""
        if self._storage.is_removing:
            with _logged("A removal could not be finished"):
                self._storage.finish_removals()

    @property
    def _storage(self) -> Storage:
        return self._disk if self._disk and not self.problem else self._memory


@contextmanager
def _logged(failure: str) -> Iterator[None]:
    """Logs any error instead of raising it, so that the thread that removes old data keeps running."""
    try:
        yield
    except Exception as error:
        _log.error("%s, and adlab will try again: %s", failure, error, exc_info=not isinstance(error, AdlabError))


def _storage_in(home: Path, keep_days: float) -> Storage:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / "workspace.sqlite"
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its log the same mode
    # With `keep_days` at 0, data that an earlier start left on the disk is kept for the usual period.
    keep_seconds = (keep_days or hosting.USUAL_KEEP_DAYS) * DAY
    return Storage(Database(path), FilesOnDisk(home / "files"), keep_seconds, hosting.DISK_BYTES)


_host_at = cache(Host)


def host() -> Host:
    with _opening:
        return _host_at(user_data(), hosting.keep_days())
