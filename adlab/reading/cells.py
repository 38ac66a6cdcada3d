"""What the text in a column stands for: numbers, dates or categories."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from adlab.core.wording import count, listing

LARGEST, SMALLEST = 1e100, 1e-150  # beyond these, the powers in a variance or a skewness do not fit in a float
_BLANK = pa.array(["", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null", "<na>"])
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


def _may_need_trimming(cells: pa.LargeStringArray) -> bool:
    """Tells whether any cell may start or end with a space or an apostrophe.

    It looks only at the first and the last byte of each cell, which is much quicker than trimming it.
    """
    _, offsets, content = cells.buffers()
    if not len(cells) or not content:
        return False
    bounds = np.frombuffer(offsets, np.int64, len(cells) + 1, 8 * cells.offset)
    codes = np.frombuffer(content, np.int8)  # signed, so that bytes beyond ASCII are also below the apostrophe
    return any(codes.take(places, mode="clip").min() <= ord("'") for places in (bounds[:-1], bounds[1:] - 1))


def trimmed(text: pd.Series) -> pd.Series:
    if not any(map(_may_need_trimming, pa.chunked_array(pa.array(text.array)).cast(pa.large_string()).chunks)):
        return text
    text = text.str.strip()
    return text.str.replace(r"^'(.*)'$", r"\1", regex=True) if text.str.startswith("'").any() else text


def without_blanks(text: pd.Series) -> pd.Series:
    cells = pa.array(text)
    kept = pc.if_else(pc.is_in(pc.ascii_lower(cells), _BLANK), None, cells)
    return pd.Series(pd.array(kept, "str"), text.index, name=text.name)


def _undecorated(text: pd.Series) -> pd.Series:
    text = text.mask(wide := text.str.contains("[０-９]"), text[wide].str.normalize("NFKC"))
    text = text.str.replace(r"^(.*\d)-$", r"-\1", regex=True)
    text = text.str.replace(_DECORATION, "", regex=True).str.replace("−", "-").str.strip()
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace(r"^([+-]) +", r"\1", regex=True)
    return text.mask(text.str.fullmatch(_SPACED_THOUSANDS), text.str.replace("[ '’\u00a0\u202f]", "", regex=True))


def _floats(text: pd.Series) -> pd.Series:
    return pd.Series(pa.array(text).cast(pa.float64()).to_numpy(zero_copy_only=False), text.index)


def plain_numbers(text: pd.Series) -> np.ndarray | None:
    """The values, if every cell is a number as a program would write it."""
    cells = pa.array(text.array)
    try:
        cells[:20].cast(pa.float64())  # to fail early, since failing on every cell is slow
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def is_number(text: pd.Series) -> pd.Series:
    pattern = f"(?:{_pattern('.')}|{_pattern(',')})"
    plain = text.str.fullmatch(pattern)
    return plain | _undecorated(text.mask(plain)).str.fullmatch(pattern)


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
    exact: bool = True  # whether the values keep all the information of the text
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def as_numbers(text: pd.Series, decimal: str) -> Parsed | None:
    """Parses a column of text as numbers, or returns None unless most cells are numbers.

    `decimal` settles cells such as 1,234 that can be read both ways.
    """
    if decimal == "." and (plain := plain_numbers(text)) is not None:
        return finite(pd.Series(plain, text.index), str(text.name))
    with_digits = text.str.contains("[0-9０-９]").sum()
    if not with_digits or with_digits <= (text.count() - text.str.fullmatch(_NO_NUMBER).sum()) / 2:
        return None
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
    """Makes infinite and huge numbers missing, and tiny ones 0, with a warning for each kind of change."""
    parsed, size = Parsed(numbers), np.abs(numbers.to_numpy())
    too_large = f"in {name} read as missing: beyond ±{LARGEST:g}, numbers are too large to calculate with."
    for wrong, instead, noun, fate in (
        (np.isinf(size), np.nan, "infinite value", f"in {name} read as missing."),
        (np.isfinite(size) & (size > LARGEST), np.nan, "value", too_large),
        ((size > 0) & (size < SMALLEST), 0.0, "value", f"in {name} closer to zero than {SMALLEST:g} read as 0."),
    ):
        if wrong.any():
            parsed.values, parsed.exact = parsed.values.mask(wrong, instead), False
            parsed.warnings.append(f"{count(int(wrong.sum()), noun)} {fate}")
    return parsed


def spelling_key(text: pd.Series) -> pd.Series:
    """Returns a key that is the same for all spellings of a value.

    It ignores letter case, Unicode form, letter width and a final full stop.
    """
    return text.str.normalize("NFKC").str.lower().str.replace(r"([^.])[.。]$", r"\1", regex=True)


def as_categories(text: pd.Series) -> Parsed:
    """Reads a column as categories. Different spellings of one value all become the commonest spelling."""
    spellings = pd.Series(text.value_counts().index, dtype="str")
    keys = spelling_key(spellings)
    if keys.is_unique:
        return Parsed(text)
    usual = spellings.groupby(keys).transform("first")
    other = (usual != spellings).idxmax()
    note = (
        f"Values of {text.name} that differ only in letter case, in the form of their letters or in a final full stop "
        f"count as one, such as “{usual[other][:30]}” and “{spellings[other][:30]}”."
    )
    return Parsed(text.map(usual.set_axis(spellings)).astype("str"), False, [note])
