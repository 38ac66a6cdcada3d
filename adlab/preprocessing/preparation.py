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
from adlab.preprocessing.categories import groupings, surprises
from adlab.preprocessing.steps import SURPRISE, WITHIN_CATEGORY, Step, Transform

T = TypeVar("T")
MAX_CATEGORIES = 20
UNSEEN = -1
UNSEEN_MARK = 1 + np.sqrt(2)  # as far beyond the rarest category as two known categories lie apart


class Preparation:
    """Works on *coded* rows: one float for each original column, with a category as its index and NaN for missing.

    Steps touch the numeric columns only. Categories follow them, as 0/1 columns or by their surprise,
    and last come the numbers that are compared within a category.
    """

    def __init__(self, train: pd.DataFrame, steps: Sequence[tuple[Step, Mapping[str, Value]]]) -> None:
        self.columns: list[str] = list(train.columns)
        self.categories = {
            name: pd.Index(sorted(train[name].dropna().unique(), key=str.lower), dtype="str")
            for name in self.columns
            if not pd.api.types.is_numeric_dtype(train[name])
        }
        self.is_category = np.array([name in self.categories for name in self.columns])
        self.mixes_columns = any(step.mixes_columns for step, _ in steps)
        self.train = self.code(train)
        self.origins = np.flatnonzero(~self.is_category)  # of each prepared column, unless steps mix them
        self.names = [self.columns[column] for column in self.origins]
        self._transforms: list[tuple[Step, Transform]] = []
        filled = self.fill(self.train)
        numbers = self._numbers(filled)
        for step, params in steps if self.names else ():
            self._transforms.append((step, _guarded(step, step.build, numbers, **params)))
            numbers = _apply(*self._transforms[-1], numbers)
            if step.output_name:
                self.names = [f"{step.output_name} {i + 1}" for i in range(numbers.shape[1])]
        keys = {step.key for step, _ in steps}
        self.by_surprise = SURPRISE in keys
        numeric, categorical = np.flatnonzero(~self.is_category), np.flatnonzero(self.is_category)
        if self.by_surprise:
            self._surprises = {column: surprises(filled[:, column]) for column in categorical}
            for column in categorical:
                self._add_column(f"Surprise of {self.columns[column]}", int(column))
        elif self.categories:
            self._learn_categories(filled[:, self.is_category])
        self.groupings = groupings(self.train, numeric, categorical) if WITHIN_CATEGORY in keys and len(numeric) else []
        for grouping in self.groupings:
            self._add_column(
                f"{self.columns[grouping.number]} for its {self.columns[grouping.category]}", grouping.number
            )
        self.prepared_train = self._with_categories(numbers, filled, self.train)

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
        filled = self.fill(coded)
        numbers = self._numbers(filled)
        for step, transform in self._transforms:
            numbers = _apply(step, transform, numbers)
        return self._with_categories(numbers, filled, coded)

    def notes(self, coded: Floats) -> list[str]:
        """What was done to these rows besides the chosen steps."""
        missing, notes = np.isnan(coded).sum(axis=0), []
        if missing.any():
            where = listing(f"{name} ({cells:,})" for name, cells in zip(self.columns, missing, strict=True) if cells)
            notes.append(
                f"{count(int(missing.sum()), 'missing cell')} took the training median or commonest category: {where}."
            )
        if self.categories and self.by_surprise:
            notes.append(
                f"Each category of {listing(self.categories)} became a number, which is higher for a rarer one."
            )
        elif self.categories:
            notes.append(
                f"Each category of {listing(self.categories)} became a 0/1 column, which the steps leave alone."
            )
            if any(len(known) >= MAX_CATEGORIES for known in self.categories.values()):
                notes[-1] += f" Where a column has over {MAX_CATEGORIES} categories, the rarest share one."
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

    def _numbers(self, filled: Floats) -> Floats:
        return filled[:, ~self.is_category] if self.categories else filled

    def _learn_categories(self, codes: Floats) -> None:
        from sklearn.preprocessing import OneHotEncoder

        self._encoder = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
        columns = np.flatnonzero(self.is_category)
        for output in self._encoder.fit(codes).get_feature_names_out([str(column) for column in columns]):
            column, code = output.split("_", 1)
            value = "rare" if code.startswith("infrequent") else self.decode(int(column), float(code))
            self._add_column(f"{self.columns[int(column)]} = {value}", int(column))
        sizes, origins = self._encoder.transform(codes).sum(axis=0), self.origins[np.sum(~self.is_category) :]
        self._rarest = np.array([np.where(origins == column, sizes, np.inf).argmin() for column in columns])

    def _add_column(self, name: str, origin: int) -> None:
        self.names.append(name)
        self.origins = np.append(self.origins, origin)

    def _encoded(self, filled: Floats) -> Floats:
        if self.by_surprise:
            return np.column_stack([table[filled[:, column].astype(int)] for column, table in self._surprises.items()])
        codes = filled[:, self.is_category]
        encoded: Floats = self._encoder.transform(codes)
        # All zeros would lie between the known categories, and so look more normal than they do.
        rows, columns = np.nonzero(codes == UNSEEN)
        encoded[rows, self._rarest[columns]] = UNSEEN_MARK
        return encoded

    def _with_categories(self, numbers: Floats, filled: Floats, coded: Floats) -> Floats:
        if not self.categories:
            return numbers
        deviations = [grouping.deviations(coded) for grouping in self.groupings]
        return np.column_stack([numbers, self._encoded(filled), *deviations])


def _guarded(step: Step, work: Callable[..., T], X: Floats, **params: Value) -> T:
    try:
        with np.errstate(all="ignore"):
            return work(X, **params)
    except (ValueError, RuntimeError) as error:
        raise AdlabError(f"The step “{step.title}” cannot handle this data ({error}). Remove it.") from error


def _apply(step: Step, transform: Transform, X: Floats) -> Floats:
    result = _guarded(step, transform, X)
    if not np.isfinite(result).all():
        raise AdlabError(f"The step “{step.title}” overflows on this data. Put a log before it, or remove it.")
    return result
