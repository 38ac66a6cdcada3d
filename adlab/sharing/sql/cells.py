"""Reads the cells of the user's file in SQL, as adlab read them.

The file may have been loaded with a type for each column, or as text. Each way of reading is tried on the file's own
cells first, so a column that SQL would read differently is refused.
"""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.language.columns import Columns
from adlab.language.terms import Term, as_number, first_of, looked_up
from adlab.reading.cells import LARGEST, SMALLEST
from adlab.sharing.sql import dates

MOST_EXCEPTIONS = 100  # cells of a column of numbers that are listed one by one
_PLAIN_NUMBER = r" *[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)? *"
_INFINITE = r"(?i) *[+-]?inf(?:inity)? *"
_MISSING_TO_PANDAS = ("None", "NA", "N/A", "n/a")
_TRUTH_AS_NUMBER = {"true": "1", "false": "0"}


class FileCells:
    """Builds the terms that read a file's columns as numbers, times or categories.

    `notes` gathers what the reader of the query must know about loading the file.
    """

    def __init__(self, data: Dataset) -> None:
        self._data = data.uninformed
        self._columns = Columns(self._data)
        self._read: dict[str, Term] = {}
        self.notes: list[str] = []

    @cached_property
    def headers(self) -> dict[str, str]:
        """The file's own name for each column. A blank or repeated one is called what pandas would call it."""
        names, saved = list(self._data.table), self._data.saved
        headers, seen = {}, Counter[str]()
        for place, cell in enumerate(names if saved is None else saved.columns):
            header = ("" if pd.isna(cell) else str(cell)) or f"Unnamed: {place}"
            headers[names[place]] = f"{header}.{seen[header]}" if seen[header] else header
            seen[header] += 1
        return headers

    def number(self, name: str) -> Term:
        if name not in self._read:
            number = self._number(name)
            self._read[name] = number.named(f"{name} as number") if number.depth > 1 else number
        return self._read[name]

    def time(self, name: str) -> Term:
        if name not in self._read:
            self._read[name] = self._time(name).named(f"{name} as time")
        return self._read[name]

    def category(self, name: str, wanted: Collection[str]) -> Term:
        """Returns a term for the column's category, in lower case.

        It is sure to agree with adlab only for the `wanted` categories and for missing cells.
        """
        text, spellings = self._text(name), self._spellings(name)
        listed = {
            cell: category
            for cell, category in spellings.items()
            if category is None or category in wanted or _folded(cell).replace("i̇", "i") in wanted
            if _folded(cell) != category or _has_foreign_capitals(cell)
        }
        category = looked_up(text, listed, otherwise=Term("LOWER", Term("TRIM", text)))
        return self._with_lost_category(name, category, spellings)

    def _cell(self, name: str) -> Term:
        return Term("column", self.headers[name])

    def _text(self, name: str) -> Term:
        return Term("as text", self._cell(name))

    def _saved(self, name: str) -> pd.Series:
        table, saved = self._data.table, self._data.saved
        return table[name] if saved is None else saved.iloc[:, table.columns.get_loc(name)]

    def _meanings(self, name: str) -> pd.Series:
        """What adlab made of each different cell, by the cell's text."""
        cells = self._saved(name).astype("str")
        if self._data.saved is not None and self._saved(name).dtype == "str":
            cells = cells.fillna("")  # some tools load an empty cell as empty text
        meanings = self._columns[name].set_axis(cells)
        return meanings[meanings.index.notna() & ~meanings.index.duplicated()]

    def _number(self, name: str) -> Term:
        if (saved := self._saved(name)).dtype.kind in "iuf":
            written = saved.to_numpy(float, na_value=np.nan)
            return self._without_codes(name, as_number(self._cell(name)), written, self._columns[name].to_numpy())
        meanings = self._meanings(name)
        cells, values = meanings.index.to_series(), meanings.to_numpy()
        ways = [{}, *(_replacements(cells[~np.isnan(values)], decimal) for decimal in ".,")]
        replacements, written = _best_way(cells, values, ways)
        exceptions = meanings[_is_misread(written, values)]
        if len(exceptions) > MOST_EXCEPTIONS:
            raise AdlabError(
                f"SQL cannot read the numbers in {name}, such as “{exceptions.index[0][:30]}”. "
                "Write them as plain numbers in the file."
            )
        text = self._text(name) if replacements else self._cell(name)
        for old, new in replacements.items():
            text = Term("REPLACE", text, old, new)
        if "." in replacements:
            self.notes.append(f"Load {name} as text, because its points separate thousands.")
        listed = {cell: None if np.isnan(value) else value for cell, value in exceptions.items()}
        return self._without_codes(name, looked_up(self._text(name), listed, as_number(text)), written, values)

    def _without_codes(self, name: str, number: Term, written: np.ndarray, values: np.ndarray) -> Term:
        """Makes the term NULL where a cell holds a code for a missing value.

        If the file has numbers that are too large or too small to calculate with, these become NULL and 0.
        """
        size, source = np.abs(written), self._data.source
        codes = set(written[np.isnan(values) & (size <= LARGEST)])
        if source and name in self._data.features:
            codes |= set(source.reading.codes_of(name))
        for code in sorted(filter(np.isfinite, codes)):
            number = Term("NULLIF", number, code)
        if np.any((size > LARGEST) | ((size < SMALLEST) & (written != values))):
            number = number.shared()
            return first_of((abs(number) < SMALLEST, 0.0), (abs(number) <= LARGEST, number))
        return number

    def _spellings(self, name: str) -> dict[str, str | None]:
        """Maps each different cell to its category.

        A database may hold 01 as 1 or 1.0, and True as 1, so these spellings are added.
        """
        spellings = {cell: None if pd.isna(each) else each.lower() for cell, each in self._meanings(name).items()}
        present = {cell: category for cell, category in spellings.items() if category is not None}
        if all(_folded(cell) in _TRUTH_AS_NUMBER for cell in present):
            return {_TRUTH_AS_NUMBER[_folded(cell)]: category for cell, category in present.items()} | spellings
        if all(re.fullmatch(_PLAIN_NUMBER, cell) for cell in present):
            loaded = {repr(float(cell)): category for cell, category in present.items()}
            return loaded | {cell.removesuffix(".0"): category for cell, category in loaded.items()} | spellings
        return spellings

    def _with_lost_category(self, name: str, category: Term, spellings: dict[str, str | None]) -> Term:
        """Restores a category such as “None”, which pandas loads as a missing cell.

        If NULL could also mean something else in this column, it only adds a note on how to load the file.
        """
        lost = [cell for cell in _MISSING_TO_PANDAS if spellings.get(cell)]
        if len(lost) == 1 and self._columns[name].notna().all():
            self.notes.append(f"A missing {name} counts as “{lost[0]}”, because some tools load that word as NULL.")
            return category.or_else(spellings[lost[0]])
        if lost:
            self.notes.append(f"Load “{lost[0]}” in {name} as text, not as NULL. In pandas, use keep_default_na=False.")
        return category

    def _time(self, name: str) -> Term:
        names = self._data.time_columns if name in self._data.time_columns else (name,)
        text, cells = self._time_text(names[0])
        if len(names) == 2:
            clock, clocks = self._time_text(names[1])
            midnight = re.sub(r"\d", "0", clocks.dropna().iloc[0])
            text, cells = Term("joined", text, " ", clock.or_else(midnight)), cells + " " + clocks.fillna(midnight)
        present = self._columns[name].notna()
        if time := dates.from_iso(text, cells[present], self._columns[name][present]):
            return time
        if time := dates.from_fields(text, cells[present], self._columns[name][present]):
            self.notes.append(f"Load {name} as text, written as in “{cells[present].iloc[0]}”.")
            return time
        raise AdlabError(
            f"SQL cannot read the dates in {name}, such as “{cells[present].iloc[0][:30]}”. "
            "Write them with the year first in the file, as in 2024-03-31 18:00."
        )

    def _time_text(self, name: str) -> tuple[Term, pd.Series]:
        """Returns a time column's text twice: as a term, and as the cells that this term gives for the file.

        In both, a cell that stands for no time is missing.
        """
        cells, is_blank = self._saved(name).astype("str"), self._data.table[name].isna()
        text = self._text(name)
        for blank in sorted(set(cells[is_blank].fillna(""))):
            text = Term("NULLIF", text, blank)
        if cells.str.contains("^ | $").any():
            text, cells = Term("TRIM", text), cells.str.strip(" ")
        return text, cells.mask(is_blank)


