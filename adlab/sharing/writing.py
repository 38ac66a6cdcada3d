"""Scored rows as a CSV, Excel or Parquet file, with the user's cells as they were saved."""

import datetime as dt
import io
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.files import write_file
from adlab.core.saved_cells import as_saved
from adlab.core.spreadsheet import csv_bytes, guard_note

EXCEL_ROWS = 1_048_575
EXCEL_CHARACTERS = 32_767
EXCEL_DIGITS = 15
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.,]([0-9]{1,30}))?")


def save_rows(table: pd.DataFrame, path: str | Path) -> None:
    """Saves a table as Excel if the name ends in .xlsx, as Parquet for .parquet, and otherwise as CSV.

    No cell can run as a formula.

    table: Any data frame, such as the one that `scored_rows` gives.
    path: Where to write. A file that is already there is replaced only once the new one is complete.
    """
    write_file(path, format_of(path).to_bytes(table))


def format_of(path: str | Path) -> "Format":
    return FORMATS.get(Path(path).suffix.lower(), FORMATS[".csv"])


def notes_on_saving(table: pd.DataFrame, path: Path) -> list[str]:
    """What the user should know about the file that `save_rows` writes."""
    return [note] if format_of(path) is FORMATS[".csv"] and (note := guard_note(table)) else []


def check_fits(path: Path | None, rows: int) -> None:
    """Refuses more rows than the file's format can hold. A command calls it before it starts the long work."""
    if path and format_of(path) is FORMATS[".xlsx"]:
        _check_excel_rows(rows)


def _check_excel_rows(rows: int) -> None:
    if rows > EXCEL_ROWS:
        raise AdlabError(f"A sheet holds {EXCEL_ROWS:,} rows, and there are {rows:,}. Save as CSV or Parquet.")


def parquet_bytes(table: pd.DataFrame) -> bytes:
    saved = as_saved(table)
    names = saved.columns if saved.columns.is_unique else table.columns  # Parquet needs a different name for each
    columns = {str(name): _parquet_column(saved.iloc[:, at], table.iloc[:, at]) for at, name in enumerate(names)}
    return pd.DataFrame(columns, copy=False).to_parquet(index=False)


def _parquet_column(cells: pd.Series, values: pd.Series) -> pd.Series:
    """Gives a column one type, as Parquet requires. Text becomes numbers only if that loses nothing."""
    if cells.dtype == "str" and values.dtype.kind in "iuf":
        spelled = values.astype("str").fillna("").str.removesuffix(".0")
        with_point = cells.fillna("").str.replace(",", ".").str.replace(r"(\.\d+?)0+$", r"\1", regex=True)
        return values if spelled.equals(with_point.str.removesuffix(".0")) else cells
    if cells.dtype == object:
        kinds = set(map(type, cells.dropna()))
        if kinds == {dt.date, dt.datetime}:  # a workbook gives midnight as a date
            return pd.to_datetime(cells)
        if (len(kinds) > 1 and kinds != {int, float}) or not _fits_parquet(cells):
            return cells.astype("str")
    return cells


def _fits_parquet(cells: pd.Series) -> bool:
    """Tells whether Parquet can store these cells in one type.

    It cannot store whole numbers beyond 64 bits, nor fractions mixed with whole numbers that a float would round.
    """
    import pyarrow as pa

    try:
        pa.array(cells, from_pandas=True)
    except (OverflowError, pa.ArrowException):
        return False
    return True


class _EveryDigit(float):
    """Prints a float with all of its digits. XlsxWriter would print 16, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self).removesuffix(".0")


def _number_in(text: str, value: object) -> tuple[Any, str]:
    """Returns a text cell as a number with its Excel format, or else as the same text.

    It becomes a number only if adlab read it as that number, and Excel can show it as it was written.
    """
    match = _PLAIN_NUMBER.fullmatch(text)
    if not match or not isinstance(value, int | float):
        return text, ""
    decimals, with_point = len(match[1] or ""), text.replace(",", ".")
    number = float(with_point)
    if abs(number) >= 10**EXCEL_DIGITS or not math.isclose(number, value) or f"{number:.{decimals}f}" != with_point:
        return text, ""
    return _EveryDigit(number), "0." + "0" * decimals if decimals else "0"


def _excel_cell(cell: Any, value: object) -> tuple[Any, str]:
    """What to write, and its number format. Whatever Excel would round or cannot hold becomes text."""
    match cell:
        case str():
            return _number_in(cell, value)
        case bool():
            return cell, ""
        case int() if abs(cell) < 10**EXCEL_DIGITS:
            return cell, "0"
        case float() if math.isfinite(cell):
            return _EveryDigit(cell), ""
        case Decimal():
            return _number_in(str(cell), float(cell))
        case dt.datetime() if cell.year > 1900 and not cell.tzinfo and cell.microsecond % 1000 == 0:
            return cell, "yyyy-mm-dd hh:mm:ss"
        case dt.datetime():
            return str(cell), ""
        case dt.date() if cell.year > 1900:
            return cell, "yyyy-mm-dd"
        case dt.time() if not cell.tzinfo:
            return cell, "hh:mm:ss"
        case dt.timedelta() if cell >= dt.timedelta(0):
            return cell, "[h]:mm:ss"
        case bytes():
            return f"0x{cell.hex()}", ""
    return str(cell), ""


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> int:
    """Writes a cell as plain text. The library's own `write` would turn some text into formulas or links."""
    if len(text) > EXCEL_CHARACTERS:
        raise AdlabError(
            f"An Excel cell holds {EXCEL_CHARACTERS:,} characters, and one in column {column + 1} has {len(text):,}. "
            "Save as CSV or Parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # in one piece, the library would copy it as XML
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text) if text else 0


def excel_bytes(table: pd.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    _check_excel_rows(len(table))
    buffer = io.BytesIO()
    book = Workbook(buffer, {"in_memory": True})
    style = cache(lambda pattern: book.add_format({"num_format": pattern}) if pattern else None)
    sheet = book.add_worksheet("Scored rows")
    sheet.add_write_handler(str, _write_text)
    sheet.freeze_panes(1, 0)
    for column, (name, cells) in enumerate(as_saved(table).items()):
        sheet.set_column(column, column, 19)  # a date in a narrower column shows as ####
        sheet.write(0, column, str(name))
        rows = zip(cells.tolist(), table.iloc[:, column].tolist(), cells.notna(), strict=True)
        for row, (cell, value, is_filled) in enumerate(rows, 1):
            if is_filled:
                content, pattern = _excel_cell(cell, value)
                sheet.write(row, column, content, style(pattern))
    book.close()
    return buffer.getvalue()


@dataclass(frozen=True)
class Format:
    title: str
    to_bytes: Callable[[pd.DataFrame], bytes]
    most_rows: float = math.inf


# The formats by file ending. The dashboard's Share, the command line and `save_rows` all offer these.
FORMATS = {
    ".csv": Format("CSV", csv_bytes),
    ".xlsx": Format("Excel", excel_bytes, EXCEL_ROWS),
    ".parquet": Format("Parquet", parquet_bytes),
}
