"""Imputing, the chosen steps and the encoding of categories, all learnt from training rows alone."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.catalogue import Value
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.datasets.knowledge import Side
from adlab.language.terms import Term
from adlab.preprocessing.base import CodedRows, ColumnStep, NumberStep, RowTerms, Stage, StepEntry
from adlab.preprocessing.categories import UNSEEN, ZeroOneColumns
from adlab.preprocessing.sides import bounds

T = TypeVar("T")
Steps = Sequence[tuple[StepEntry, Mapping[str, Value]]]


class Preparation:
    """Turns a table's features into the numbers that a detector sees.

    It works on *coded* rows: one float for each original column, with a category as its index and NaN for missing.
    The prepared columns are the numbers after their steps, and then the columns that the later stages make.
    `origins` gives the original column of each, unless steps mix them.
    """

    def __init__(self, train: pd.DataFrame, steps: Steps, sides: Mapping[str, Side] | None = None) -> None:
        self.columns: list[str] = list(train.columns)
        self._sides = [sides.get(name) for name in self.columns] if sides else []
        self.categories = {
            name: pd.Index(sorted(train[name].dropna().unique(), key=str.lower), dtype="str")
            for name in self.columns
            if not pd.api.types.is_numeric_dtype(train[name])
        }
        self.is_category = np.array([name in self.categories for name in self.columns])
        self.train = self.code(train)
        self.origins = np.flatnonzero(~self.is_category)
        self.names = [self.columns[column] for column in self.origins]
        rows = self._coded_rows(self.train)
        numbers = self._fit_number_steps([step for step in steps if step[0].stage == Stage.NUMBERS], rows)
        self.number_columns = numbers.shape[1]
        self._fit_column_steps([step for step in steps if step[0].stage > Stage.NUMBERS], rows)
        self.prepared_train = self._with_made_columns(numbers, rows)

    def _fit_number_steps(self, steps: Steps, rows: CodedRows) -> Floats:
        numbers = self._numbers(rows)
        self._number_steps: list[tuple[str, NumberStep]] = []
        for entry, params in steps if self.names else ():
            step = _guarded(entry.title, entry.build(**params).fit, numbers)
            self._number_steps.append((entry.title, step))
            numbers = _applied(entry.title, step, numbers)
            if step.output_name:
                self.names = [f"{step.output_name} {i + 1}" for i in range(numbers.shape[1])]
        self.mixes_columns = any(step.mixes_columns for _, step in self._number_steps)
        self.is_rescaled = any(step.rescales for _, step in self._number_steps)
        return numbers

    def _fit_column_steps(self, steps: Steps, rows: CodedRows) -> None:
        built: list[ColumnStep] = [entry.build(**params) for entry, params in steps]
        if self.categories and all(step.stage != Stage.CATEGORIES for step in built):
            built.insert(0, ZeroOneColumns())
        self._column_steps = [step for step in built if step.fit(rows).outputs_]
        outputs = [output for step in self._column_steps for output in step.outputs_]
        self.names += [output.name for output in outputs]
        self.origins = np.array([*self.origins, *(output.origin for output in outputs)], int)
        self.compared_within = {output.origin: output.within for output in outputs if output.within is not None}

    @property
    def mixed_unit(self) -> str:
        """What the numbers mean after a step that mixes the columns."""
        places = [place for place, (_, step) in enumerate(self._number_steps) if step.mixes_columns]
        if not places:
            return ""
        (title, step), *later = self._number_steps[places[-1] :]
        then = f", before {listing(f'“{name}”' for name, _ in later)}" if later else ""
        return f"after the step “{title}”{then}, {step.unit}"

    def code(self, frame: pd.DataFrame) -> Floats:
        if not self.categories:
            return frame[self.columns].to_numpy(np.float64)
        codes = {
            name: np.where(frame[name].isna(), np.nan, known.str.lower().get_indexer(frame[name].str.lower()))
            for name, known in self.categories.items()
        }
        return np.column_stack([codes[name] if name in codes else frame[name].to_numpy(float) for name in self.columns])

    def decode(self, column: int, value: float) -> float | str:
        if not self.is_category[column] or np.isnan(value):
            return float(value)
        known = self.categories[self.columns[column]]
        return str(known[int(value)]) if 0 <= value < len(known) else "unknown"

    def fill(self, coded: Floats) -> Floats:
        missing = np.isnan(coded)
        return np.where(missing, self._fillers, coded) if missing.any() else coded

    def transform(self, coded: Floats) -> Floats:
        rows = self._coded_rows(coded)
        numbers = self._numbers(rows)
        for title, step in self._number_steps:
            numbers = _applied(title, step, numbers)
        return self._with_made_columns(numbers, rows)

    def as_terms(self, cells: Sequence[Term]) -> list[Term]:
        """What `transform` does to one row, for SQL. A category is its text in lower case."""
        row = self._row_terms(cells)
        terms = [term for column, term in enumerate(row.filled) if column not in row.known]
        names = [name for name in self.columns if name not in self.categories]
        for title, step in self._number_steps:
            terms = _written(title, step.as_terms(terms))
            names = self.names[: len(terms)] if step.output_name else names
            terms = [term.named(f"{name} {title.lower()}") for term, name in zip(terms, names, strict=True)]
        for maker in self._column_steps:
            made = zip(_written(type(maker).__name__, maker.as_terms(row)), *self._bounds_of(maker), strict=True)
            terms += [term.clipped(least, greatest) for term, least, greatest in made]
        return [term.named(name) for term, name in zip(terms, self.names, strict=True)]

    def _row_terms(self, cells: Sequence[Term]) -> RowTerms:
        known = {
            self.columns.index(name): [each.lower() for each in categories] or [""]
            for name, categories in self.categories.items()
        }
        least, greatest = bounds(self._sides or [None] * len(cells), self._fillers)
        filled = []
        for column, (cell, filler) in enumerate(zip(cells, self._fillers, strict=True)):
            term = cell.or_else(known[column][int(filler)] if column in known else filler)
            filled.append(term.clipped(least[column], greatest[column]).named(f"{self.columns[column]} filled"))
        return RowTerms(known, cells, filled)

    def notes(self, coded: Floats) -> list[str]:
        """What was done to these rows besides the chosen steps."""
        missing, notes = np.isnan(coded).sum(axis=0), []
        if missing.any():
            where = listing(f"{name} ({cells:,})" for name, cells in zip(self.columns, missing, strict=True) if cells)
            notes.append(
                f"{count(int(missing.sum()), 'missing cell')} took the training median or commonest category: {where}."
            )
        notes += [note for step in self._column_steps for note in step.notes_]
        unseen = np.array(self.columns)[self.is_category & (coded == UNSEEN).any(axis=0)]
        if len(unseen):
            notes.append(f"Categories of {listing(unseen)} that no training row has count as rarer than any known one.")
        return notes

    @cached_property
    def _fillers(self) -> Floats:
        from sklearn.impute import SimpleImputer

        fillers = np.zeros(len(self.columns))
        for strategy, columns in (("median", ~self.is_category), ("most_frequent", self.is_category)):
            if columns.any():
                imputer = SimpleImputer(strategy=strategy, keep_empty_features=True)
                fillers[columns] = imputer.fit(self.train[:, columns]).statistics_
        return fillers

    def _coded_rows(self, coded: Floats) -> CodedRows:
        filled = self.fill(coded)
        if self._sides:
            filled = filled.clip(*bounds(self._sides, self._fillers))
        return CodedRows(self.columns, self.categories, self.is_category, coded, filled)

    def _numbers(self, rows: CodedRows) -> Floats:
        return rows.filled[:, ~self.is_category] if self.categories else rows.filled

    def _with_made_columns(self, numbers: Floats, rows: CodedRows) -> Floats:
        if not self._column_steps:
            return numbers
        return np.column_stack([numbers, *(self._made_by(step, rows) for step in self._column_steps)])

    def _made_by(self, step: ColumnStep, rows: CodedRows) -> Floats:
        return np.clip(step.apply(rows), *self._bounds_of(step)) if self._sides else step.apply(rows)

    def _bounds_of(self, step: ColumnStep) -> tuple[Floats, Floats]:
        """The bounds that the harmful sides set on a step's columns.

        A number that is measured within its category has 0 as its usual value.
        """
        sides = [
            self._sides[each.origin] if self._sides and each.within is not None else None for each in step.outputs_
        ]
        return bounds(sides, np.zeros(len(sides)))


def _written(title: str, terms: list[Term] | None) -> list[Term]:
    if terms is None:
        raise AdlabError(f"The step “{title}” cannot be written as SQL for this data.")
    return terms


def _guarded(title: str, work: Callable[[Floats], T], X: Floats) -> T:
    try:
        with np.errstate(all="ignore"):
            return work(X)
    except (ValueError, RuntimeError) as error:
        raise AdlabError(f"The step “{title}” cannot handle this data ({error}). Remove it.") from error


def _applied(title: str, step: NumberStep, X: Floats) -> Floats:
    result = _guarded(title, step.apply, X)
    if not np.isfinite(result).all():
        raise AdlabError(f"The step “{title}” overflows on this data. Put a log before it, or remove it.")
    return result
