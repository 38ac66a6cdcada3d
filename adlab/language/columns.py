"""The columns that a text may name."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.language.tree import Column
from adlab.reading.choices import find_column
from adlab.reading.times import moments_of
from adlab.series.timeline import on_the_clock

Cells = Mapping[str, pd.Series]


def single_spaced(text: object) -> str:
    return " ".join(str(text).split())


class Columns(Mapping[str, pd.Series]):
    """Maps each column's name to its cells, as floats, text or times on the local clock.

    `refused` holds the columns that reveal the answer, such as the label.
    """

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._names = list(dict.fromkeys([*data.features, *data.unlabelled_table, *data.ignored]))
        self._cells: dict[str, pd.Series] = {}
        self.refused = list(data.table.columns.difference(self._names, sort=False))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> pd.Series:
        if name not in self._cells:
            self._cells[name] = self._read(name)
        return self._cells[name]

    def named(self, name: str) -> pd.Series:
        """Returns a column by a name from another table, which may spell it in another letter case."""
        return self[name if name in self._names else find_column(name, self._names) or name]

    def column(self, name: str) -> Column:
        kind = self[name].dtype.kind
        return Column(name, "number" if kind in "biuf" else "time" if kind == "M" else "category")

    def categories(self, name: str) -> list[str]:
        return list(self[name].dropna().unique())

    def nearest(self, typed: str) -> str | None:
        """The name that was most likely meant. Its start is enough, because units are often left out."""
        by_key = {single_spaced(name).lower(): name for name in self}
        typed = typed.lower()
        starting = [key for key in by_key if len(typed) > 2 and key.startswith(typed)]
        starts = {key[: len(typed)]: key for key in reversed(by_key)}
        alike = get_close_matches(typed, by_key, 1) or [starts[start] for start in get_close_matches(typed, starts, 1)]
        inside = [key for key in by_key if len(typed) > 2 and typed in key]
        return next((by_key[key] for key in (*starting, *inside, *alike)), None)

    def _read(self, name: str) -> pd.Series:
        data = self._data
        if name in data.features:
            return data.features[name]
        cells = data.table[name]
        if pd.api.types.is_numeric_dtype(cells):
            return cells.astype(float)
        # A date and a time of day in two columns make one time, which either name stands for.
        time = data.time if name in data.time_columns and data.time is not None else cells
        with suppress(AdlabError):
            if (moments := moments_of(time)).dtype.kind == "M":
                return on_the_clock(time.ffill().bfill(), moments).where(time.notna())
        return cells.astype("str")
