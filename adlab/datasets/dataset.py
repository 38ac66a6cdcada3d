from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Flags, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import count, is_or_are, listing
from adlab.datasets.given_scores import GivenScores
from adlab.datasets.knowledge import Knowledge
from adlab.datasets.nouns import Nouns
from adlab.datasets.words import TECHNICAL, Words
from adlab.reading.choices import Source
from adlab.reading.times import moments_of, order_of
from adlab.series.gaps import Gaps, gaps_in
from adlab.series.kinds import Kind
from adlab.series.rows import PlacedRows

_BY_ROW = (
    *("table", "features", "labels", "ids", "time", "group", "causes", "severity", "parts", "records", "saved"),
    *("left_out", "marked", "healthy", "runs"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table with its labels, and all that is known about its rows.

    `table` is what a user sees and exports. `features` is what detectors may use: floats, or text categories.
    """

    title: str
    table: pd.DataFrame
    features: pd.DataFrame
    labels: Ints
    row: str = ""
    anomaly: str = ""
    credit: str = ""
    ids: pd.Series | None = None
    time: pd.Series | None = None
    group: pd.Series | None = None
    runs: pd.Series | None = None  # each row's file, where several are runs of one machine
    kinds: dict[str, Kind] = field(default_factory=dict)  # of each signal that is not a level
    causes: pd.Series | None = None
    severity: Floats | None = None
    parts: Ints | None = None  # TRAIN, VALIDATION or TEST for each row, where the data brings its own split
    image: tuple[int, ...] | None = None
    source: Source | None = None
    key: str = ""  # its catalogue entry, with the parameters
    notes: tuple[str, ...] = ()
    sheet: str = ""
    records: Ints | None = None  # each row's place in its file, which stays the same however the file is read
    made_from: str = ""  # for a sample of a user's file, that file's digest
    time_columns: tuple[str, ...] = ()  # the columns of `table` from which `time` was put together
    ignored: tuple[str, ...] = ()  # columns of `table` that are no features, but that a formula may name
    given_scores: GivenScores = field(default_factory=GivenScores)
    doubts: tuple[str, ...] = ()  # about the reading, which would change every result
    leaks: tuple[str, ...] = ()  # features that may reveal the label
    saved: pd.DataFrame | None = None  # the rows and columns of `table`, exactly as the user's file had them
    nouns: Nouns = field(default_factory=Nouns)
    knowledge: Knowledge = field(default_factory=Knowledge)  # what has been applied to it
    original: "Dataset | None" = None  # as it was before that
    formulas: tuple[tuple[str, Any], ...] = ()  # the name and the tree of each column that a formula made
    left_out: Flags | None = None  # rows that neither train nor are judged
    marked: Ints | None = None  # each row's label by the marks that are in use, or UNKNOWN
    healthy: Flags | None = None  # rows that the user calls healthy, which always train

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        about = f"A row is {self.row}. An anomaly is {self.anomaly}." if self.row else ""
        return "\n".join(
            filter(None, [f"{self.title}: {self.size}.", about, f"Features: {listing(self.features, 12)}."])
        )

    def _repr_html_(self) -> str:
        from adlab.sharing.notebook import dataset_html

        return dataset_html(self)

    @cached_property
    def anomalies(self) -> int:
        return int(np.sum(self.labels == ANOMALY))

    @cached_property
    def labelled(self) -> int:
        return int(np.sum(self.labels != UNKNOWN))

    @cached_property
    def kept(self) -> Flags:
        return np.ones(len(self), bool) if self.left_out is None else ~self.left_out

    @cached_property
    def has_marks_of_both_kinds(self) -> bool:
        return self.marked is not None and ANOMALY in self.marked and NORMAL in self.marked

    @property
    def uninformed(self) -> "Dataset":
        return self if self.original is None else self.original

    @cached_property
    def widths(self) -> list[int]:
        """For each feature, the number of its categories, or 1 if it holds numbers."""
        return [1 if column.dtype.kind in "biuf" else column.nunique() for _, column in self.features.items()]

    @property
    def size(self) -> str:
        known = count(self.anomalies, "anomaly", "anomalies") if self.labelled else "no labels"
        return f"{count(len(self), 'row')}, {count(self.features.shape[1], 'feature')}, {known}"

    @property
    def label_situation(self) -> str:
        """What can and cannot be known when labels are missing. Empty when every row has one of its own."""
        if self.marked is not None:
            marks = count(len(self.knowledge.marks), "mark is", "marks are")
            own = self.original.label_situation if self.original and self.original.labelled else ""
            return (
                f"{marks} used in place of labels, but never on a test row. Marked rows are hand-picked, so figures "
                f"that rest on them do not hold for the other rows. {own}"
            ).strip()
        if self.labelled and not self.uninformed.labelled:
            return "Your faults are the only labels. An event outside them counts as a false alarm, even if it is real."
        if not self.labelled:
            return (
                "No row is labelled, so precision and recall cannot be known. "
                "The flagged rows are the most unusual ones, but even random data has such rows."
            )
        if self.labelled < len(self):
            return (
                f"{self.labelled:,} of {len(self):,} rows {is_or_are(self.labelled)} labelled. "
                "A blank label is unknown, not normal. The "
                "figures describe the labelled rows, and they apply to the other rows only if the labelled rows "
                "were chosen at random."
            )
        return ""

    @property
    def file_digest(self) -> str:
        return self.source.digest if self.source else self.made_from

    @cached_property
    def moments(self) -> pd.Series | None:
        """Each row's time: datetimes where the cells are dates, and numbers otherwise."""
        return None if self.time is None else moments_of(self.time)

    @cached_property
    def order(self) -> Ints:
        """Rows from earliest to latest by the time column, or as stored."""
        return np.arange(len(self)) if self.moments is None else order_of(self.moments)

    @cached_property
    def rows(self) -> PlacedRows:
        return PlacedRows(self.features, self.time, self.moments, self.group, self.runs)

    @cached_property
    def kept_rows(self) -> PlacedRows:
        """The rows, with NaN for the numbers of those that are left out, so that no window sees them."""
        if self.left_out is None:
            return self.rows
        features = self.features.copy()
        features.loc[self.left_out, features.select_dtypes("number").columns] = np.nan
        return replace(self.rows, features=features)

    @cached_property
    def is_series(self) -> bool:
        switches = [name for name, kind in self.kinds.items() if kind == "switch"]
        try:
            return self.time is not None and self.rows.timeline.is_series(self.features, switches)
        except AdlabError:  # the dates can be read in two ways, which matters only to a step that needs their order
            return False

    @cached_property
    def gaps(self) -> Gaps:
        return gaps_in(self.rows) if self.is_series else Gaps([])

    @cached_property
    def record_numbers(self) -> pd.Index:
        return pd.RangeIndex(len(self)) if self.records is None else pd.Index(self.records)

    @property
    def unlabelled_table(self) -> pd.DataFrame:
        """The columns that name or describe a row, without any that could tell its label."""
        naming = [column.name for column in (self.ids, self.time, self.group) if column is not None]
        naming += [*self.time_columns, *(self.source.series if self.source else ())]
        return self.table[[name for name in self.table if name in naming or name in self.features]]

    def take(self, rows: Ints) -> "Dataset":
        """These rows alone, as a dataset that no longer stands for a file."""
        by_row = {name: value for name, value in vars(self).items() if name in _BY_ROW and value is not None}
        taken: dict[str, Any] = {
            name: value[rows] if isinstance(value, np.ndarray) else value.iloc[rows].reset_index(drop=True)
            for name, value in by_row.items()
        }
        return replace(self, source=None, original=None, made_from=self.file_digest, **taken)

    def row_name(self, row: int, words: Words = TECHNICAL) -> str:
        naming = next((column for column in (self.ids, self.time) if column is not None), None)
        return f"{words.row_title} {row + 1:,}" + ("" if naming is None else f" ({naming.name} {naming.iloc[row]})")


def as_features(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype({name: float if pd.api.types.is_numeric_dtype(frame[name]) else "str" for name in frame})
