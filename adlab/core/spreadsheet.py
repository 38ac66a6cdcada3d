"""CSV that a spreadsheet opens without running any of it."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from adlab.core.saved_cells import as_saved, csv_marks
from adlab.core.wording import count, listing

_FORMULA = r"\s*[=+\-@]|[\t\r]"
# Such as -3.5, -1,350.98, -$20, -5% or a lone dash: none of them can call a function or name a cell.
_NUMBER = r" *(?:-|[+-][$€£]?[0-9.,]*[0-9]\.?(?:[eE][+-]?[0-9]+)?(?: ?[%$€£])?) *"
_NEVER_TEXT = "biufmM"  # NumPy's kinds of numbers and times


def _are_plain_numbers(cells: pd.Series) -> bool:
    """Much quicker than the patterns. They must be finite, because a spreadsheet takes -inf for a formula."""
    text = pa.array(cells.array)
    try:
        text[:20].cast(pa.float64())  # to fail early, since failing on every cell is slow
        return bool(pc.all(pc.is_finite(text.cast(pa.float64()))).as_py())
    except pa.ArrowInvalid:
        return False


def _would_run(cells: pd.Series) -> pd.Series:
    if _are_plain_numbers(cells):
        return pd.Series(False, cells.index)
    return cells.str.match(f"(?:{_FORMULA})") & ~cells.str.fullmatch(_NUMBER)


def _as_text(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind in _NEVER_TEXT:
        return cells
    cells = cells.astype("str")
    runs = _would_run(cells)
    return cells.mask(runs, "'" + cells) if runs.any() else cells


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


def _quoted(cells: pd.Series, separator: str) -> pd.Series:
    cells = cells.fillna("")
    if _are_plain_numbers(cells):
        return cells
    return cells.mask(cells.str.contains(f'[{separator}"\r\n]'), '"' + cells.str.replace('"', '""') + '"')


def _lines(table: pd.DataFrame, separator: str, decimal: str) -> list[str]:
    """pandas is slow to write text, so pyarrow joins the cells. The other columns look as pandas writes them."""
    columns = []
    chunk = max(1, 100_000 // table.shape[1])  # pandas' own size for the whole table; it picks a date's form by chunk
    for _, cells in table.items():
        if cells.dtype.kind in _NEVER_TEXT:
            written = cells.to_csv(index=False, header=False, sep=separator, decimal=decimal, chunksize=chunk)
            text = pd.Series(written.splitlines(), dtype="str").replace('""', "")
        else:
            text = _quoted(cells, separator)
        columns.append(pa.array(text.array, pa.large_string()))
    lines = pc.binary_join_element_wise(*columns, pa.scalar(separator, pa.large_string())).to_pylist()
    return [line or '""' for line in lines]  # an empty line would not count as a row


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Excel needs the byte order mark to read UTF-8. With this line ending, a cell with either character is quoted."""
    separator, decimal = csv_marks(table)
    safe = guarded(as_saved(table))
    header = safe.head(0).to_csv(index=False, sep=separator, lineterminator="\r\n").removesuffix("\r\n")
    lines = [] if safe.empty else _lines(safe, separator, decimal)
    return "\r\n".join([header, *lines, ""]).encode("utf-8-sig")
