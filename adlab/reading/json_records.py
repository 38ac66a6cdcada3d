"""JSON: one object on each line, or a whole document that holds a table."""

import io
import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.reading import limits
from adlab.reading.choices import Reading
from adlab.reading.delimited import decode
from adlab.reading.sheet import Sheet

Record = dict[str, Any]
_EXAMPLE = '{"temp": 19.6, "flow": 5.1}'


def _column(cells: list[object]) -> pd.Series:
    kinds = set(map(type, cells)) - {type(None)}
    if kinds & {list, dict}:
        texts = [None if cell is None else json.dumps(cell, ensure_ascii=False) for cell in cells]
        return pd.Series(texts, dtype="str")
    if kinds == {int} and all(abs(cell) < 2**63 for cell in cells if isinstance(cell, int)):
        return pd.Series(cells, dtype="Int64")  # as floats, long numbers would lose digits
    return pd.Series(cells)


def _columns(records: list[Record], flattens: bool, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Yields each field's name and cells. With `flattens`, a nested object gives columns such as reading.temp."""
    names: Record = {}
    for record in records:
        names |= record
        limits.check_shape(len(records), len(names))
    for name in names:
        cells = [record.get(name) for record in records]
        if flattens and any(isinstance(cell, dict) and cell for cell in cells):
            yield from _columns([cell if isinstance(cell, dict) else {} for cell in cells], True, f"{prefix}{name}.")
            cells = [None if isinstance(cell, dict) else cell for cell in cells]
            if all(cell is None for cell in cells):
                continue
        yield prefix + name, cells


def _sheet_of(records: list[Record], reading: Reading, encoding: str) -> Sheet:
    sheet, names, columns = Sheet(pd.DataFrame(), used={"encoding": encoding}), [], {}
    for position, (name, cells) in enumerate(_columns(records, flattens=not reading.as_in_version_2)):
        limits.check_shape(len(records), position + 1)
        if not reading.as_in_version_2 and list in set(map(type, cells)):
            sheet.roles[position] = ("ignored", "each cell holds several values")
        names.append(name)
        columns[position] = _column(cells)
    sheet.cells = pd.DataFrame(columns, copy=False).set_axis(names, axis=1)
    return sheet


def read_json_lines(raw: bytes, reading: Reading) -> Sheet:
    limits.check_shape(raw.count(b"\n"), 1)
    text, encoding = decode(raw, reading.encoding)
    records = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise AdlabError(f"Line {number:,} is not one whole JSON object ({error.msg}).") from error
        if not isinstance(record, dict):
            raise AdlabError(f"Line {number:,} is not a JSON object, such as {_EXAMPLE}.")
        records.append(record)
    return _sheet_of(records, reading, encoding)


def _are_all(values: Any, kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _from_list(rows: list[Any], names: list[str]) -> list[Record] | None:
    if _are_all(rows, dict):
        return rows
    if not _are_all(rows, list):
        return None
    width = len(names or rows[0])
    if any(len(row) != width for row in rows):
        return None
    if not names and _are_all(rows[0], str) and not all(_are_all(row, str) for row in rows[1:]):
        names, *rows = rows
    if len(set(names)) < width:
        names = [f"Column {place}" for place in range(1, width + 1)]
    return [dict(zip(names, row, strict=True)) for row in rows]


def _from_object(fields: Record) -> list[Record] | None:
    """Reads a JSON object as a table, or returns None if it is not one.

    It knows the forms that pandas writes: `columns` with `data`, a list for each column, or an object for each column
    or row.
    """
    parts = list(fields.values())
    if isinstance(fields.get("columns"), list) and isinstance(fields.get("data"), list):
        return _from_list(fields["data"], list(map(str, fields["columns"])))
    is_flat = not any(
        isinstance(cell, list | dict)
        for part in parts
        for cell in (part.values() if isinstance(part, dict) else part if isinstance(part, list) else [])
    )
    if is_flat and _are_all(parts, list) and len(set(map(len, parts))) == 1:
        return [dict(zip(fields, row, strict=True)) for row in zip(*parts, strict=True)]
    if is_flat and len(parts) > 1 and _are_all(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        if len(parts) > len(parts[0]):  # a table has more rows than columns
            return [{"index": key} | part for key, part in fields.items()]
        return [{"index": key} | {name: part[key] for name, part in fields.items()} for key in parts[0]]
    return None


def _tables(value: Any, path: str = "") -> Iterator[tuple[str, list[Record]]]:
    """Each table in a document, with the keys that lead to it."""
    if isinstance(value, list) and (records := _from_list(value, [])):
        yield path, records
    elif isinstance(value, dict):
        if records := _from_object(value):
            yield path, records
            return
        for key, part in value.items():
            yield from _tables(part, f"{path}.{key}" if path else key)


def read_json(raw: bytes, reading: Reading) -> Sheet:
    limits.check_expansion(32 * raw.count(b","))  # each value becomes a Python object
    text, encoding = decode(raw, reading.encoding)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and "\n" not in text[: error.pos].strip():
            return read_json_lines(raw, reading)
        raise AdlabError(
            f"Line {error.lineno:,} is not valid JSON at character {error.colno:,} ({error.msg})."
        ) from error
    if isinstance(document, dict) and {"version", "detector", "rule"} <= document.keys():
        raise AdlabError("This is a saved experiment, not a table. On the command line, give it with --experiment.")
    tables = dict(_tables(document))
    if not tables:
        raise AdlabError(
            f"The file holds no table. It needs a list in which every item is an object such as {_EXAMPLE}."
        )
    name = max(tables, key=lambda name: len(tables[name]))
    if reading.sheet and len(tables) > 1:
        name = reading.sheet
    if name not in tables:
        raise AdlabError(f"There is no table “{name}”. The file has: {listing(tables, 20)}.")
    sheet = _sheet_of(tables[name], reading, encoding)
    if len(tables) > 1:
        sheet.sheets, sheet.used["sheet"] = tuple(tables), name
        sheet.notes.append(f"Read the table under “{name}”, one of {listing(tables)}.")
    elif name:
        sheet.notes.append(f"Read the table under “{name}”.")
    return sheet
