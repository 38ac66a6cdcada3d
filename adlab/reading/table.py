"""Reads a file, and keeps every guess where the user can see and change it."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.reading import suspicions
from adlab.reading.choices import LAYOUT, Guesses, Reading, Role, Source, column_named
from adlab.reading.choices import find_column as find_column
from adlab.reading.formats import open_sheet
from adlab.reading.layout import column_names, find_table
from adlab.reading.limits import check_shape
from adlab.reading.meaning import Meaning
from adlab.reading.parsing import parse, text_or_numbers
from adlab.reading.runs import roles_within_a_run
from adlab.reading.sheet import Sheet
from adlab.reading.stamps import Stamps, read_stamps
from adlab.reading.times import joined


class Table:
    """Holds a file's table, with the role of each column and the label of each row.

    `shown` has the columns as the user knows them, and `values` has them as floats or clean categories. `saved` has the
    same rows and columns, with every cell and header cell exactly as the file had it.
    """

    def __init__(self, sheet: Sheet, source: Source, reading: Reading) -> None:
        """Finds the table in a sheet, parses its cells and assigns the roles.

        `reading` is the source's own, plus any recorded layout that a new guess would not give.
        """
        self.reading = reading
        self.notes, self.warnings, self.used = sheet.notes, sheet.warnings, sheet.used
        self.sheets, self.training = sheet.sheets, sheet.training
        if sheet.grid:
            frame, self.saved = find_table(sheet, self.reading)
        else:
            self.saved = (sheet.cells if sheet.typed is None else sheet.typed).reset_index(drop=True)
            frame = sheet.cells.set_axis(column_names(sheet.cells.columns, sheet), axis=1).reset_index(drop=True)
        self.records = frame.index.to_numpy()
        frame = frame.reset_index(drop=True)
        check_shape(*frame.shape)
        if frame.empty:
            raise AdlabError("The file holds no rows.")
        frame = pd.DataFrame(
            {name: text_or_numbers(column, reading, sheet) for name, column in frame.items()}, copy=False
        )
        meaning = Meaning(frame, reading, source.guesses)
        categories = {*meaning.categories, *frame.columns[sheet.categories]}
        self.values, self.shown = parse(frame, categories, self.reading, sheet)
        self.runs = sheet.runs
        if sheet.runs is not None:
            sheet.roles = roles_within_a_run(self.values, sheet.runs) | sheet.roles
        meaning.assign(frame, self.values, sheet)
        self.roles, self.label, self.labels = meaning.roles, meaning.label, meaning.labels
        self.classes, self.class_counts, self.anomalies = meaning.classes, meaning.class_counts, meaning.anomalies
        self.question, self.blank_question = meaning.question, meaning.blank_question
        self.notes += meaning.notes
        self.warnings += meaning.warnings
        self._apply_missing_codes()
        decimal = reading.decimal or (None if len(sheet.decimals) > 1 else min(sheet.decimals, default="."))
        layout = {name: value for name, value in self.used.items() if name in LAYOUT} | {"decimal": decimal}
        guessed = {name: value for name, value in layout.items() if getattr(source.reading, name) is None}
        self.reads_logs = not source.guesses.are_before_logs
        guessed |= source.guesses.model_dump(include={"reads_logs", "series", "kinds"})
        guessed["version"] = source.guesses.version if source.guesses.are_before_version_3 else 3
        if self.reads_logs and self.named("time"):
            guessed["reads_logs"] = True
        self.source, self.reading = source.but(guesses=guessed | meaning.guessed, files=sheet.files), source.reading

    def named(self, role: Role) -> list[str]:
        return [name for name, its_role in self.roles.items() if its_role == role]

    @property
    def features(self) -> pd.DataFrame:
        return self.values[self.named("feature")]

    @cached_property
    def stamps(self) -> Stamps | None:
        names = self.named("time")
        if self.reading.time and (chosen := find_column(self.reading.time, names)):
            # A date keeps the time of day that stands in another column.
            together = joined(self.shown[[chosen, *(name for name in names if name != chosen)]])[1]
            names = together if chosen in together else [chosen]
        if not names:
            return None
        columns = self.shown[names]
        return read_stamps(columns, self.reading.timezone) if self.reads_logs else Stamps(*joined(columns))

    @cached_property
    def likely_codes(self) -> dict[float, list[str]]:
        return suspicions.missing_codes(self.features)

    @cached_property
    def leaks(self) -> list[str]:
        return suspicions.leaks(self.features, self.labels)

    @property
    def code_warnings(self) -> dict[float, str]:
        return {
            code: f"{code:g} looks like a code for a missing value in {listing(names)}, but is read as a number."
            for code, names in self.likely_codes.items()
        }

    @property
    def leak_warning(self) -> str:
        return suspicions.leak_warning(self.leaks)

    @property
    def findings(self) -> list[str]:
        questions = [question.with_flag for question in (self.question, self.blank_question) if question]
        doubts = [*questions, *self.code_warnings.values(), self.leak_warning]
        of_time = [*self.stamps.warnings, *self.stamps.notes] if self.stamps else []
        return list(filter(None, [*self.warnings, *doubts, *self.notes, *of_time]))

    def summary(self) -> dict[str, Any]:
        means, missing = self.values.mean(numeric_only=True), self.values.isna().sum()
        columns = [
            {"name": name, "role": role, "missing": int(missing[name]), "mean": _finite(means.get(name, np.nan))}
            for name, role in self.roles.items()
        ]
        labelled = int(np.sum(self.labels != UNKNOWN))
        anomalies = int(np.sum(self.labels == ANOMALY)) if labelled else None
        counts = {"rows": len(self.labels), "labelled": labelled, "anomalies": anomalies}
        return counts | {"reading": self.used, "notes": self.findings, "columns": columns}

    def _apply_missing_codes(self) -> None:
        for code in self.reading.missing_codes:
            coded = self.features.select_dtypes("number") == code
            self.values[coded.columns] = self.values[coded.columns].mask(coded)
            self.notes.append(f"{code:g} is read as missing, in {count(int(coded.sum().sum()), 'cell')}.")
        for wanted, codes in self.reading.missing_in.items():
            name = column_named(wanted, self.values.columns)
            for code in codes if self.roles[name] == "feature" and self.values[name].dtype.kind == "f" else ():
                is_code = self.values[name] == code
                self.values[name] = self.values[name].mask(is_code)
                self.notes.append(f"{code:g} in {name} is read as missing, in {count(int(is_code.sum()), 'cell')}.")


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def _as_recorded(sheet_for: Callable[[Reading], Sheet], source: Source) -> Table:
    """Reads the table with the layout that the source has recorded.

    A new guess is tried first, and kept if it agrees, because only a guess comes with its notes and warnings.
    """
    reading = source.reading.but(as_in_version_2=True) if source.guesses.are_before_version_3 else source.reading
    recorded = {name: value for name, value in source.guesses.layout.items() if getattr(reading, name) is None}
    if recorded:
        with suppress(AdlabError):
            table = Table(sheet_for(reading), source, reading)
            if recorded.items() <= table.source.guesses.layout.items():
                return table
    reading = reading.model_copy(update=recorded)
    return Table(sheet_for(reading), source, reading)


def read(raw: bytes, name: str, reading: Reading, guesses: Guesses | None = None) -> Table:
    digest = hashlib.sha256(raw).hexdigest()
    source = Source(name=name[-300:], digest=digest, reading=reading, guesses=guesses or Guesses())
    return _as_recorded(lambda choices: open_sheet(raw, name, choices), source)


def _with_dated_index(frame: pd.DataFrame) -> pd.DataFrame | None:
    """Moves an index that holds dates into the first columns.

    It returns None if the index has no dates, or if the frame already has a column of the same name.
    """
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    is_dated = [isinstance(level, pd.DatetimeIndex | pd.PeriodIndex) for level in levels]
    names = [level.name or ("time" if dated else "series") for level, dated in zip(levels, is_dated, strict=True)]
    if not any(is_dated) or len(set(names) - set(frame.columns)) < len(names):
        return None
    columns = [level.to_timestamp() if isinstance(level, pd.PeriodIndex) else level for level in levels]
    return pd.concat([pd.DataFrame(dict(zip(names, columns, strict=True))), frame.reset_index(drop=True)], axis=1)


def read_frame(frame: pd.DataFrame, reading: Reading, name: str = "table", guesses: Guesses | None = None) -> Table:
    guesses = guesses or Guesses()
    if not guesses.are_before_logs and (dated := _with_dated_index(frame)) is not None:
        frame, guesses = dated, guesses.but(reads_logs=True)
    digest = hashlib.sha256(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()).hexdigest()
    source = Source(name=name, digest=digest, reading=reading, guesses=guesses)
    return _as_recorded(lambda _: Sheet(frame), source)
