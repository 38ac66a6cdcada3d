"""Reads a file, and keeps every guess where the user can see and change it."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.reading import labels, suspicions
from adlab.reading.choices import Reading, Role, Source
from adlab.reading.formats import open_sheet
from adlab.reading.layout import column_names, find_table
from adlab.reading.limits import check_shape
from adlab.reading.parsing import parse, text_or_numbers
from adlab.reading.roles import guess_role
from adlab.reading.sheet import Sheet

_ROLE_WORDS = {"id": "an ID", "time": "a time", "ignored": "ignored"}


def find_column(wanted: str, names: Iterable[str]) -> str | None:
    by_key = {name.lower(): name for name in names}
    key = " ".join(wanted.lower().split())
    return by_key.get(key) or by_key.get(f"column {key}")


class Table:
    """`shown` has the columns as the user knows them; `values` has them as floats or clean categories.

    `saved` has the same rows and columns, with every cell and header cell exactly as the file had it.
    """

    def __init__(self, sheet: Sheet, source: Source) -> None:
        self.source, self.reading = source, source.reading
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
        frame = pd.DataFrame({name: text_or_numbers(column) for name, column in frame.items()}, copy=False)
        categories = {self._column(name, frame.columns) for name in self.reading.categories}
        categories |= set(frame.columns[sheet.categories])
        self._declared_roles = {frame.columns[position]: role for position, role in sheet.roles.items()}
        self.values, self.shown = parse(frame, categories, self.reading, sheet)
        self._assign_roles(frame, sheet.label)
        self._read_labels(frame)
        self._apply_missing_codes()

    def named(self, role: Role) -> list[str]:
        return [name for name, its_role in self.roles.items() if its_role == role]

    @property
    def features(self) -> pd.DataFrame:
        return self.values[self.named("feature")]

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
        if not self.leaks:
            return ""
        return f"{listing(self.leaks, 12)} may give the label away. Ignore any that is known only after the fact."

    @property
    def findings(self) -> list[str]:
        return list(filter(None, [*self.warnings, *self.code_warnings.values(), self.leak_warning, *self.notes]))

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

    def _column(self, wanted: str, names: Iterable[str]) -> str:
        if (name := find_column(wanted, names)) is None:
            raise AdlabError(f"There is no column “{wanted}”. The file has: {listing(names, 20)}.")
        return name

    def _assign_roles(self, frame: pd.DataFrame, label: str | None) -> None:
        chosen = {self._column(name, frame.columns): role for name, role in self.reading.roles.items()}
        if list(chosen.values()).count("label") > 1:
            raise AdlabError("Only one column can be the label.")
        guesses = {name: guess_role(name, self.values[name], name == frame.columns[0]) for name in frame}
        guesses |= self._declared_roles
        if "label" not in chosen.values():
            open_to_it = {
                name: frame[name] for name in frame if guesses[name][0] == "feature" or frame[name].isna().all()
            }
            label = label or labels.guess_label(open_to_it, self.used.get("header") != 0)
            guesses |= {label: ("label", "")} if label else {}
        self.roles: dict[str, Role] = {name: chosen.get(name, role) for name, (role, _) in guesses.items()}
        for name, (role, reason) in guesses.items():
            if reason and name not in chosen:
                self.notes.append(f"{name} is {_ROLE_WORDS[role]}, not a feature, because {reason}.")

    def _read_labels(self, frame: pd.DataFrame) -> None:
        self.label = next(iter(self.named("label")), None)
        if self.label is None and self.reading.anomalies:
            raise AdlabError("No column is the label, so no value can mark an anomaly. Name the label column.")
        self.classes = labels.classes_of(frame[self.label]) if self.label else pd.Series(None, frame.index, "str")
        self.class_counts = self.classes.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        self.anomalies = labels.choose_anomalies(str(self.label), self.class_counts, self.reading.anomalies)
        self.labels = labels.as_labels(self.classes, self.anomalies)
        if not self.label:
            return
        odd, known = int(np.sum(self.labels == ANOMALY)), int(self.classes.count())
        self.notes.append(
            f"{self.label} is the label: {listing(self.anomalies) or 'no value'} marks {count(odd, 'row')}."
        )
        if known and odd >= known / 2:
            self.warnings.append(f"Half or more of the labels in {self.label} are anomalies. Check which values are.")

    def _apply_missing_codes(self) -> None:
        for code in self.reading.missing_codes:
            coded = self.features.select_dtypes("number") == code
            self.values[coded.columns] = self.values[coded.columns].mask(coded)
            self.notes.append(f"{code:g} is read as missing, in {count(int(coded.sum().sum()), 'cell')}.")


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def read(raw: bytes, name: str, reading: Reading) -> Table:
    sheet = open_sheet(raw, name, reading)
    return Table(sheet, Source(name=name[-300:], digest=hashlib.sha256(raw).hexdigest(), reading=reading))


def read_frame(frame: pd.DataFrame, reading: Reading, name: str = "table") -> Table:
    content = pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()
    return Table(Sheet(frame), Source(name=name, digest=hashlib.sha256(content).hexdigest(), reading=reading))
