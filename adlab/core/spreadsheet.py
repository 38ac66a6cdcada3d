"""CSV that a spreadsheet opens without running any of it."""

import re

import pandas as pd

from adlab.core.saved_cells import as_saved

_FORMULA = r"\s*[=+\-@]|[\t\r]"
# Such as -3.5, -1,350.98, -$20, -5% or a lone dash: none of them can call a function or name a cell.
_NUMBER = r" *(?:-|[+-][$€£]?[0-9.,]*[0-9]\.?(?:[eE][+-]?[0-9]+)?(?: ?[%$€£])?) *"


def _as_text(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind in "biufmM":
        return cells
    cells = cells.astype("str")
    return cells.mask(cells.str.match(f"(?:{_FORMULA})") & ~cells.str.fullmatch(_NUMBER), "'" + cells)


def guarded_cell(cell: object) -> object:
    """As `guarded`, for a writer that takes one row at a time."""
    is_formula = isinstance(cell, str) and re.match(_FORMULA, cell) and not re.fullmatch(_NUMBER, cell)
    return f"'{cell}" if is_formula else cell


def guarded(table: pd.DataFrame) -> pd.DataFrame:
    """Puts an apostrophe before text that would be taken for a formula. Numbers stay numbers."""
    safe = pd.DataFrame({position: _as_text(column) for position, (_, column) in enumerate(table.items())}, copy=False)
    return safe.set_axis(list(_as_text(pd.Series(table.columns, dtype="str"))), axis=1)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Excel needs the byte order mark to read UTF-8. With this line ending, a cell with either character is quoted."""
    return guarded(as_saved(table)).to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
