"""Turns the columns of a table into numbers and categories."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from adlab.reading import cells, labels
from adlab.reading.choices import Reading
from adlab.reading.sheet import Sheet

_LOSES_DIGITS = r"^(?:[+0][0-9]+|-?[0-9]{16,})$"
NA_ADVICE = "If it is a category, keep NA as a value."
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}")


def text_or_numbers(column: pd.Series, reading: Reading, sheet: Sheet) -> pd.Series:
    if column.dtype.kind in "iuf":
        return column
    text = column if column.dtype == "str" else column.astype("str")
    if (numbers := cells.plain_numbers(text)) is not None and not np.isnan(numbers).any():
        sheet.numbers[str(column.name)] = numbers
        return text
    text = text if sheet.grid else cells.trimmed(text)
    present = cells.without_blanks(text)
    says_na = text.isin(["NA", "N/A", "na", "n/a"])
    if not says_na.any():
        return present
    sample = present.dropna().head(200)
    if sample.empty or cells.is_word(sample).mean() <= 0.5 or cells.is_dates(sample):
        return present
    if reading.keep_na:
        return present.mask(says_na, text)
    sheet.notes.append(f"“{text[says_na].iloc[0]}” in {column.name} is read as missing. {NA_ADVICE}")
    return present


def _plain_marks(text: pd.Series) -> set[str] | None:
    """The decimal marks of plain numbers. None if they need a closer look, as 1.234 does, which may be 1234."""
    if any("." in cell and not _GROUPED.fullmatch(cell) for cell in pa.array(text.array)[:50].drop_null().to_pylist()):
        return {"."}
    return None if pc.any(pc.match_substring(pa.array(text.array), ".")).as_py() else set()


def _loses_digits(text: pd.Series, values: pd.Series) -> bool:
    cells, numbers = pa.array(text.array), values.to_numpy()
    whole = cells.filter(numbers == np.floor(numbers))
    whole = whole.filter(pc.greater(pc.binary_length(whole), 1))  # saves time on a column of 0 and 1
    return len(whole) > 0 and bool(pc.any(pc.match_substring_regex(whole, _LOSES_DIGITS)).as_py())


def parse(
    frame: pd.DataFrame, categories: set[str], reading: Reading, sheet: Sheet
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the table twice: as floats and clean categories, and in the form to show to the user.

    What was assumed is added to the sheet's notes.
    """
    columns = dict(frame.items())
    texts = {name: column for name, column in columns.items() if column.dtype == "str"}
    plain, marks = {}, {}
    for name, text in texts.items():
        numbers = sheet.numbers.pop(name) if name in sheet.numbers else cells.plain_numbers(text)
        if numbers is not None and (found := _plain_marks(text)) is not None:
            plain[name], marks[name] = numbers, found
        else:
            marks[name] = cells.decimal_marks(text)
    in_file = set().union(*marks.values())
    shown, values = {}, {}
    for name, column in columns.items():
        if name in categories:
            parsed = cells.as_categories(column if name in texts else labels.classes_of(column))
        elif name in plain and reading.decimal != ",":
            parsed = cells.finite(pd.Series(plain[name], frame.index, copy=False), name)
            sheet.decimals |= marks[name]
            parsed.exact &= not _loses_digits(column, parsed.values)
        elif name in texts:
            decimal = reading.decimal or _decimal(column, marks[name] or in_file, sheet)
            parsed = cells.as_numbers(column, decimal) or cells.as_categories(column)
            if parsed.values.dtype.kind == "f":
                parsed.exact &= not _loses_digits(column, parsed.values)
                if column.head(5000).str.contains("[.,]").any():
                    sheet.decimals.add(decimal)
        else:
            parsed = cells.finite(column.astype(float), name)
            parsed.exact = False
        sheet.notes += parsed.notes
        sheet.warnings += parsed.warnings
        values[name], shown[name] = parsed.values, _whole(parsed.values) if parsed.exact else column
    if "," in in_file and reading.decimal is None:
        sheet.notes.append("Numbers are read with a decimal comma.")
    return pd.DataFrame(values, copy=False), pd.DataFrame(shown, copy=False)


def _decimal(text: pd.Series, evidence: set[str], sheet: Sheet) -> str:
    if len(evidence) == 1:
        return min(evidence)
    continental = sheet.used.get("separator") == ";"
    open_cases = text.head(5000).str.fullmatch(rf"\D*[1-9]\d{{0,2}}{'[.,]' if continental else ','}\d{{3}}\D*")
    if not open_cases.any():
        return "."
    example = text.head(5000)[open_cases].iloc[0]
    decimal = "," if continental and "," in example else "."
    meaning = "the decimal mark" if decimal in example else "a thousands separator"
    sheet.warnings.append(f"“{example}” in {text.name} is ambiguous; its mark is read as {meaning}. If not, set it.")
    return decimal


def _whole(values: pd.Series) -> pd.Series:
    if values.dtype.kind != "f":
        return values
    numbers = values.to_numpy()
    present = numbers[~np.isnan(numbers)]
    is_whole = len(present) and (present == np.floor(present)).all() and np.abs(present).max() < 1e15
    return values.astype("Int64") if is_whole else values
