"""Packed files. Their size is checked before they are unpacked."""

import gzip
import io
import zipfile
from pathlib import PurePosixPath

from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.reading import limits


def open_zip(raw: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    limits.check_expansion(sum(member.file_size for member in archive.infolist()))
    return archive


def gunzip(raw: bytes) -> bytes:
    unpacked = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(limits.MAX_EXPANDED_BYTES + 1)
    limits.check_expansion(len(unpacked))
    return unpacked


def only_table(raw: bytes, kinds: list[str]) -> tuple[bytes, str]:
    """The content and name of the one table in a zip file. A README and macOS's hidden files do not count."""
    archive = open_zip(raw)
    paths = {name: PurePosixPath(name.lower()) for name in archive.namelist()}
    tables = [
        name for name, path in paths.items() if path.suffix[1:] in kinds and not path.name.startswith((".", "readme"))
    ]
    if len(tables) != 1:
        raise AdlabError(
            f"A zip file must hold exactly one table, and this one holds {listing(tables) or 'none'}. "
            "Unpack it and choose a file."
        )
    member = archive.getinfo(tables[0])
    if member.flag_bits & 1:
        raise AdlabError("The zip file is protected by a password. Unpack it first.")
    with archive.open(member) as file:
        return file.read(member.file_size), member.filename
