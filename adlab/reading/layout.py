"""Finds the table in a grid of text: its header, and the rows that are not data."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.reading.cells import as_numbers, is_number, is_word, trimmed
from adlab.reading.choices import Reading
from adlab.reading.labels import hints_at_label
from adlab.reading.sheet import Sheet

HEAD = 120
HEAD_CELLS = 12_000  # a wide table shows its layout in fewer rows
_UNIT = re.compile(
    r"[(\[].*[)\]]|\S*[/%°$€£²³]\S*|-|units?|[kmcdµunhg]?(m|g|l|s|v|a|w|wh|pa|hz|n|nm|j|b|mol|bar)|"
    r"k|c|f|h|min|sec|rpm|pp[mb]|psi|db|bpm|mmhg|lbs?|ft|in|usd|eur|gbp|deg ?[cf]?|(year|day|hour|count)s?|yrs?|pcs",
    re.IGNORECASE,
)
_NO_UNIT = re.compile("[-–—]+")
_DATE_LAYOUT = re.compile(r"(?:[ymdhs]{1,4}[-/.: ])+[ymdhs]{1,4}", re.IGNORECASE)
_USUAL_NAMES = {"label", "labels", "class", "target", "id", "index", "name", "sample", "time", "timestamp", "date"}
_ANNOTATIONS = ("#group", "#datatype", "#default")  # the lines that InfluxDB writes above each of its tables
_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|average|mean)\W*", re.IGNORECASE)


def _flat(cells: pd.DataFrame) -> pd.Series:
    """Joins all columns into one series without a copy, so that a single call can test every cell."""
    return pd.concat([column for _, column in cells.items()], ignore_index=True)


def _where(test: Callable[[pd.Series], pd.Series], flat: pd.Series, cells: pd.DataFrame) -> np.ndarray:
    return test(flat).to_numpy().reshape(cells.shape, order="F")


def _trimmed(cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The cells without the spaces around them, and which of them are filled."""
    if cells.empty:
        return cells, cells.notna()
    saved = _flat(cells).astype("str")
    flat = trimmed(saved)
    filled = pd.DataFrame(_where(lambda text: text > "", flat, cells), cells.index, cells.columns)
    if flat is saved or flat.equals(saved):
        return cells, filled
    rows = len(cells)
    columns = {name: flat.array[place * rows : (place + 1) * rows] for place, name in enumerate(cells)}
    return pd.DataFrame(columns, cells.index, copy=False), filled


def _rows(cells: pd.DataFrame, places: pd.Index) -> pd.DataFrame:
    """Selects these rows. If they have no gaps, the result is a slice, which costs no memory."""
    span = cells if len(cells) == len(places) else cells.loc[places[0] : places[-1]]
    return span if len(span) == len(places) else span.loc[places]


def _is_units(row: pd.Series) -> bool:
    cells = [cell for cell in row.dropna() if cell]
    return sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2


def _counts_up(row: pd.Series) -> bool:
    """Tells whether a row counts up as some headers do, such as 0, 1, 2 or 2021, 2022, 2023."""
    numbers = [int(cell) for cell in row.dropna() if re.fullmatch("[0-9]{1,4}", cell)]
    in_step = len(numbers) >= max(3, row.count() - 2) and bool((np.diff(numbers) == 1).all())
    return in_step and (numbers[0] == 0 or numbers[0] > 1900)


