"""One reader for each kind of file. None of them loads a pickle."""

import gzip
import io
import math
import re
import zipfile
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.reading import limits
from adlab.reading.choices import Reading
from adlab.reading.delimited import decode, read_delimited
from adlab.reading.sheet import Sheet

_WEB_PAGE = re.compile(rb"\W*<(!doctype|html|head|\?xml)", re.IGNORECASE)


def _archive(raw: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    limits.check_expansion(sum(member.file_size for member in archive.infolist()))
    return archive


def _check_used_range(xml: bytes) -> None:
    """One far-off cell would make the library allocate the whole rectangle up to it."""
    columns = max(set(re.findall(rb'<c r="([A-Z]{1,3})\d', xml)), key=lambda name: (len(name), name), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(columns)))
    limits.check_shape(max(map(int, re.findall(rb'<c r="[A-Z]+(\d+)', xml)), default=0), width)


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _excel(raw: bytes, reading: Reading) -> Sheet:
    from python_calamine import CalamineWorkbook

    if raw.startswith(b"PK"):
        archive = _archive(raw)
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                _check_used_range(archive.read(member))
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    names = tuple(book.sheet_names)
    name = reading.sheet or max(names, key=lambda name: book.get_sheet_by_name(name).height)
    if name not in names:
        raise AdlabError(f"There is no sheet “{name}”. The file has: {listing(names, 20)}.")
    rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    notes = [f"Read the sheet “{name}”, one of {listing(names)}."] if len(names) > 1 else []
    cells = pd.DataFrame([list(map(_cell_text, row)) for row in rows], dtype="str")
    return Sheet(cells, True, {"sheet": name}, names, notes=notes)


def _parquet(raw: bytes, reading: Reading) -> Sheet:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(io.BytesIO(raw))
    facts = file.metadata
    limits.check_shape(facts.num_rows, facts.num_columns)
    limits.check_expansion(sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups)))
    return Sheet(file.read().to_pandas(ignore_metadata=True))


def _arff(raw: bytes, reading: Reading) -> Sheet:
    from scipy.io.arff import loadarff

    text, encoding = decode(raw, reading.encoding)
    limits.check_shape(text.count("\n") - limits.MAX_COLUMNS, 1)
    frame = pd.DataFrame(loadarff(io.StringIO(text, newline=None))[0])
    return Sheet(
        frame.map(lambda cell: cell.decode() if isinstance(cell, bytes) else cell), used={"encoding": encoding}
    )


def _from_arrays(arrays: Mapping[str, Any]) -> Sheet:
    names = {name.lower(): name for name in arrays if not name.startswith("__")}
    if "x" not in names:
        raise AdlabError(f"The file needs an array named X, and has {listing(names.values()) or 'none'}.")

    def table(rows: str, label: str) -> Sheet:
        X = np.asarray(arrays[names[rows]])
        X = X.reshape(-1, 1) if X.ndim == 1 else X
        if X.ndim != 2 or X.dtype.kind not in "biuf":
            raise AdlabError(f"{names[rows]} must be a table of numbers, with one row for each record.")
        limits.check_shape(*X.shape)
        cells = pd.DataFrame(X.astype(float), columns=[f"{names[rows]}[{column}]" for column in range(X.shape[1])])
        if label in names:
            y = np.ravel(arrays[names[label]])
            if len(y) != len(X):
                raise AdlabError(f"{names[label]} has {len(y):,} values, but {names[rows]} has {len(X):,} rows.")
            cells[names[label]] = y
        return Sheet(cells, label=names.get(label))

    if "xval" not in names:
        return table("x", "y")
    sheet, training = table("xval", "yval"), table("x", "").cells
    features = sheet.cells.columns.drop(sheet.label, errors="ignore")
    if len(features) != training.shape[1]:
        raise AdlabError(f"X has {training.shape[1]} columns, but Xval has {len(features)}.")
    sheet.training = training.set_axis(features, axis=1)
    sheet.notes.append(f"The {len(training):,} unlabelled rows of X follow those of Xval, and are the training rows.")
    return sheet


def _npz(raw: bytes, reading: Reading) -> Sheet:
    _archive(raw)
    return _from_arrays(np.load(io.BytesIO(raw), allow_pickle=False))


def _mat(raw: bytes, reading: Reading) -> Sheet:
    from scipy.io import loadmat, whosmat

    listed = whosmat(io.BytesIO(raw))
    plain = {name: shape for name, shape, kind in listed if kind not in ("cell", "struct", "sparse", "object")}
    limits.check_expansion(8 * sum(map(math.prod, plain.values())))
    return _from_arrays(loadmat(io.BytesIO(raw), variable_names=list(plain)))


_READERS: dict[str, Callable[[bytes, Reading], Sheet]] = {
    **dict.fromkeys(["csv", "tsv", "txt", "data", "dat"], read_delimited),
    **dict.fromkeys(["xlsx", "xlsm", "xls"], _excel),
    **{"parquet": _parquet, "arff": _arff, "npz": _npz, "mat": _mat},
}
SUFFIXES = [*_READERS, "gz"]


def open_sheet(raw: bytes, name: str, reading: Reading) -> Sheet:
    limits.check_size(len(raw))
    kind = PurePath(name.lower().removesuffix(".gz")).suffix[1:] or "csv"
    if kind not in _READERS:
        raise AdlabError(f"adlab does not read .{kind} files. It reads: {', '.join(SUFFIXES)}.")
    try:
        if name.lower().endswith(".gz"):
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(limits.MAX_EXPANDED_BYTES + 1)
            limits.check_expansion(len(raw))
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
