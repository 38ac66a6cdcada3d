"""Chooses the reader for a file, by its name."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath

from adlab.core.errors import AdlabError
from adlab.reading import limits
from adlab.reading.archives import File, gunzip, is_our_pack, tables_in
from adlab.reading.arrays import read_mat, read_npz
from adlab.reading.choices import Reading
from adlab.reading.delimited import read_delimited
from adlab.reading.excel import read_excel
from adlab.reading.json_records import read_json, read_json_lines
from adlab.reading.parquet import read_parquet
from adlab.reading.runs import as_one_sheet
from adlab.reading.sheet import Sheet
from adlab.reading.stata import read_stata
from adlab.reading.weka import read_arff

_WEB_PAGE = re.compile(rb"\W*<(!doctype|html|head|\?xml)", re.IGNORECASE)
_READERS: dict[str, Callable[[bytes, Reading], Sheet]] = {
    **dict.fromkeys(["csv", "tsv", "txt", "data", "dat"], read_delimited),
    **dict.fromkeys(["xlsx", "xlsm", "xls"], read_excel),
    **dict.fromkeys(["jsonl", "ndjson"], read_json_lines),
    **{"parquet": read_parquet, "arff": read_arff, "npz": read_npz, "mat": read_mat},
    **{"json": read_json, "dta": read_stata},
}
COMPANIONS = ("json", "dta")  # beside other tables, these tend to be a description or a second copy
SUFFIXES = [*_READERS, "gz", "zip"]


def open_sheet(raw: bytes, name: str, reading: Reading) -> Sheet:
    limits.check_size(len(raw))
    return _sheet(raw, name, reading)


def _each_sheet(files: list[File], reading: Reading) -> Iterator[tuple[str, Sheet]]:
    """Reads each file, and yields its name and its sheet. The limit on unpacking holds for all files together."""
    unpacked = 0
    for name, raw in files:
        try:
            if ".zip" in PurePath(name.lower()).suffixes:
                raise AdlabError("A zip file cannot be one of several files. Give it alone, or unpack it.")
            with _naming_damage("gz"):
                content = gunzip(raw) if name.lower().endswith(".gz") else raw
            unpacked += len(content)
            limits.check_expansion(unpacked)
            sheet = _sheet(content, re.sub(r"(?i)(\.gz)+$", "", name), reading)
        except AdlabError as error:
            raise AdlabError(f"{name}: {error}") from error
        yield name, sheet


def _zipped_sheet(raw: bytes, reading: Reading) -> Sheet:
    files = tables_in(raw, [kind for kind in _READERS if kind not in COMPANIONS], list(COMPANIONS))
    if len(files) == 1 and not is_our_pack(raw):
        name, content = files[0]
        return _sheet(content, name, reading)
    sheet = as_one_sheet(_each_sheet(files, reading), reading)
    sheet.files = tuple(name for name, _ in files) if is_our_pack(raw) else ()
    return sheet


def _sheet(raw: bytes, name: str, reading: Reading) -> Sheet:
    kind = PurePath(name.lower().removesuffix(".gz")).suffix[1:] or "csv"
    if kind not in SUFFIXES:
        raise AdlabError(f"adlab does not read .{kind} files. It reads: {', '.join(SUFFIXES)}.")
    with _naming_damage(kind):
        if name.lower().endswith(".gz"):
            raw = gunzip(raw)
        if kind == "zip":
            return _zipped_sheet(raw, reading)
        if not raw or raw.isspace():
            raise AdlabError("The file is empty.")
        if _WEB_PAGE.match(raw[:1000]):
            raise AdlabError(f"This is a web page, not a .{kind} file. Download the raw file instead.")
        return _READERS[kind](raw, reading)


@contextmanager
def _naming_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except AdlabError:
        raise
    except Exception as error:  # each library has exceptions of its own for a damaged file
        reason = str(error).partition("\n")[0][:120] or type(error).__name__
        raise AdlabError(f"This is not a whole .{kind} file ({reason}). It may be cut off or misnamed.") from error
