"""CSV that a spreadsheet opens without running any of it."""

import re

import pandas as pd

from adlab.core.saved_cells import as_saved, csv_marks
from adlab.core.wording import count, listing

_FORMULA = r"\s*[=+\-@]|[\t\r]"
# Such as -3.5, -1,350.98, -$20, -5% or a lone dash: none of them can call a function or name a cell.
_NUMBER = r" *(?:-|[+-][$€£]?[0-9.,]*[0-9]\.?(?:[eE][+-]?[0-9]+)?(?: ?[%$€£])?) *"
_NEVER_TEXT = "biufmM"  # NumPy's kinds of numbers and times


def _would_run(cells: pd.Series) -> pd.Series:
    return cells.str.match(f"(?:{_FORMULA})") & ~cells.str.fullmatch(_NUMBER)


def _as_text(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind in _NEVER_TEXT:
        return cells
    cells = cells.astype("str")
    return cells.mask(_would_run(cells), "'" + cells)


def guard_note(table: pd.DataFrame) -> str:
    """Says which cells a CSV file of this table does not give back as they are."""
    changed = [
        (str(name), int(_would_run(cells.astype("str")).sum()))
        for name, cells in as_saved(table).items()
        if cells.dtype.kind not in _NEVER_TEXT
    ]
    if not (total := sum(cells for _, cells in changed)):
        return ""
    return (
        f"The CSV file puts an apostrophe before {count(total, 'cell')} of "
        f"{listing([name for name, cells in changed if cells])}, so that a spreadsheet does not run "
        f"{'it' if total == 1 else 'them'} as a formula. Save as Excel to keep every cell as it is."
    )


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
    separator, decimal = csv_marks(table)
    text = guarded(as_saved(table)).to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n")
    return text.encode("utf-8-sig")
