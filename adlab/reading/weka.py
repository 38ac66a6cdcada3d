"""Reads Weka's ARFF files. The library knows only a part of the format, so the text is first rewritten to fit it."""

import io
import re
from contextlib import suppress

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.reading import limits
from adlab.reading.choices import Reading
from adlab.reading.delimited import decode
from adlab.reading.sheet import Sheet

_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_GAP = re.compile(rf"({_QUOTED})|(?<=[^\s,{{])[ \t]++(?=[^\s,}}])")
_WEIGHT = re.compile(r"(?<=[^\s,])[ \t,]*+\{[ \t]*[0-9.eE+-]+[ \t]*\}[ \t]*$", re.MULTILINE)
_KEYWORD = re.compile(r"^[ \t]*(@\w+)[ \t]+", re.MULTILINE)  # the library wants exactly one space after it
_ATTRIBUTE = re.compile(rf"^@attribute ({_QUOTED}|[^\s{{]+)[ \t]*(.*)", re.IGNORECASE | re.MULTILINE)
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_DATE_PARTS |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "SSS": "%f"}


def _with_commas(values: str) -> str:
    """Replaces the tabs and spaces between values with commas. ARFF allows all three as separators."""
    return _GAP.sub(lambda found: found[1] or ",", values)


def _declaration(name: str, kind: str, reading: Reading) -> str:
    word = kind.lower().split()[:1]
    if word == ["relational"]:
        raise AdlabError(f"The attribute {name} holds a table in each row. Save the data with one row for each record.")
    if word == ["date"]:  # the library has no type for dates
        kind = "string"
    elif not reading.as_in_version_2:
        kind = "numeric" if word == ["integer"] else _with_commas(kind)  # to Weka, an integer is any number
    return f"@attribute {name} {kind}"


def _dates(column: pd.Series, kind: str) -> pd.Series:
    """Parses a column of dates in the layout that the header declares.

    If no layout with a day and a year fits, the column stays as it is, and dates in it are recognised later.
    """
    if declared := re.fullmatch(r"""(?i:date)\s+(["']?)(.+)\1\s*""", kind):
        layout = re.sub(r"([a-zA-Z])\1*", lambda part: _DATE_PARTS.get(part[0], part[0]), declared[2])
        if "%d" in layout and "%y" in layout.lower():
            with suppress(ValueError, re.error):
                return pd.to_datetime(column, format=layout.replace("\\", "").replace("'", ""))
    return column


def read_arff(raw: bytes, reading: Reading) -> Sheet:
    import arff

    text, encoding = decode(raw, reading.encoding)
    text = io.StringIO(text, newline=None).read()
    header, *rest = re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1)
    body, weights = "".join(rest), 0
    # A sparse row is short in the file, and has every column in memory.
    limits.check_shape(body.count("\n") - 1, header.lower().count("@attribute"))
    if not reading.as_in_version_2:
        header, body = (_COMMENT.sub(r"\1", part) if "%" in part else part for part in (header, body))
        if "{" in body:
            body, weights = _WEIGHT.subn("", body)
        if " " in body or "\t" in body:
            body = "\n".join(row if row.lstrip().startswith("{") else _with_commas(row) for row in body.split("\n"))
    header = _KEYWORD.sub(r"\1 ", header)
    kinds = [kind for _, kind in _ATTRIBUTE.findall(header)]
    header = _ATTRIBUTE.sub(lambda found: _declaration(found[1], found[2], reading), header)
    try:
        content = arff.loads(f"{header}@data{body}" if rest else header)
    except arff.ArffException as error:
        raise AdlabError(f"The file does not follow the ARFF format: {error}") from error
    attributes = content["attributes"]
    saved = pd.DataFrame(content["data"], columns=[name for name, _ in attributes])
    cells = saved.copy(deep=False)
    for name, kind in () if reading.as_in_version_2 else zip(saved, kinds, strict=True):
        if kind.lower().strip() == "integer":
            with suppress(TypeError, ValueError, OverflowError):  # it stays as it is, unless every number is whole
                cells[name] = saved[name] = saved[name].astype("Int64")
        cells[name] = _dates(cells[name], kind)
    categories = [position for position, (_, kind) in enumerate(attributes) if isinstance(kind, list)]
    notes = [f"The weights of {count(weights, 'row')} are not used, so every row counts once."] if weights else []
    return Sheet(cells, used={"encoding": encoding}, categories=categories, typed=saved, notes=notes)
