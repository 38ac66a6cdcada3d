"""What the text in a column stands for: numbers, dates or categories."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from adlab.core.wording import count, listing

_BLANK = r"(?i)|\?|na|n/a|n\.a\.|#n/a|nan|null|<na>"
_NO_NUMBER = r"(?i)none|nil|missing|[-–—.]+"
_DECORATION = "[$€£¥₹%]|^(?:USD|EUR|GBP|CHF)|(?:USD|EUR|GBP|CHF)$"
_SPACED_THOUSANDS = "[+-]?[0-9]{1,3}(?:[ '’\u00a0\u202f][0-9]{3})+(?:[.,][0-9]*)?"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    r"(?i)(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{4}-\d\d$|"
    rf"(?:\w+,? )?\d{{1,2}}\w*[-./ ]+{_MONTH}[-./, ]+\d\d|(?:\w+,? )?{_MONTH}[-. ]+\d{{1,4}}).*"
)


def _pattern(decimal: str) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = f"(?:[1-9][0-9]{{0,2}}(?:(?:{group}[0-9]{{2}})*{group}[0-9]{{3}})+|[0-9]+)"
    if decimal == ",":  # groups of two are Indian, and with points would match dates
        whole = f"(?:[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[0-9]+)"
    return f"[+-]?(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+-]?[0-9]+)?"


def trimmed(text: pd.Series) -> pd.Series:
    text = text.str.strip()
    return text.str.replace(r"^'(.*)'$", r"\1", regex=True) if text.str.startswith("'").any() else text


def without_blanks(text: pd.Series) -> pd.Series:
    return text.mask(text.str.fullmatch(_BLANK))


def _undecorated(text: pd.Series) -> pd.Series:
    text = text.mask(wide := text.str.contains("[０-９]"), text[wide].str.normalize("NFKC"))
    text = text.str.replace(r"^(.*\d)-$", r"-\1", regex=True)
    text = text.str.replace(_DECORATION, "", regex=True).str.replace("−", "-").str.strip()
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace(r"^([+-]) +", r"\1", regex=True)
    return text.mask(text.str.fullmatch(_SPACED_THOUSANDS), text.str.replace("[ '’\u00a0\u202f]", "", regex=True))


def _floats(text: pd.Series) -> pd.Series:
    return pd.Series(pa.array(text).cast(pa.float64()).to_numpy(zero_copy_only=False), text.index)


def is_number(text: pd.Series) -> pd.Series:
    return _undecorated(text).str.fullmatch(f"(?:{_pattern('.')}|{_pattern(',')})")


def is_word(text: pd.Series) -> pd.Series:
    return without_blanks(text).notna() & ~text.str.fullmatch(_NO_NUMBER) & ~is_number(text)


def is_dates(text: pd.Series) -> bool:
    return bool(text.dropna().head(200).str.fullmatch(_DATE).mean() > 0.8)


def decimal_marks(text: pd.Series) -> set[str]:
    """The marks that some cell can only be using as its decimal mark."""
    text = _undecorated(text.iloc[:: max(1, len(text) // 1000)])
    point, comma = text.str.fullmatch(_pattern(".")), text.str.fullmatch(_pattern(","))
    if (point | comma).sum() <= text.count() / 2:
        return set()
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


@dataclass
class Parsed:
    values: pd.Series
    exact: bool = True  # the values say all that the text did
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def as_numbers(text: pd.Series, decimal: str) -> Parsed | None:
    """None unless most cells are numbers. `decimal` settles cells such as 1,234 that can be read both ways."""
    try:
        if decimal == ".":
            return finite(_floats(text), str(text.name))
    except pa.ArrowInvalid:
        pass
    text = text.mask(text.str.fullmatch(_NO_NUMBER))
    bare, numbers = _undecorated(text), pd.Series(np.nan, text.index)
    for mark, group in sorted([(".", ","), (",", ".")], key=lambda marks: marks[0] == decimal):
        fitting = bare.where(bare.str.fullmatch(_pattern(mark)))
        numbers = _floats(fitting.str.replace(group, "").str.replace(",", ".")).fillna(numbers)
    strays = text[numbers.isna()].dropna()
    if numbers.count() <= len(strays):
        return None
    parsed = finite(numbers, str(text.name))
    if text.str.contains(_DECORATION).any():
        parsed.notes.append(f"Currency and percent signs in {text.name} were dropped, so 12% is 12.")
    if len(strays):
        parsed.exact = False
        examples = listing((f"“{word[:30]}”" for word in strays.unique()[:50]), 4)
        parsed.warnings.append(
            f"{text.name} holds numbers; {count(len(strays), 'cell')} with {examples} read as missing."
        )
    return parsed


def finite(numbers: pd.Series, name: str) -> Parsed:
    infinite = np.isinf(numbers)
    if not infinite.any():
        return Parsed(numbers)
    warning = f"{count(int(infinite.sum()), 'infinite value')} in {name} read as missing."
    return Parsed(numbers.mask(infinite), False, warnings=[warning])


def as_categories(text: pd.Series) -> Parsed:
    """Spellings that differ only in letter case become the commonest of them."""
    spellings = text.value_counts().index
    usual = pd.Series(spellings, spellings.str.lower())
    if usual.index.is_unique:
        return Parsed(text)
    merged = text.str.lower().map(usual[~usual.index.duplicated()]).astype("str")
    return Parsed(merged, False, [f"Values of {text.name} that differ only in letter case count as one."])
