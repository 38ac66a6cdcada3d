"""A workbook's sheet, as a grid of text beside the cells in their own types."""

import io

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.reading import limits
from adlab.reading.archives import open_zip
from adlab.reading.choices import Reading
from adlab.reading.excel_limits import sheet_sizes
from adlab.reading.sheet import Sheet


def _typed(cell: object) -> object:
    """Converts a whole number to an int, and an empty cell to None. Excel stores every number as a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return int(cell)
    return None if cell == "" else cell


def read_excel(raw: bytes, reading: Reading) -> Sheet:
    from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

    archive = open_zip(raw) if raw.startswith(b"PK") else None
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    except PasswordError as error:
        raise AdlabError("The workbook is protected by a password. Save a copy without one.") from error
    names = tuple(book.sheet_names)
    if reading.sheet and reading.sheet not in names:
        raise AdlabError(f"There is no sheet “{reading.sheet}”. The file has: {listing(names, 20)}.")
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    candidates = [reading.sheet] if reading.sheet else visible or list(names)
    if archive:
        sizes = sheet_sizes(archive, candidates)
        name = max(candidates, key=lambda name: sizes[name].filled_rows)
        sizes[name].check(name)
    else:
        name = max(candidates, key=lambda name: book.get_sheet_by_name(name).height)
    sheet = book.get_sheet_by_name(name)
    limits.check_shape(sheet.height, sheet.width)
    rows = [list(map(_typed, row)) for row in sheet.to_python(skip_empty_area=False)]
    typed = pd.DataFrame(rows, dtype=object)
    cells = pd.DataFrame([["" if cell is None else str(cell) for cell in row] for row in rows], dtype="str")
    notes = [f"Read the sheet “{name}”, one of {listing(names)}."] if len(names) > 1 else []
    return Sheet(cells, True, {"sheet": name}, names, notes=notes, typed=typed)
