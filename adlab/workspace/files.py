"""The bytes of uploaded files. Each visitor has a copy of their own, named by its digest."""

import tempfile
from contextlib import suppress
from pathlib import Path


class FilesInMemory:
    def __init__(self) -> None:
        self._files: dict[tuple[str, str], bytes] = {}

    def write(self, visitor: str, digest: str, raw: bytes) -> None:
        self._files[visitor, digest] = raw

    def read(self, visitor: str, digest: str) -> bytes:
        return self._files[visitor, digest]

    def delete(self, visitor: str, digest: str) -> None:
        self._files.pop((visitor, digest), None)


class FilesOnDisk:
    """Only the server's user can read them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(mode=0o700, exist_ok=True)

    def write(self, visitor: str, digest: str, raw: bytes) -> None:
        own = self._folder / visitor
        own.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=own) as scratch:
            partial = Path(scratch) / digest
            partial.touch(mode=0o600)
            partial.write_bytes(raw)
            partial.replace(own / digest)

    def read(self, visitor: str, digest: str) -> bytes:
        return (self._folder / visitor / digest).read_bytes()

    def delete(self, visitor: str, digest: str) -> None:
        (self._folder / visitor / digest).unlink(missing_ok=True)
        with suppress(OSError):  # the visitor has other files
            (self._folder / visitor).rmdir()
