"""A lecturer's own table, which is part of their lesson."""

import re
from collections.abc import Callable
from pathlib import Path

from pydantic import Field

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.datasets import Dataset
from adlab.datasets.own import from_table
from adlab.experiment.cache import remember
from adlab.reading.choices import Reading
from adlab.reading.delimited import decode
from adlab.reading.table import read

LARGEST_TABLE = 1_000_000
TABLE_TYPES = ("csv", "tsv", "txt")
_PLAIN_NAME = re.compile(rf"\w[\w .()+-]{{0,99}}\.({'|'.join(TABLE_TYPES)})", re.IGNORECASE)
# Gives the bytes of a file that came with the lesson, or None if there is no such file.
Beside = Callable[[str], bytes | None]


class OwnTable(Frozen):
    csv: str = Field(max_length=LARGEST_TABLE)
    label: str | None = None
    anomalies: tuple[str, ...] | None = None

    def dataset(self, name: str) -> Dataset:
        return remember(_dataset, name, self, title="Reading the lesson's table")


def _dataset(name: str, table: OwnTable) -> Dataset:
    roles = {table.label: "label"} if table.label else {}
    reading = Reading.parse({"roles": roles, "anomalies": table.anomalies, "encoding": "utf_8"})
    return from_table(read(table.csv.encode(), f"{name}.csv", reading))


def in_folder(folder: Path) -> Beside:
    def beside(name: str) -> bytes | None:
        path = folder / name
        try:
            if path.is_symlink() or not path.is_file():  # a link could lead to any file on the server
                return None
            with path.open("rb") as file:
                return file.read(LARGEST_TABLE + 1)
        except OSError:
            return None

    return beside


def text_of(name: object, beside: Beside) -> str:
    """The text of the file that a table names."""
    if not (isinstance(name, str) and _PLAIN_NAME.fullmatch(name)):
        raise AdlabError("Give the plain name of a .csv, .tsv or .txt file, with no folder.")
    raw = beside(name)
    if raw is None:
        raise AdlabError(f"{name} did not come with the lesson. Put it in the same folder, or upload both together.")
    if len(raw) > LARGEST_TABLE:
        raise AdlabError(f"{name} is larger than {LARGEST_TABLE // 10**6} MB. Use fewer rows.")
    return remember(_decoded, raw)


def _decoded(raw: bytes) -> str:
    return decode(raw, None)[0]
