"""What a sheet would cost to load, measured on its XML as a stream.

The library allocates the whole rectangle around a sheet's cells, and copies a shared string for each cell that uses it.
"""

from functools import cache
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from adlab.core.errors import AdlabError
from adlab.reading import limits

MAX_EMPTY_CELLS = 2_000_000


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


class _Scan:
    def read(self, file: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda tag, attributes: self.start(tag.rpartition(":")[2], attributes)
        parser.CharacterDataHandler = self.text
        parser.ParseFile(file)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def text(self, text: str) -> None:
        raise NotImplementedError


class _StringSizes(_Scan):
    def __init__(self) -> None:
        self.sizes: list[int] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "si":
            self.sizes.append(0)

    def text(self, text: str) -> None:
        if self.sizes:
            self.sizes[-1] += len(text.encode())


class SheetSize(_Scan):
    """Measures a sheet's rows, columns and text. A cell that is formatted but empty costs nothing, and is skipped."""

    def __init__(self, string_sizes: list[int]) -> None:
        self.string_sizes = string_sizes
        self.rows = self.columns = self.filled = self.filled_rows = self.text_size = 0
        self.lowest = self.rightmost = ""
        self._row = self._column = 0
        self._address = ""
        self._is_shared = self._in_value = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._in_value = tag == "v"
        if tag == "c":
            self._is_shared = attributes.get("t") == "s"
            self._address = attributes.get("r", "")
            if letters := self._address.rstrip("0123456789"):
                self._row = int(self._address[len(letters) :])
                self._column = _column_number(letters[:4])
            else:
                self._column += 1
        elif tag in ("v", "is"):
            self.filled += 1
            if self._row > self.rows:
                self.rows, self.lowest = self._row, self._address
                self.filled_rows += 1
            if self._column > self.columns:
                self.columns, self.rightmost = self._column, self._address
        elif tag == "row":
            self._row = int(attributes.get("r", self._row + 1))
            self._column = 0

    def text(self, text: str) -> None:
        if self._in_value and self._is_shared and text.strip():
            self.text_size += self.string_sizes[int(text)]

    def check(self, name: str) -> None:
        empty = self.rows * self.columns - self.filled
        if empty > max(MAX_EMPTY_CELLS, 20 * self.filled):
            far = " and ".join(dict.fromkeys([self.lowest, self.rightmost]))
            raise AdlabError(
                f"The sheet “{name}” reaches as far as {far or 'its last rows'}, but is nearly all empty. "
                "Delete the stray cells far from the table, or copy the table to a new workbook."
            )
        limits.check_shape(self.rows, self.columns)
        limits.check_text(self.text_size, self.filled)


def sheet_sizes(archive: ZipFile, names: list[str]) -> dict[str, SheetSize]:
    members = {member.lower(): member for member in archive.namelist()}

    def part(path: str) -> IO[bytes]:
        return archive.open(members["xl/" + path.lower().removeprefix("/").removeprefix("xl/")])

    strings = _StringSizes()
    if "xl/sharedstrings.xml" in members:
        strings.read(part("sharedStrings.xml"))
    links = ElementTree.parse(part("_rels/workbook.xml.rels")).getroot()
    paths = {link.get("Id"): link.get("Target", "") for link in links}
    sizes = {}
    for sheet in ElementTree.parse(part("workbook.xml")).iterfind(".//{*}sheet"):
        if (name := sheet.get("name", "")) in names:
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            sizes[name] = SheetSize(strings.sizes)
            sizes[name].read(part(paths[link]))
    return sizes
