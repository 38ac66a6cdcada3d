from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from adlab.reading.choices import Role


@dataclass
class Sheet:
    """Holds a file's cells, and what its reader found out about them.

    In a `grid` the cells are text, the header is still to be found, and NaN marks the cells past the end of a line.
    """

    cells: pd.DataFrame
    grid: bool = False
    used: dict[str, Any] = field(default_factory=dict)  # the reading choices in force, guessed or given
    sheets: tuple[str, ...] = ()
    label: str | None = None
    roles: dict[int, tuple[Role, str]] = field(default_factory=dict)  # what the file says of a column, by position
    categories: list[int] = field(default_factory=list)  # the positions of columns that it declares as categories
    training: pd.DataFrame | None = None  # unlabelled rows that the file sets aside for training
    typed: pd.DataFrame | None = None  # the same cells in the types that the file gave them
    runs: pd.Series | None = None  # each row's file, where several were read as one
    files: tuple[str, ...] = ()  # their names, where the user gave them one by one
    ends_mid_line: bool = False
    numbers: dict[str, Any] = field(default_factory=dict)  # the values of columns already converted, by name
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    decimals: set[str] = field(default_factory=set)  # the decimal marks with which its numbers were read
