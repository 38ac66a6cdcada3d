"""Several tables as one: the runs of one machine, one after another."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.reading import cells, labels, limits
from adlab.reading.choices import Reading, Role
from adlab.reading.layout import column_names, find_table
from adlab.reading.roles import guess_roles
from adlab.reading.sheet import Sheet

_SAMPLE = 200


@dataclass(frozen=True)
class _Run:
    """Holds the table of one file among several.

    `frame` has the cells under column names in lower case. `saved` has the same cells as the file had them.
    """

    name: str
    sheet: Sheet
    titles: dict[str, str]
    frame: pd.DataFrame
    saved: pd.DataFrame

    @classmethod
    def of(cls, name: str, sheet: Sheet, reading: Reading) -> "_Run":
        if sheet.training is not None:
            raise AdlabError("It brings training rows of its own, so it cannot be one of several runs.")
        if sheet.grid:
            frame, saved = find_table(sheet, reading)
        else:
            frame = sheet.cells.set_axis(column_names(sheet.cells.columns, sheet), axis=1)
            saved = sheet.cells if sheet.typed is None else sheet.typed
        if frame.empty:
            raise AdlabError("The file holds no rows.")
        titles = {str(title).lower(): str(title) for title in frame}
        return cls(name, sheet, titles, frame.set_axis(list(titles), axis=1), saved.set_axis(list(titles), axis=1))

    @property
    def decimal_marks(self) -> set[str]:
        texts = [column.head(_SAMPLE) for _, column in self.frame.items() if column.dtype == "str"]
        return set().union(*map(cells.decimal_marks, texts))


def as_one_sheet(sheets: Iterable[tuple[str, Sheet]], reading: Reading) -> Sheet:
    """Stacks the tables of several files into one sheet. Each file may have its own layout and order of columns."""
    runs: list[_Run] = []
    for name, sheet in sheets:
        try:
            runs.append(_Run.of(name, sheet, reading))
        except AdlabError as error:
            raise AdlabError(f"{name}: {error}") from error
        limits.check_shape(sum(len(run.frame) for run in runs), max(len(run.titles) for run in runs))
    widest = max(runs, key=lambda run: len(run.titles))
    notes = [f"The {len(runs)} files are read as runs of one machine.", *_check_fit(runs, widest)]
    folder = posixpath.commonpath([posixpath.dirname(run.name).lstrip("/") for run in runs])
    names = [run.name.removeprefix(f"{folder}/") for run in runs]
    return Sheet(
        _stacked([run.frame for run in runs], widest),
        used={key: value for key, value in widest.sheet.used.items() if _all_use(runs, key, value)},
        sheets=widest.sheet.sheets,
        label=widest.sheet.label,
        roles=widest.sheet.roles,
        categories=widest.sheet.categories,
        typed=_stacked([run.saved for run in runs], widest),
        notes=notes + _said_of(runs, "notes"),
        warnings=_said_of(runs, "warnings"),
        runs=pd.Series(np.repeat(names, [len(run.frame) for run in runs]), dtype="str", name="Run"),
    )


def _all_use(runs: list[_Run], key: str, value: Any) -> bool:
    return all(run.sheet.used.get(key) == value for run in runs)


def _check_fit(runs: list[_Run], widest: _Run) -> list[str]:
    """Checks that all runs have the same columns and the same decimal mark.

    A run may lack only a label, or another column of at most two values. The returned notes then say so.
    """
    notes = []
    for run in runs:
        lacking = [key for key in widest.titles if key not in run.titles]
        needed = [key for key in lacking if not labels.is_label_name(key) and widest.frame[key].nunique() > 2]
        extra = [title for key, title in run.titles.items() if key not in widest.titles]
        if needed or extra:
            faults = [f"lacks {listing(map(widest.titles.get, needed))}"] * bool(needed)
            faults += [f"also has {listing(extra)}"] * bool(extra)
            raise AdlabError(
                f"These files do not fit together. Beside {widest.name}, {run.name} {', and '.join(faults)}. "
                "Runs of one machine need the same columns. Open other files one at a time."
            )
        if lacking:
            notes.append(f"{run.name} lacks {listing(map(widest.titles.get, lacking))}, so those cells are blank.")
    by_mark = {min(marks): run.name for run in runs if len(marks := run.decimal_marks) == 1}
    if len(by_mark) > 1:
        raise AdlabError(
            f"These files do not fit together. {by_mark[',']} has a decimal comma, and {by_mark['.']} has a decimal "
            "point. Save them in the same way."
        )
    return notes


def _stacked(frames: list[pd.DataFrame], widest: _Run) -> pd.DataFrame:
    stacked = pd.concat(frames, ignore_index=True)[list(widest.titles)]
    mixed = [key for key, column in stacked.items() if column.dtype == object]  # as when CSV meets Parquet
    return stacked.astype(dict.fromkeys(mixed, "str")).rename(columns=widest.titles)


def _said_of(runs: list[_Run], kind: str) -> list[str]:
    """Gathers the notes or the warnings of all runs. Each sentence comes once, with the files that it is about."""
    about: dict[str, list[str]] = {}
    for run in runs:
        for sentence in getattr(run.sheet, kind):
            about.setdefault(sentence, []).append(run.name)
    return [
        f"In {count(len(names), 'file') if len(names) > 3 else listing(names)}: {sentence}"
        for sentence, names in about.items()
    ]


def roles_within_a_run(values: pd.DataFrame, runs: pd.Series) -> dict[int, tuple[Role, str]]:
    """Finds the numeric time and ID columns in the first run, and returns their roles by position.

    A clock or a row counter starts again with each run, so it can be recognised only within a single run.
    """
    guesses = guess_roles(values[runs == runs.iloc[0]])
    return {
        position: guess
        for position, (name, column) in enumerate(values.items())
        if (guess := guesses[str(name)])[0] in ("time", "id") and column.dtype.kind == "f"
    }
