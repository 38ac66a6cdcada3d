"""Packs and unpacks zip and gzip files. The unpacked size is limited, so that a file cannot fill the memory."""

import gzip
import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from adlab.core.errors import AdlabError
from adlab.reading import limits

File = tuple[str, bytes]  # a name and its content
_PACKED_BY_US = b"Runs of one machine, packed by adlab"


def open_zip(raw: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    limits.check_expansion(sum(member.file_size for member in archive.infolist()))
    return archive


def gunzip(raw: bytes) -> bytes:
    unpacked = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(limits.MAX_EXPANDED_BYTES + 1)
    limits.check_expansion(len(unpacked))
    return unpacked


def is_our_pack(raw: bytes) -> bool:
    return raw.startswith(b"PK") and raw.endswith(_PACKED_BY_US)


def pack(files: Iterable[File]) -> File:
    """Packs several files into one zip file, and returns a single file as it is.

    The same files always give the same bytes, in whatever order they come.
    """
    files = sorted(set(files))
    if not files:
        raise AdlabError("Give at least one file.")
    if len(files) == 1:
        return files[0]
    limits.check_runs(len(files))
    if (size := sum(len(raw) for _, raw in files)) > limits.MAX_BYTES:
        raise AdlabError(
            f"The files have {size / limits.MB:,.0f} MB together, and the limit is {limits.MAX_BYTES // limits.MB} MB."
        )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:  # not compressed, since that differs from one zlib to another
        archive.comment = _PACKED_BY_US
        for name, raw in files:
            member, copy = zipfile.ZipInfo(name), 1
            while member.filename in archive.namelist():
                copy += 1
                member = zipfile.ZipInfo(f"{copy}/{name}")
            member.create_system = 3  # 3 means Unix, so that Windows writes the same bytes
            archive.writestr(member, raw)
    return f"{PurePosixPath(files[0][0]).name} and {len(files) - 1} more.zip", buffer.getvalue()


def _table_names(archive: zipfile.ZipFile, kinds: list[str]) -> list[str]:
    """Lists the files in a zip file that hold tables of these kinds.

    A README and hidden files do not count. If exactly one table is not a .gz file, only that one counts.
    """
    if archive.comment == _PACKED_BY_US:
        return archive.namelist()
    paths = {name: PurePosixPath(name.lower().removesuffix(".gz")) for name in sorted(set(archive.namelist()))}
    tables = [
        name for name, path in paths.items() if path.suffix[1:] in kinds and not path.name.startswith((".", "readme"))
    ]
    plain = [name for name in tables if not name.lower().endswith(".gz")]
    return plain if len(plain) == 1 else tables


def tables_in(raw: bytes, kinds: list[str], otherwise: list[str]) -> list[File]:
    archive = open_zip(raw)
    names = _table_names(archive, kinds) or _table_names(archive, otherwise)
    if not names:
        raise AdlabError("The zip file holds no table. Unpack it and choose a file.")
    limits.check_runs(len(names))
    return list(_unpacked(archive, names))


def _unpacked(archive: zipfile.ZipFile, names: list[str]) -> Iterator[File]:
    for member in map(archive.getinfo, names):
        if member.flag_bits & 1:
            raise AdlabError("The zip file is protected by a password. Unpack it first.")
        with archive.open(member) as file:
            yield member.filename, file.read(member.file_size)
