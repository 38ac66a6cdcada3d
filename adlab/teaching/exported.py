"""A gradebook that Moodle or Canvas has exported: its cells, and the same file with some of them replaced."""

import codecs
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from adlab.core.errors import AdlabError
from adlab.reading.choices import Reading
from adlab.reading.delimited import decode, read_delimited
from adlab.reading.excel import read_excel
from adlab.reading.limits import MB

MAX_MB = 10
SEPARATORS = ",;\t"
_BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_EXPORT_AGAIN = "Export the gradebook again, as CSV or as an Excel file (xlsx)."

Span = tuple[int, int]


def written(grade: float) -> str:
    return f"{round(grade, 5) + 0.0:.5f}".rstrip("0").removesuffix(".")


@dataclass(frozen=True)
class TextExport:
    """An exported gradebook in a text format, such as CSV.

    `spans` says where each cell lies in `text`, so that a cell can be replaced and nothing else is written anew.
    """

    text: str
    encoding: str
    separator: str
    spans: list[list[Span]]

    @cached_property
    def rows(self) -> list[list[str]]:
        return [[_unquoted(self.text[start:end]) for start, end in row] for row in self.spans]

    def decimal_mark(self, column: int) -> str:
        """The mark that the column uses, or else the one that most of the file's numbers use."""
        in_column = [row[column] for row in self.rows[1:] if column < len(row)]
        everywhere = [cell for row in self.rows[1:] for cell in row]
        for cells in (in_column, everywhere):
            marks = [found[1] for cell in cells if (found := re.fullmatch(r"-?\d+([.,])\d+ ?%?", cell.strip()))]
            if marks:
                return max(".,", key=marks.count)
        return "."

    def with_grades(self, column: int, grades: Mapping[int, float]) -> bytes:
        mark, pieces, copied_to = self.decimal_mark(column), [], 0
        for row, grade in sorted(grades.items()):
            spans = self.spans[row]
            missing = max(0, column + 1 - len(spans))  # some programs leave out a row's last empty cells
            start, end = (spans[-1][1], spans[-1][1]) if missing else spans[column]
            cell = written(grade).replace(".", mark)
            if self.text[start:end].lstrip(" ").startswith('"') or self.separator in cell:
                cell = f'"{cell}"'
            pieces += [self.text[copied_to:start], self.separator * missing, cell]
            copied_to = end
        return "".join([*pieces, self.text[copied_to:]]).encode(self.encoding)


@dataclass(frozen=True)
class ExcelExport:
    raw: bytes
    sheet: str
    rows: list[list[str]]

    def with_grades(self, column: int, grades: Mapping[int, float]) -> bytes:
        import openpyxl

        try:
            book = openpyxl.load_workbook(io.BytesIO(self.raw), rich_text=True)
        except Exception as error:  # a damaged workbook can raise nearly anything
            raise AdlabError(f"This workbook cannot be changed. {_EXPORT_AGAIN}") from error
        for row, grade in grades.items():
            cell = book[self.sheet].cell(row + 1, column + 1)
            if isinstance(cell, openpyxl.cell.MergedCell):
                raise AdlabError(f"The cell {cell.coordinate} is merged with another. Split them, and try again.")
            cell.value = float(written(grade))
        book.save(file := io.BytesIO())
        return file.getvalue()


Export = TextExport | ExcelExport


def _unquoted(cell: str) -> str:
    bare = cell.strip(" ")
    return bare[1:-1].replace('""', '"') if bare.startswith('"') else cell


def _spans(text: str, separator: str) -> list[list[Span]]:
    """Finds where each cell lies in the text, which the csv module does not tell.

    The list is empty if this separator does not divide the text into cells.
    """
    cell = re.compile(rf'( *"(?:[^"]++|"")*+" *|(?! *")[^{separator}\r\n]*+)({separator}|\r\n|\r|\n|\Z)')
    rows: list[list[Span]] = [[]]
    position = int(text.startswith("\ufeff"))
    while found := cell.match(text, position):
        rows[-1].append(found.span(1))
        position = found.end()
        if found[2] != separator:
            if position == len(text):
                return rows
            rows.append([])
    return []


def _text_export(raw: bytes) -> TextExport:
    try:
        encoding = _BYTE_ORDERS.get(raw[:2], decode(raw, None)[1])
    except AdlabError as error:
        raise AdlabError(f"This file is neither text nor an xlsx workbook. {_EXPORT_AGAIN}") from error
    text = raw.decode(encoding)  # with its byte order mark, which must be written back
    sniffed = read_delimited(raw, Reading()).used["separator"]
    # Names and decimal commas can mislead the sniffer, so the header must agree with it.
    for separator in sorted(SEPARATORS, key=lambda each: each != sniffed):
        spans = _spans(text, separator)
        if spans and len(spans[0]) > 1 and not any(_overflows(row, len(spans[0])) for row in spans):
            return TextExport(text, encoding, separator, spans)
    raise AdlabError(f"This file is not a table with the names of its columns in the first row. {_EXPORT_AGAIN}")


def _overflows(row: list[Span], width: int) -> bool:
    return any(start < end for start, end in row[width:])


def _excel_export(raw: bytes) -> ExcelExport:
    try:
        sheet = read_excel(raw, Reading())
    except AdlabError:
        raise
    except Exception as error:  # as above
        raise AdlabError(f"This file cannot be read as an xlsx workbook. {_EXPORT_AGAIN}") from error
    return ExcelExport(raw, sheet.used["sheet"], sheet.cells.to_numpy().tolist())


def read_export(raw: bytes) -> Export:
    if len(raw) > MAX_MB * MB:
        raise AdlabError(f"A gradebook may have at most {MAX_MB} MB. Export fewer columns, or one group.")
    if not raw.strip():
        raise AdlabError(f"The file is empty. {_EXPORT_AGAIN}")
    export = _excel_export(raw) if raw.startswith(b"PK\x03\x04") else _text_export(raw)
    if len(export.rows) < 2 or len(export.rows[0]) < 2:
        raise AdlabError(f"The file needs a header, a row of a student, and at least two columns. {_EXPORT_AGAIN}")
    return export
