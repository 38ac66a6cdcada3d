"""A table of values carries its file's own cells along, so that an export can give those back."""

from typing import Self

import pandas as pd

_KEY = "saved_cells"
USUAL_MARKS = (",", ".")  # between cells, and before decimals


class _SavedCells(str):
    """It is a string because pandas compares `attrs`, and writes them as JSON in `to_parquet`."""

    values: pd.DataFrame
    cells: pd.DataFrame
    headers: dict[str, str]
    marks: tuple[str, str]

    def __deepcopy__(self, memo: object) -> Self:
        return self  # pandas copies `attrs` in every operation


def attach_saved(
    table: pd.DataFrame, cells: pd.DataFrame, headers: dict[str, str], marks: tuple[str, str] = USUAL_MARKS
) -> None:
    """`cells` has the same rows as `table`, and some of its columns. `headers` has their names as saved."""
    saved = _SavedCells("adlab.save_rows writes the cells as the file had them")
    saved.values, saved.cells = table.copy(deep=False), cells
    saved.headers, saved.marks = headers, marks
    table.attrs[_KEY] = saved


def csv_marks(table: pd.DataFrame) -> tuple[str, str]:
    """The separator and the decimal mark that the user's own spreadsheet expects."""
    saved = table.attrs.get(_KEY)
    return saved.marks if isinstance(saved, _SavedCells) else USUAL_MARKS


def as_saved(table: pd.DataFrame) -> pd.DataFrame:
    """Puts the file's cells back. Rows may have been sorted or filtered; a column that was changed stays changed."""
    saved = table.attrs.get(_KEY)
    if not isinstance(saved, _SavedCells) or not table.index.isin(saved.cells.index).all():
        return table
    values, cells = saved.values.reindex(table.index), saved.cells.reindex(table.index)
    restored = table.copy(deep=False)
    for position, (name, column) in enumerate(table.items()):
        if name in cells and column.equals(values[name]):
            restored.isetitem(position, cells[name])
    restored.attrs = {}
    return restored.rename(columns=saved.headers)
