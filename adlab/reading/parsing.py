"""Turns the columns of a table into numbers and categories."""

import pandas as pd

from adlab.reading import cells, labels
from adlab.reading.choices import Reading
from adlab.reading.sheet import Sheet

_LOSES_DIGITS = r"[+0][0-9]+|-?[0-9]{16,}"


def text_or_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "iuf":
        return column
    return cells.without_blanks(cells.trimmed(column.astype("str")))


def parse(
    frame: pd.DataFrame, categories: set[str], reading: Reading, sheet: Sheet
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The columns as floats or clean categories, and as the user knows them. The sheet's notes say what was assumed."""
    texts = frame.select_dtypes("str")
    marks = {name: cells.decimal_marks(text) for name, text in texts.items()}
    in_file = set().union(*marks.values())
    shown, values = {}, {}
    for name, column in frame.items():
        if name in categories:
            parsed = cells.as_categories(column if name in texts else labels.classes_of(column))
        elif name in texts:
            decimal = reading.decimal or _decimal(column, marks[name] or in_file, sheet)
            parsed = cells.as_numbers(column, decimal) or cells.as_categories(column)
            if parsed.values.dtype.kind == "f" and column.head(5000).str.contains("[.,]").any():
                sheet.decimals.add(decimal)
            parsed.exact &= not column.str.fullmatch(_LOSES_DIGITS).any()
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
    is_whole = values.dtype.kind == "f" and values.abs().max() < 1e15 and not (values % 1 > 0).any()
    return values.astype("Int64") if is_whole else values
