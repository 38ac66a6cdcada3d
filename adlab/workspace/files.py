"""The bytes of uploaded files. Each visitor has a copy of their own, named by its digest."""

import time
from contextlib import suppress
from pathlib import Path


class FilesInMemory:
    def __init__(self) -> None:
        self._files: dict[tuple[str, str], tuple[bytes, float]] = {}

    def write(self, visitor: str, digest: str, raw: bytes) -> None:
        self._files[visitor, digest] = raw, time.time()

    def read(self, visitor: str, digest: str) -> bytes:
        return self._files[visitor, digest][0]

    def written(self, visitor: str, digest: str) -> float | None:
        found = self._files.get((visitor, digest))
        return found[1] if found else None

    def delete(self, visitor: str, digest: str) -> None:
        self._files.pop((visitor, digest), None)

    def names(self) -> set[tuple[str, str]]:
        return set(self._files)


class FilesOnDisk:
    """Stores the files in one folder for each visitor. Only the account that runs the server can read them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(mode=0o700, exist_ok=True)

    def write(self, visitor: str, digest: str, raw: bytes) -> None:
        own = self._folder / visitor
        own.mkdir(mode=0o700, exist_ok=True)
        partial = own / "partial"  # the caller's transaction keeps other writers out
        try:
            partial.touch(mode=0o600)
            partial.write_bytes(raw)
            partial.replace(own / digest)
        finally:
            partial.unlink(missing_ok=True)

    def read(self, visitor: str, digest: str) -> bytes:
        return (self._folder / visitor / digest).read_bytes()

    def written(self, visitor: str, digest: str) -> float | None:
        """Returns when the file was written, in seconds since 1970, or None if it is not there."""
        try:
            return (self._folder / visitor / digest).stat().st_mtime
        except OSError:
            return None

    def delete(self, visitor: str, digest: str) -> None:
        (self._folder / visitor / digest).unlink(missing_ok=True)
        with suppress(OSError):  # the visitor has other files
            (self._folder / visitor).rmdir()

    def names(self) -> set[tuple[str, str]]:
        """Returns the visitor and the name of each file, even of one that was only half written."""
        return {(path.parent.name, path.name) for path in self._folder.glob("*/*") if path.is_file()}
