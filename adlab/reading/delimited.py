"""Delimited text, as a grid of cells."""

import csv
import io
from itertools import islice, zip_longest

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.reading.choices import Reading
from adlab.reading.limits import MAX_ROWS, check_shape
from adlab.reading.sheet import Sheet

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
SPARE_LINES = 100  # titles, a header and totals do not count against the row limit


def decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    candidates = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(raw, cp_isolation=candidates, threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise AdlabError(f"The file is not text in {' or '.join(candidates)}. Save it as CSV in UTF-8.")
    return str(match), match.encoding


def _separator(text: str) -> str:
    from clevercsv import Sniffer

    lines = [line.strip(" ") for line in text[:100_000].splitlines()[:60] if line.strip()]
    # The lower half, because titles above the table follow no dialect.
    sample = "\n".join(line[:500] for line in lines[len(lines) // 2 - 1 :])
    dialect = Sniffer().sniff(sample, delimiters=list(SEPARATORS))
    return (dialect and dialect.delimiter) or ""


def read_delimited(raw: bytes, reading: Reading) -> Sheet:
    if raw.count(b"\n") > 2 * MAX_ROWS + SPARE_LINES:
        check_shape(MAX_ROWS + 1, 1)
    text, encoding = decode(raw, reading.encoding)
    separator = reading.separator or _separator(text) or "\t"
    data, ends_mid_line = text.encode(), not text.endswith(("\n", "\r"))
    del text
    check_shape(data.count(b"\n") - data.count(b"\n\n") - data.count(b"\n\r\n") - SPARE_LINES, 1)
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    chunks: list[pd.DataFrame] = []
    rows = width = 0
    try:
        while chunk := list(islice(reader, 5_000)):
            rows, width = rows + sum(map(bool, chunk)), max(width, *map(len, chunk))
            check_shape(rows - SPARE_LINES, width)
            chunks.append(pd.DataFrame(dict(enumerate(zip_longest(*chunk))), pd.RangeIndex(len(chunk)), dtype="str"))
    except csv.Error as error:
        raise AdlabError(
            f"A quotation mark on or before line {reader.line_num:,} is misplaced or never closed ({error}). "
            "The file may be cut off."
        ) from error
    used = {"encoding": encoding, "separator": separator}
    return Sheet(pd.concat(chunks, ignore_index=True).astype("str"), True, used, ends_mid_line=ends_mid_line)