class _Head:
    """The top rows of a grid, and which of its columns hold numbers."""

    def __init__(self, grid: pd.DataFrame, reading: Reading) -> None:
        header, self.as_in_version_2 = reading.header or 0, reading.as_in_version_2
        top = grid.head(min(HEAD, max(2 * header, 30, HEAD_CELLS // grid.shape[1])))
        cells = _flat(top).to_numpy()
        flat = pd.Series(cells, dtype="str")  # in one piece, or each pattern would be compiled for each column
        self.rows = pd.DataFrame(cells.reshape(top.shape, order="F"), top.index, top.columns, dtype=object)
        number = _where(is_number, flat, top)
        word = _where(is_word, flat.mask(number.ravel(order="F")), top)
        self.is_number, self.is_word = number, word
        body = slice(len(self.rows) // 2, None)
        self.numeric = number[body].sum(axis=0) > word[body].sum(axis=0)
        self.numbers, self.words = number[:, self.numeric].sum(axis=1), word[:, self.numeric].sum(axis=1)
        self.filled = _where(lambda text: text > "", flat, top).sum(axis=1)
        self.usual = int(np.median(self.filled[body]))

    def is_wordy(self, row: int) -> bool:
        return row < len(self.rows) - 1 and bool(self.words[row] > self.numbers[row])

    def is_wide(self, row: int) -> bool:
        return bool(self.filled[row] >= max(0.6 * self.usual, min(2, self.usual)))

    def has_units_at(self, row: int) -> bool:
        if row >= len(self.rows) - 1 or self.numbers[row]:
            return False
        return _is_units(self.rows.iloc[row]) if self.words[row] else self._has_dashes_for_units(row)

    def _recurs(self, row: int) -> np.ndarray:
        """For each cell, whether it comes again further down its column."""
        cells = self.rows.to_numpy()
        return ((cells[row + 1 :] == cells[row]) & (cells[row] != "")).any(axis=0)

    def _has_dashes_for_units(self, row: int) -> bool:
        """Tells whether this is a row of units that has dashes in columns of numbers.

        If the row also holds a date or a category, the dashes are missing readings instead.
        """
        cells = self.rows.iloc[row].fillna("").to_numpy()
        is_dash = np.array([bool(_NO_UNIT.fullmatch(cell)) for cell in cells])
        is_unit = np.array([not cell or bool(_UNIT.fullmatch(cell) or _DATE_LAYOUT.fullmatch(cell)) for cell in cells])
        has_digit = np.array([bool(re.search("[0-9]", cell)) for cell in cells])
        fits = is_dash | (is_unit & ~has_digit & ~self._recurs(row))
        return not self.as_in_version_2 and bool(is_dash[self.numeric].any() and fits.all())

    def _has_numbers_for_names(self, row: int) -> bool:
        """Tells whether this row is a header with numbers as names, as in “1,3,9,label” or “sample,400,410,420”.

        A stray word in a row of data is not enough.
        """
        cells, words = self.rows.iloc[row], self.is_word[row]
        numbers = pd.to_numeric(cells[self.is_number[row]], errors="coerce")
        if self.as_in_version_2 or row == len(self.rows) - 1 or not numbers.is_unique or self._recurs(row)[words].any():
            return False
        above_numbers = cells[words & ~self.is_word[row + 1 :].any(axis=0)]
        rises = len(numbers) >= 5 and numbers.is_monotonic_increasing
        is_named = any(cell.lower() in _USUAL_NAMES for cell in cells[words])
        return is_named or any(rises or hints_at_label(cell) for cell in above_numbers)

    def find(self) -> tuple[int | None, int]:
        """The header's position, if there is one, and that of the table's first row."""
        wide = [row for row in range(len(self.rows)) if self.is_wide(row)]
        for row in wide:
            if not self.numeric.any() or _counts_up(self.rows.iloc[row]):
                return row, row
            if self.is_wordy(row):
                while self._is_better_header(row + 1):
                    row += 1
                return row, row
            if self._has_numbers_for_names(row):
                return row, row
            if self.filled[row] >= self.usual and not str(self.rows.iloc[row, 0]).endswith(":"):
                break
        return None, next((row for row in range(len(self.rows)) if self.numbers[row] and row in wide), 0)

    def _is_better_header(self, row: int) -> bool:
        if not self.is_wordy(row) or self.filled[row] < self.filled[row - 1]:
            return False
        return not self._recurs(row).any() and (self.filled[row] > self.filled[row - 1] or not self.has_units_at(row))


def column_names(header: Iterable[object], sheet: Sheet) -> list[str]:
    names: dict[str, str] = {}
    for position, cell in enumerate(header, 1):
        name = wanted = ("" if pd.isna(cell) else " ".join(str(cell).split())) or f"Column {position}"
        copy = 1
        while name.lower() in names:
            copy += 1
            name = f"{wanted} ({copy})"
        if copy > 1:
            sheet.notes.append(f"The name {wanted} is used twice, so column {position} is called {name}.")
        names[name.lower()] = name
    return list(names.values())


def _adds_up(body: pd.DataFrame) -> bool:
    """Whether the last row holds the sum of each column that it fills."""
    last = body.iloc[-1].replace("", None).dropna()
    if len(body) < 4 or len(last) < 2 or len(body) > 100_000:
        return False
    for column, cell in last.items():
        parsed = as_numbers(body[column].replace("", None), "," if re.search(r",\d\d?$", cell) else ".")
        if parsed is None or not np.isclose(parsed.values.iloc[:-1].sum(), parsed.values.iloc[-1], rtol=1e-6, atol=0):
            return False
    return bool(last.str.contains("[2-9]").any())


def _without_footer(body: pd.DataFrame, head: _Head, reading: Reading, sheet: Sheet) -> pd.DataFrame:
    for _ in range(min(10, len(body) - 1)):
        cells = body.iloc[-1].replace("", None).dropna()
        after_gap = body.index[-1] - body.index[-2] > 1
        out_of_place = after_gap or head.numeric[body.columns.get_loc(cells.index[0])] or " " in cells.iloc[0]
        is_lone_cell = len(cells) == 1 and head.usual > 1
        if not reading.keep_totals and (any(_TOTAL.fullmatch(cell) for cell in cells.iloc[:2]) or _adds_up(body)):
            sheet.notes.append(f"Line {body.index[-1] + 1:,} holds totals, and was left out.")
        elif is_lone_cell and is_word(cells.astype("str")).all() and out_of_place:
            sheet.notes.append(f"Line {body.index[-1] + 1:,} is a note under the table, and was left out.")
        else:
            break
        body = body.iloc[:-1]
    return body


def _check_lengths(body: pd.DataFrame, width: int, sheet: Sheet) -> None:
    long = (body.iloc[:, width:].fillna("") != "").any(axis=1)
    if long.any():
        raise AdlabError(
            f"Line {long.idxmax() + 1:,} has more cells than the table's {count(width, 'column')}. A cell may hold "
            "the separator without quotes, as a decimal comma can. Correct that line, or set the separator."
        )
    short = body.index[body.iloc[:, width - 1].isna()] + 1
    if list(short) == [body.index[-1] + 1] and sheet.ends_mid_line:
        raise AdlabError(f"The file ends in the middle of line {short[0]:,}, so it seems cut off. Save it again.")
    if len(short):
        sheet.warnings.append(f"Too few cells on line {listing(short[:1000])}: those at the end read as missing.")


def find_table(sheet: Sheet, reading: Reading) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The data rows under their names, indexed by their place in the file, and the same cells as they were saved.

    The sheet's notes say what is left out.
    """
    grid, filled = _trimmed(sheet.cells)
    if not filled.to_numpy().any():
        raise AdlabError("The file holds no cells.")
    grid = _rows(grid, grid.index[filled.any(axis=1)]).loc[:, filled.any(axis=0)]
    if grid.iat[0, 0] in _ANNOTATIONS and reading.header is None:
        is_data = ~grid.iloc[:, 0].isin(_ANNOTATIONS)
        if is_data.any():
            sheet.notes.append(f"{count(int((~is_data).sum()), 'line')} of InfluxDB's annotations left out.")
            grid = grid[is_data]
    head = _Head(grid, reading)
    if reading.header is None:
        header, top = head.find()
    elif reading.header and reading.header - 1 not in head.rows.index:
        raise AdlabError(f"Line {reading.header:,} cannot be the header: it is blank, or too far down.")
    else:
        top = grid.index.get_loc(reading.header - 1) if reading.header else 0
        header = top if reading.header else None
    sheet.used["header"] = 0 if header is None else int(grid.index[header]) + 1
    if top:
        sheet.notes.append(f"{count(top, 'line')} above the table left out, starting “{grid.iloc[0].max()[:60]}”.")
    start = top + (header is not None)
    if header is None:
        sheet.notes.append("There is no header, so the columns are numbered.")
    elif head.has_units_at(start):
        sheet.notes.append(f"Line {grid.index[start] + 1:,} holds units, and was left out.")
        start += 1
    body = _without_footer(grid.iloc[start:], head, reading, sheet)
    if gaps := len(body) and int(body.index[-1] - body.index[0]) + 1 - len(body):
        sheet.notes.append(f"{count(gaps, 'blank line')} left out.")
    names = grid.iloc[top] if header is not None else pd.Series(None, grid.columns, dtype="str")
    if header is not None and (is_suspect := body.iloc[:, -1] == names.iloc[-1]).any():
        suspects = body[is_suspect]
        if len(repeats := suspects.index[(suspects == names).all(axis=1)]):
            sheet.notes.append(f"The header comes again on line {listing(repeats + 1)}, which was left out.")
            body = body.drop(repeats)
    if body.empty:
        raise AdlabError("The file has a header but no rows.")
    width = int(names.count()) if header is not None else int(body.head(HEAD).astype(object).count(axis=1).mode().max())
    _check_lengths(body, width, sheet)
    kept = grid.columns[(names.fillna("") != "") | _rows(filled, body.index)[grid.columns].any(axis=0)]
    if len(kept) < sheet.cells.shape[1]:
        sheet.notes.append(f"{count(sheet.cells.shape[1] - len(kept), 'blank column')} left out.")
    table = body[kept].set_axis(column_names(names[kept], sheet), axis=1)
    original = (sheet.cells if sheet.typed is None else sheet.typed)[kept]
    titles = table.columns if header is None else original.loc[names.name].fillna("").tolist()
    return table, _rows(original, body.index).set_axis(titles, axis=1).reset_index(drop=True)
