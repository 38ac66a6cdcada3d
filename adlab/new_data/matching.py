"""Reads a new file the way the training file was read, as far as that fits."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.new_data.names import Match, Unmatched, new_names, respelled
from adlab.preprocessing import Preparation
from adlab.reading.choices import Reading, Role
from adlab.reading.labels import can_be_label, canonical, classes_of
from adlab.reading.table import Table, find_column

Read = Callable[[Reading], Table]
CARRIED = {"sheet": "sheet", "header": "header row", "decimal": "decimal mark"}


@dataclass(frozen=True)
class Matched:
    """Holds a new file whose columns were matched to the training columns.

    `features` has the names and the order of the training columns. `match` has the renamed ones.
    """

    table: Table
    features: pd.DataFrame
    note: str
    match: Match

    @property
    def shown(self) -> pd.DataFrame:
        """Returns the whole table, with the names that its columns had in training."""
        replaced = [name for name in self.match if name not in self.match.values()]
        others = self.table.shown.drop(columns=replaced, errors="ignore")
        return others.rename(columns={new: old for old, new in self.match.items()})


@dataclass(frozen=True)
class Training:
    """Describes the training file, to compare a new file with it.

    `columns` are all that training had, and `needed` are those that the new file must have.
    """

    reading: Reading
    columns: list[str]
    needed: list[str]
    match: Match

    def without(self, names: list[str]) -> "Training":
        """Returns a copy that does not need these columns. They will not be features, as when they name causes."""
        dropped = {find_column(name, self.needed) for name in names}
        return replace(self, needed=[name for name in self.needed if name not in dropped])

    def names_in(self, table: Table) -> dict[str, str]:
        return new_names(self.columns, list(table.roles), self.match)

    def unmatched(self, table: Table) -> Unmatched:
        found = self.names_in(table)
        spare = [name for name in table.roles if name not in found.values()]
        return Unmatched([name for name in self.needed if name not in found], spare)


def _layouts(training: Reading, choices: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], Reading]]:
    """Yields ways to read the new file, each with the parts of the training file's layout that it keeps.

    Those that keep the most come first. The user's `choices` always hold.
    """
    open_names = [name for name in CARRIED if name not in choices and getattr(training, name) is not None]
    always = {"missing_codes": training.missing_codes, "keep_na": training.keep_na}
    always |= training.model_dump(include={"blank_is_normal", "as_in_version_2"})
    for size in range(len(open_names), -1, -1):
        for names in combinations(open_names, size):
            carried = {name: getattr(training, name) for name in names}
            yield carried, Reading.parse({**always, **carried, **choices})


def unmatched(training: Training, read: Read, choices: Mapping[str, Any]) -> Unmatched:
    """Finds the training columns that the new file lacks, in the layout that lacks the fewest.

    It needs no fitted detector, so it can run before the fit.
    """
    tried, refusals = [], []
    for _, reading in _layouts(training.reading, choices):
        try:
            tried.append(training.unmatched(read(reading.but(anomalies=None))))
        except AdlabError as error:
            refusals.append(error)
        if tried and not tried[-1].missing:
            break
    if not tried:
        raise refusals[-1]
    return min(reversed(tried), key=lambda each: len(each.missing))


def matched(preparation: Preparation, training: Training, read: Read, choices: Mapping[str, Any]) -> Matched:
    """Reads the new file and finds the training columns in it, with as much of the old layout as works."""
    refusals = []
    for carried, reading in _layouts(training.reading, choices):
        try:
            table, features = _read_as(preparation, training, read, reading)
        except AdlabError as error:
            refusals.append(error)
            continue
        match = {old: new for old, new in training.names_in(table).items() if not find_column(old, [new])}
        if "decimal" not in choices and (better := _with_other_mark(preparation, training, read, table, features)):
            return Matched(*better, match)
        kept = listing(f"{CARRIED[name]} “{value}”" for name, value in carried.items() if name in _telling(table))
        return Matched(table, features, f"As in the earlier file, it is read with {kept}." if kept else "", match)
    raise refusals[-1]


def _strangeness(preparation: Preparation, features: pd.DataFrame) -> Floats:
    """For each numeric column, the share of cells that are missing or outside the training range."""
    old, new = (coded[:, ~preparation.is_category] for coded in (preparation.train, preparation.code(features)))
    return 1 - np.mean((new >= np.fmin.reduce(old)) & (new <= np.fmax.reduce(old)), axis=0)


def _with_other_mark(
    preparation: Preparation, training: Training, read: Read, table: Table, features: pd.DataFrame
) -> tuple[Table, pd.DataFrame, str] | None:
    """Reads the file again with the other decimal mark. It returns None unless that fits training better.

    “20,125” can be read in two ways, one a thousand times the other. The training rows tell which is meant.
    """
    before = _strangeness(preparation, features)
    if not np.any(before > 0.5) or not _may_be_thousands(preparation, features):
        return None
    for mark in {".", ","} - {table.reading.decimal}:
        with suppress(AdlabError):
            other, its_features = _read_as(preparation, training, read, table.reading.but(decimal=mark))
            after = _strangeness(preparation, its_features)
            if np.all(after <= before) and np.any(after < before):
                note = f"“{mark}” is read as the decimal mark, because the numbers then agree with the earlier file."
                return other, its_features, note
    return None


def _may_be_thousands(preparation: Preparation, features: pd.DataFrame) -> bool:
    """Tells whether a column's values are over a hundred times larger or smaller than in training.

    This quick test avoids reading most files a second time.
    """
    old, new = (np.abs(coded[:, ~preparation.is_category]) for coded in (preparation.train, preparation.code(features)))
    old_size, new_size = np.fmax.reduce(old), np.fmax.reduce(new)
    return bool(np.any((new_size / 100 > old_size) | (old_size / 100 > new_size)))


def _telling(table: Table) -> list[str]:
    """The parts of the layout that are worth a note, because they are not the ordinary ones."""
    is_special = {
        "sheet": len(table.sheets) > 1,
        "header": table.used.get("header", 1) > 1,
        "decimal": table.reading.decimal == ",",
    }
    return [name for name, special in is_special.items() if special]


def _read_as(preparation: Preparation, training: Training, read: Read, reading: Reading) -> tuple[Table, pd.DataFrame]:
    first = read(reading.but(anomalies=None))
    names = list(first.roles)
    if (absent := training.unmatched(first)).missing:
        raise AdlabError(absent.with_flag)
    now = training.names_in(first)
    found, old_reading = {column: now[column] for column in preparation.columns}, _renamed(training.reading, now)
    roles: dict[str, Role] = {
        name: "ignored" if role in ("feature", "label") else role for name, role in first.roles.items()
    }
    roles |= {name: role for old, role in old_reading.roles.items() if (name := find_column(old, names))}
    roles = {name: "ignored" if role == "label" else role for name, role in roles.items()}
    roles |= dict.fromkeys(found.values(), "feature")
    label, anomalies = _label(first, old_reading, reading)
    if label and label not in found.values():
        roles[label] = "label"
    else:
        anomalies = None
    categories = tuple(found[column] for column in preparation.categories)
    time = reading.time or (old_reading.time and find_column(old_reading.time, names))
    log = {"time": time, "timezone": reading.timezone or old_reading.timezone, "series": ()}
    codes = {name: own for old, own in old_reading.missing_in.items() if (name := find_column(old, names))}
    reading = reading.but(missing_in=codes | reading.missing_in)
    table = read(reading.but(roles=roles, categories=categories, anomalies=anomalies, **log))
    features = pd.DataFrame({column: table.values[name] for column, name in found.items()}, copy=False)
    for column in features.select_dtypes("str").columns.difference(list(preparation.categories)):
        if features[column].notna().any():
            example = features[column].mode()[0]
            raise AdlabError(f"{column} held numbers before, but holds text such as “{example}”.")
    for column, known in preparation.categories.items():
        features[column] = respelled(features[column], known)
    return table, features


def _renamed(training: Reading, now: Match) -> Reading:
    def new_name(old: str) -> str:
        return now.get(find_column(old, now) or "", old)

    roles = {new_name(old): role for old, role in training.roles.items()}
    missing_in = {new_name(old): codes for old, codes in training.missing_in.items()}
    return training.but(roles=roles, missing_in=missing_in, time=training.time and new_name(training.time))


def _label(first: Table, training: Reading, chosen: Reading) -> tuple[str | None, tuple[str, ...] | None]:
    """The label column and its anomalies: the user's choice, or else the training file's, or else the guess."""
    old = next((find_column(name, first.roles) for name, role in training.roles.items() if role == "label"), None)
    if chosen.roles or not old:
        is_ignored = not chosen.roles and training.roles.get(first.label or "", "label") != "label"
        label = None if is_ignored else first.label
    else:
        label = old if can_be_label(classes_of(first.shown[old]).dropna().unique()) else None
    if training.anomalies is None or label is None or label != old:
        return label, chosen.anomalies
    # A value that marked an anomaly in training may be absent now. Any other absent value is refused as a mistake.
    absent = set(map(canonical, training.anomalies)) - set(classes_of(first.shown[label]).dropna().unique())
    wanted = training.anomalies if chosen.anomalies is None else chosen.anomalies
    return label, tuple(value for value in map(canonical, wanted) if value not in absent)
