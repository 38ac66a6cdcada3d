"""Chooses the reader for a file, by its name."""

import re
from collections.abc import Callable
from pathlib import PurePath

from adlab.core.errors import AdlabError
from adlab.reading import limits
from adlab.reading.archives import gunzip, only_table
from adlab.reading.arrays import read_mat, read_npz
from adlab.reading.choices import Reading
from adlab.reading.delimited import read_delimited
from adlab.reading.excel import read_excel
from adlab.reading.parquet import read_parquet
from adlab.reading.records import read_arff, read_json_lines
from adlab.reading.sheet import Sheet

_WEB_PAGE = re.compile(rb"\W*<(!doctype|html|head|\?xml)", re.IGNORECASE)
_READERS: dict[str, Callable[[bytes, Reading], Sheet]] = {
    **dict.fromkeys(["csv", "tsv", "txt", "data", "dat"], read_delimited),
    **dict.fromkeys(["xlsx", "xlsm", "xls"], read_excel),
    **dict.fromkeys(["jsonl", "ndjson"], read_json_lines),
    **{"parquet": read_parquet, "arff": read_arff, "npz": read_npz, "mat": read_mat},
}
SUFFIXES = [*_READERS, "gz", "zip"]


def open_sheet(raw: bytes, name: str, reading: Reading) -> Sheet:
    limits.check_size(len(raw))
    kind = PurePath(name.lower().removesuffix(".gz")).suffix[1:] or "csv"
    if kind not in SUFFIXES:
        raise AdlabError(f"adlab does not read .{kind} files. It reads: {', '.join(SUFFIXES)}.")
    try:
        if name.lower().endswith(".gz"):
            raw = gunzip(raw)
        if kind == "zip":
            raw, name = only_table(raw, list(_READERS))
            kind = PurePath(name.lower()).suffix[1:]
        if not raw or raw.isspace():
            raise AdlabError("The file is empty.")
        if _WEB_PAGE.match(raw[:1000]):
            raise AdlabError(f"This is a web page, not a .{kind} file. Download the raw file instead.")
        return _READERS[kind](raw, reading)
    except AdlabError:
        raise
    except Exception as error:  # each library has exceptions of its own for a damaged file
        reason = str(error).partition("\n")[0][:120] or type(error).__name__
        raise AdlabError(f"This is not a whole .{kind} file ({reason}). It may be cut off or misnamed.") from error