def _folded(cell: str) -> str:
    return cell.strip(" ").lower()


def _has_foreign_capitals(cell: str) -> bool:
    """Tells whether a cell has capital letters beyond ASCII.

    Databases disagree on how to put these in lower case, and SQLite leaves them as they are.
    """
    return any(not letter.isascii() and letter != letter.lower() for letter in cell)


def _replacements(cells: pd.Series, decimal: str) -> dict[str, str]:
    """Returns the text replacements that turn cells such as “€ 1.234,50” into plain numbers."""
    odd = set("".join(cells[~cells.str.fullmatch(_PLAIN_NUMBER)] if decimal == "." else cells))
    exponents = "eE" if cells.str.contains("[0-9][eE][+-]?[0-9]").any() else ""  # and not the E of EUR
    replacements = dict.fromkeys(sorted(odd - set(f"0123456789+-−({decimal}{exponents}")), "")
    signs = {sign: "-" for sign in "−(" if sign in odd}
    return replacements | signs | ({",": "."} if decimal == "," else {})


def _best_way(cells: pd.Series, values: np.ndarray, ways: list[dict[str, str]]) -> tuple[dict[str, str], np.ndarray]:
    """The replacements that leave the fewest cells misread, and the numbers that SQL then finds."""

    def read(replacements: dict[str, str]) -> np.ndarray:
        text = cells
        for old, new in replacements.items():
            text = text.str.replace(old, new)
        is_number = text.str.fullmatch(_PLAIN_NUMBER) | text.str.fullmatch(_INFINITE)
        return text.where(is_number).to_numpy(object, na_value=np.nan).astype(float)

    return min(((way, read(way)) for way in ways), key=lambda found: _is_misread(found[1], values).sum())


def _is_misread(written: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Marks the cells in which SQL finds no number, or another number than adlab did.

    A number that adlab took as missing is not misread: it is a code, or too large.
    """
    return np.isnan(written) | (~np.isnan(values) & (np.abs(written - values) >= SMALLEST))
