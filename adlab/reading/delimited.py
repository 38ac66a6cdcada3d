"""Delimited text, as a grid of cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from statistics import mode

import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from adlab.core.errors import AdlabError
from adlab.reading.choices import Reading
from adlab.reading.limits import MAX_CELLS, MAX_EXPANDED_BYTES, MAX_ROWS, check_shape
from adlab.reading.sheet import Sheet

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
SPARE_LINES = 100  # titles, a header and totals do not count against the row limit
SAMPLE = 200
_MARKDOWN = re.compile(r"^ *(?:```[^`\r\n]*|~~~\w*|\|?(?: *:?-{3,}:? *\|)+(?: *:?-{3,}:?)? *)(?=\r?$)", re.MULTILINE)
_SAMPLE_LENGTH = 100_000
_PRINTABLE = bytes(range(32, 127)) + b"\t\r\n"
_ENOUGH_ASCII = 1_000_000
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')

csv.field_size_limit(MAX_EXPANDED_BYTES)  # the module has no such setting for a single reader


def decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    import chardet

    if encoding is None:
        # One unusual byte anywhere can decide the encoding. For plain ASCII, the start of the file is enough.
        enough = _ENOUGH_ASCII if raw.isascii() and not raw.translate(None, _PRINTABLE) else len(raw)
        found = chardet.detect(raw, max_bytes=enough, include_encodings=["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        encoding = found["encoding"] or "utf-8"
    name = codecs.lookup(encoding).name.removesuffix("-sig").replace("-", "_")  # as `Reading` spells it
    advice = f"The file is not text in {name}. Choose its encoding, or save it as CSV in UTF-8."
    try:
        text = raw.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise AdlabError(advice) from error
    if "\0" in text:
        raise AdlabError(advice)
    return text, name


def _top(text: str) -> str:
    """Returns the start of the text. A quoted cell that would fill this sample alone is replaced by an empty one."""
    kept, start = "", 0
    for cell in _QUOTED.finditer(text, 0, text.rfind('"') + 1) if '"' in text[:_SAMPLE_LENGTH] else ():
        if len(kept) + cell.start() - start > _SAMPLE_LENGTH:
            break
        if cell.end() - cell.start() > _SAMPLE_LENGTH:
            kept, start = f'{kept}{text[start : cell.start()]}""', cell.end()
    return (kept + text[start : start + _SAMPLE_LENGTH])[:_SAMPLE_LENGTH]


def _separator(text: str) -> str:
    from clevercsv import Sniffer

    lines = [line.strip(" ") for line in _top(text).splitlines()[:60] if line.strip()]
    if len(lines) > 1 and len(lines[-1]) > _SAMPLE_LENGTH / 2 > 10 * len(lines[-2]):
        lines.pop()  # it is cut off inside a long cell without quotes
    # Only the lower half is sampled, because titles above the table do not use its separator.
    sample = "\n".join(line[:500] for line in lines[len(lines) // 2 - 1 :])
    dialect = Sniffer().sniff(sample, delimiters=list(SEPARATORS))
    separator = (dialect and dialect.delimiter) or ""
    if not separator or (separator == " " and len({len(line.split()) for line in lines}) > 1):
        # Spaces and commas lie inside cells, as in “10:00 AM” and “20,5”, if another mark divides every line alike.
        marks = [mark for mark in SEPARATORS if mark != " "]
        even = [mark for mark in marks if len(counts := {line.count(mark) for line in lines}) == 1 and any(counts)]
        return even[0] if even else separator
    return separator


def _records(data: bytes, separator: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for record in reader:
            check_shape(1, len(record))
            yield record
    except csv.Error as error:
        raise AdlabError(
            f"A quotation mark on or before line {reader.line_num:,} is misplaced or never closed ({error}). "
            "The file may be cut off."
        ) from error


def _grid(records: Iterator[list[str]]) -> pd.DataFrame:
    chunks: list[pd.DataFrame] = []
    rows = width = 0
    while chunk := list(islice(records, 2_000)):
        rows, width = rows + sum(map(bool, chunk)), max(width, *map(len, chunk))
        check_shape(rows - SPARE_LINES, width)
        chunks.append(pd.DataFrame(dict(enumerate(zip_longest(*chunk))), pd.RangeIndex(len(chunk)), dtype="str"))
    return pd.concat(chunks, ignore_index=True).astype("str")


def _is_regular(data: bytes, separator: str) -> bool:
    """Tells whether pyarrow can read this text correctly.

    pyarrow would overlook a misplaced quotation mark and join rows. It also takes each space for a separator.
    """
    if separator == " " and (b"  " in data or b"\n " in data or data.startswith(b" ")):
        return False
    if b'"' not in data:
        return True
    ends = rf"{separator}\r\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {ends}][^{ends}]*)?)'
    # The lines after the last quotation mark cannot be wrong, and often only the header has one.
    end = data.find(b"\n", data.rfind(b'"'))
    quoted = pa.scalar(data if end < 0 else data[:end])
    return bool(pa.compute.match_substring_regex(quoted, rf"\A(?:{cell}[{ends}])*{cell}\z").as_py())


def _regular_grid(data: bytes, separator: str, width: int) -> pd.DataFrame:
    """Reads the lines of the usual width with pyarrow, then puts titles and other odd lines back in their places."""
    odd: dict[int, str] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(width)))
    table = pa.csv.read_csv(
        pa.BufferReader(data),
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pa.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
    )
    grid = pd.DataFrame({place: pd.array(column, "str") for place, column in enumerate(table.columns)}, copy=False)
    if not odd:
        return grid
    others = _grid(_records("\n".join(odd.values()).encode(), separator)).set_axis(list(odd))
    check_shape(len(grid) + len(odd) - SPARE_LINES, others.shape[1] if others.shape[1] > width else 1)
    grid.index = pd.RangeIndex(len(grid) + len(odd)).difference(others.index)
    return pd.concat([grid, others]).sort_index().astype("str")


def _has_row_names(sample: list[list[str]], data: bytes, separator: str) -> bool:
    """Tells whether each row starts with a name that has no header cell above it, as R writes tables.

    A stray decimal comma also adds a cell, so the names must be quoted, or the separator must be a tab or a space.
    """
    header, *rows = sample
    if len(rows) < 2 or any(len(row) != len(header) + 1 or not row[-1] for row in rows):
        return False
    quoted = data.startswith(b'"') and data.count(b'\n"') >= len(rows)
    return (quoted or separator in "\t ") and len({row[0] for row in rows}) == len(rows)


def _single_spaced(data: bytes) -> bytes:
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").removeprefix(b" ")


def read_delimited(raw: bytes, reading: Reading) -> Sheet:
    lines = raw.count(b"\n")
    check_shape((lines - SPARE_LINES) // 2, 1)
    text, encoding = decode(raw, reading.encoding)
    if _MARKDOWN.search(text[:2000]):
        text = _MARKDOWN.sub("", text)  # the lines stay, empty, so that rows keep their numbers
    separator = reading.separator or _separator(text) or "\t"
    is_unchanged = encoding in ("utf_8", "cp1252") and len(text) == len(raw) and raw.isascii()
    data, ends_mid_line = raw if is_unchanged else text.encode(), not text.endswith(("\n", "\r"))
    del text
    if separator == " " and b'"' not in data:
        data = _single_spaced(data)
    sample = list(filter(None, islice(_records(data, separator), SAMPLE)))
    width = mode(map(len, reversed(sample))) if sample else 1
    if lines > MAX_ROWS or lines * width > MAX_CELLS:
        check_shape(lines - data.count(b"\n\n") - data.count(b"\n\r\n") - SPARE_LINES, width)
    notes = []
    if sample and _has_row_names(sample, data, separator):
        data = b'""' + separator.encode() + data.lstrip(b" ")
        notes.append("The header is one cell shorter than the rows, so the first column is read as row names.")
    regular = sample and _is_regular(data, separator)
    grid = _regular_grid(data, separator, width) if regular else _grid(_records(data + b"\n", separator))
    return Sheet(grid, True, {"encoding": encoding, "separator": separator}, ends_mid_line=ends_mid_line, notes=notes)
