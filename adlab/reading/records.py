"""Text files that name or declare their own columns: ARFF and JSON lines."""

import io
import json
import re

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.reading import limits
from adlab.reading.choices import Reading
from adlab.reading.delimited import decode
from adlab.reading.sheet import Sheet

# The library has no type for dates. As strings they are recognised like any other dates.
_DATE_ATTRIBUTE = re.compile(r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""", re.IGNORECASE | re.MULTILINE)
_KEYWORD = re.compile(r"^[ \t]*(@\w+)[ \t]+", re.MULTILINE)  # the library wants exactly one space after it


def read_arff(raw: bytes, reading: Reading) -> Sheet:
    import arff

    text, encoding = decode(raw, reading.encoding)
    text = io.StringIO(text, newline=None).read()
    header, *body = re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1)
    header = _DATE_ATTRIBUTE.sub(r"\1string", _KEYWORD.sub(r"\1 ", header))
    # A sparse row is short in the file, and has every column in memory.
    rows = "".join(body).count("\n") - 1
    limits.check_shape(rows, header.lower().count("@attribute"))
    try:
        content = arff.loads("@data".join([header, *body]))
    except arff.ArffException as error:
        raise AdlabError(f"The file does not follow the ARFF format: {error}") from error
    attributes = content["attributes"]
    cells = pd.DataFrame(content["data"], columns=[name for name, _ in attributes])
    categories = [position for position, (_, kind) in enumerate(attributes) if isinstance(kind, list)]
    return Sheet(cells, used={"encoding": encoding}, categories=categories)


def _column(cells: list[object]) -> pd.Series:
    kinds = set(map(type, cells)) - {type(None)}
    if kinds & {list, dict}:
        texts = [None if cell is None else json.dumps(cell, ensure_ascii=False) for cell in cells]
        return pd.Series(texts, dtype="str")
    if kinds == {int} and all(abs(cell) < 2**63 for cell in cells if isinstance(cell, int)):
        return pd.Series(cells, dtype="Int64")  # as floats, long numbers would lose digits
    return pd.Series(cells)


def read_json_lines(raw: bytes, reading: Reading) -> Sheet:
    limits.check_shape(raw.count(b"\n"), 1)
    text, encoding = decode(raw, reading.encoding)
    records = []
    names: dict[str, object] = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise AdlabError(f"Line {number:,} is not one whole JSON object ({error.msg}).") from error
        if not isinstance(record, dict):
            raise AdlabError(f'Line {number:,} is not a JSON object, such as {{"temp": 19.6, "flow": 5.1}}.')
        records.append(record)
        names |= record
        limits.check_shape(len(records), len(names))
    columns = {name: _column([record.get(name) for record in records]) for name in names}
    return Sheet(pd.DataFrame(columns, copy=False), used={"encoding": encoding})
