"""Two ways to read dates in SQL. Each gives None unless it finds the `times` that adlab found in these `cells`."""

import re

import pandas as pd

from adlab.language.terms import Term

_ISO = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?"
_ZONE = r" ?(?:Z|[+-]\d\d:?\d\d)$"
_ORDERS = (("year", "month", "day"), ("day", "month", "year"), ("month", "day", "year"))
_CLOCK = ("hour", "minute", "second")
_LONGEST = 40  # characters of a date


def from_iso(text: Term, cells: pd.Series, times: pd.Series) -> Term | None:
    """Reads dates such as 2024-03-31 18:00. A time zone is cut off, because rules follow the local clock."""
    local = cells.str.replace(rf"(:\d\d(?:\.\d+)?){_ZONE}", r"\1", regex=True)
    if not local.str.fullmatch(_ISO).all() or (pd.to_datetime(local, format="ISO8601", errors="coerce") != times).any():
        return None
    if local.equals(cells):
        return Term("as time", text)
    lengths = local.str.len().unique()
    return Term("as time", Term("SUBSTR", text, 1, int(lengths[0]))) if len(lengths) == 1 else None


def from_fields(text: Term, cells: pd.Series, times: pd.Series) -> Term | None:
    """Reads dates such as 31.3.2024 18:00, which have the same marks between their numbers in every row."""
    marks = re.findall(r"\D+", cells.iloc[0])
    found = cells.str.extract("^([0-9]+)" + "".join(f"{re.escape(mark)}([0-9]+)" for mark in marks) + "$")
    if found.isna().any(axis=None) or not 1 <= len(marks) <= 5:
        return None
    for order in _ORDERS:
        parts = (*order, *_CLOCK)[: len(marks) + 1]
        if "year" not in parts or "month" not in parts:
            continue
        digits = found.set_axis(parts, axis=1)
        century = str(times.iloc[0].year // 100) if len(digits["year"].iloc[0]) == 2 else ""
        numbers = digits.assign(year=century + digits["year"]).astype(float)
        if (pd.to_datetime(numbers.assign(day=numbers.get("day", 1)), errors="coerce") == times).all():
            return _as_iso(dict(zip(parts, _split(text, marks), strict=True)), century)
    return None


def _split(text: Term, marks: list[str]) -> list[Term]:
    fields = []
    for mark in marks:
        text = text.shared()
        place = Term("NULLIF", Term("position", text, mark), 0)
        fields.append(Term("SUBSTR", text, 1, place - 1))
        text = Term("SUBSTR", text, place + len(mark), _LONGEST)
    return [*fields, text]


def _as_iso(fields: dict[str, Term], century: str) -> Term:
    pieces: list[Term | str] = [century, fields["year"]] if century else [fields["year"]]
    for part, mark in zip(("month", "day", *_CLOCK), "-- ::", strict=True):
        usual = "01" if part == "day" else "00"
        pieces += [mark, Term("last two", Term("joined", "0", fields[part])) if part in fields else usual]
    return Term("as time", Term("joined", *pieces))
