"""What every step offers. There are three kinds, and each works on the rows in another form."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, ClassVar, Self

import pandas as pd

from adlab.core.arrays import Flags, Floats, Ints
from adlab.core.catalogue import Entry
from adlab.language.terms import Term
from adlab.series.rows import PlacedRows


class Stage(IntEnum):
    """When a step runs. Steps run stage by stage, and inside a stage in the order in which they are listed."""

    GROUP = auto()
    CALENDAR = auto()
    WINDOWS = auto()
    NUMBERS = auto()
    CATEGORIES = auto()
    ADDED_COLUMNS = auto()


class Step:
    stage: ClassVar[Stage]
    notes_: Sequence[str] = ()


@dataclass(frozen=True)
class StepEntry(Entry[Any]):
    """A step in the catalogue. `build` is the step's class."""

    effort: float = 2e-8  # rough seconds for each cell

    @property
    def stage(self) -> Stage:
        return self.build.stage  # type: ignore[attr-defined]

    @property
    def needs_context(self) -> bool:
        """Whether it looks at a row's group, its time or the rows before it."""
        return self.stage < Stage.NUMBERS


@dataclass(frozen=True)
class Trailing:
    """The window that a column sums up. `usual` is that column's training median, and `step` the usual time step."""

    kind: str
    width: int
    usual: float
    step: float


@dataclass(frozen=True)
class ContextColumn:
    """One column of numbers, as the steps so far have left it. `name` is the table's own, and `title` the new one.

    The fields after `companions` change no score. They let a reason speak in the table's own unit.
    """

    name: str
    title: str
    values: pd.Series
    companions: Sequence["ContextColumn"] = field(default=())  # columns that were made from it
    in_table: Callable[[int, float], float] | None = None  # what a value means in a row, where 0 is the usual one
    when: Callable[[int], str] | None = None  # as much of a row's time as its usual value depends on
    group_size: Callable[[int], int] | None = None  # the training values of a row's group
    window: Trailing | None = None


class ContextStep(Step, ABC):
    """Sets each number in its context. A row's result may depend on that row and on earlier rows only."""

    stage = Stage.CALENDAR
    needs_time = False
    reach = 0  # how many rows a row's result depends on, if more than itself

    def fit(self, signals: Sequence[ContextColumn], rows: PlacedRows, train: Ints) -> Self:
        """Learns from the training rows.

        `signals` and `rows` cover every row, so use only those at the positions `train`.
        """
        return self

    @abstractmethod
    def apply(self, signal: ContextColumn, rows: PlacedRows) -> ContextColumn: ...

    def fit_apply(self, signals: Sequence[ContextColumn], rows: PlacedRows, train: Ints) -> list[ContextColumn]:
        self.fit(signals, rows, train)
        return [self.apply(signal, rows) for signal in signals]

    def undo(self, name: str, value: float, row: PlacedRows) -> float:
        """The value that `apply` would turn into this one, for a single row."""
        return value


class NumberStep(Step, ABC):
    """Changes the numeric columns, which have no missing cells by then."""

    stage = Stage.NUMBERS
    mixes_columns = False
    unit = ""  # what its numbers mean, where it mixes columns and so cannot be undone for one of them
    rescales = False  # whether it gives all columns a similar size
    output_name = ""  # set where the outputs are new columns

    def fit(self, X: Floats) -> Self:
        return self

    @abstractmethod
    def apply(self, X: Floats) -> Floats: ...

    def as_terms(self, row: Sequence[Term]) -> list[Term] | None:
        """What `apply` does to one row, for SQL. None if it cannot be written down."""
        return None


@dataclass(frozen=True)
class CodedRows:
    """The table as numbers.

    One float for each column, with a category as its place in `categories`. Only `cells` has missing values.
    """

    columns: Sequence[str]
    categories: Mapping[str, pd.Index]
    is_category: Flags
    cells: Floats
    filled: Floats


@dataclass(frozen=True)
class RowTerms:
    """One row for SQL, with a category as its text in lower case. `known` lists these for each such column, by code."""

    known: Mapping[int, Sequence[str]]
    cells: Sequence[Term]
    filled: Sequence[Term]


@dataclass(frozen=True)
class Output:
    """A column that a step makes from the column at `origin`, perhaps within the categories of another."""

    name: str
    origin: int
    within: int | None = None


class ColumnStep(Step, ABC):
    """Makes new columns from the table's own values. At the stage CATEGORIES they replace the 0/1 columns."""

    stage = Stage.ADDED_COLUMNS
    outputs_: Sequence[Output] = ()

    @abstractmethod
    def fit(self, train: CodedRows) -> Self:
        """Learns from the training rows, and must set `outputs_`."""

    @abstractmethod
    def apply(self, rows: CodedRows) -> Floats: ...

    def as_terms(self, row: RowTerms) -> list[Term] | None:
        """What `apply` does to one row, for SQL. None if it cannot be written down."""
        return None
