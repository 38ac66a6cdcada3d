"""The steps that read categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, Ints
from adlab.core.wording import listing
from adlab.language.terms import Term, as_number, asinh, looked_up
from adlab.preprocessing.base import CodedRows, ColumnStep, Output, RowTerms, Stage

MAX_CATEGORIES = 20
UNSEEN = -1
UNSEEN_MARK = 1 + np.sqrt(2)  # as far beyond the rarest category as two known categories lie apart
FEWEST_IN_A_GROUP = 10
MOST_SPREAD_LEFT = 0.7  # a category is worth asking only if knowing it narrows a number to this share of its spread


class ZeroOneColumns(ColumnStep):
    """A 0/1 column for each category. It runs unless another step of its stage is chosen."""

    stage = Stage.CATEGORIES

    def fit(self, train: CodedRows) -> Self:
        from sklearn.preprocessing import OneHotEncoder

        columns, codes = np.flatnonzero(train.is_category), train.filled[:, train.is_category]
        self.encoder_ = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
        made = self.encoder_.fit(codes).get_feature_names_out([str(column) for column in columns])
        self.outputs_ = [self._output(train, *name.split("_", 1)) for name in made]
        sizes, origins = self.encoder_.transform(codes).sum(axis=0), np.array([each.origin for each in self.outputs_])
        self.rarest_ = np.array([np.where(origins == column, sizes, np.inf).argmin() for column in columns])
        note = f"Each category of {listing(train.categories)} became a 0/1 column, which the steps leave alone."
        if any(len(known) >= MAX_CATEGORIES for known in train.categories.values()):
            note += f" Where a column has over {MAX_CATEGORIES} categories, the rarest share one."
        self.notes_ = [note]
        return self

    def apply(self, rows: CodedRows) -> Floats:
        return self._encoded(rows.filled[:, rows.is_category])

    def as_terms(self, row: RowTerms) -> list[Term]:
        # Every code of every column is encoded, and last an unseen one.
        every_code = np.append(np.arange(max(map(len, row.known.values()))), UNSEEN)
        encoded = self._encoded(np.column_stack([every_code.clip(max=len(known) - 1) for known in row.known.values()]))
        return [
            _by_category(row.filled[output.origin], row.known[output.origin], values)
            for output, values in zip(self.outputs_, encoded.T, strict=True)
        ]

    def _encoded(self, codes: Floats) -> Floats:
        encoded: Floats = self.encoder_.transform(codes)
        # All zeros would lie between the known categories, and so look more normal than they do.
        unseen_rows, columns = np.nonzero(codes == UNSEEN)
        encoded[unseen_rows, self.rarest_[columns]] = UNSEEN_MARK
        return encoded

    @staticmethod
    def _output(train: CodedRows, column: str, code: str) -> Output:
        name = train.columns[int(column)]
        known = train.categories[name]
        if code.startswith("infrequent"):
            return Output(f"{name} = rare", int(column))
        return Output(f"{name} = {known[int(float(code))] if len(known) else 'unknown'}", int(column))


class Surprise(ColumnStep):
    stage = Stage.CATEGORIES

    def fit(self, train: CodedRows) -> Self:
        columns = np.flatnonzero(train.is_category).tolist()
        self.tables_ = {column: surprises(train.filled[:, column]) for column in columns}
        self.outputs_ = [Output(f"Surprise of {train.columns[column]}", column) for column in columns]
        if columns:
            named = listing(train.categories)
            self.notes_ = [f"Each category of {named} became a number, which is higher for a rarer one."]
        return self

    def apply(self, rows: CodedRows) -> Floats:
        return np.column_stack([table[rows.filled[:, column].astype(int)] for column, table in self.tables_.items()])

    def as_terms(self, row: RowTerms) -> list[Term]:
        return [_by_category(row.filled[column], row.known[column], table) for column, table in self.tables_.items()]


class WithinCategory(ColumnStep):
    def fit(self, train: CodedRows) -> Self:
        numbers, categories = np.flatnonzero(~train.is_category), np.flatnonzero(train.is_category)
        self.groupings_ = groupings(train.cells, numbers, categories) if len(numbers) else []
        self.outputs_ = [
            Output(f"{train.columns[each.number]} for its {train.columns[each.category]}", each.number, each.category)
            for each in self.groupings_
        ]
        return self

    def apply(self, rows: CodedRows) -> Floats:
        return np.column_stack([grouping.deviations(rows.cells) for grouping in self.groupings_])

    def as_terms(self, row: RowTerms) -> list[Term]:
        return [grouping.as_term(row) for grouping in self.groupings_]


def _by_category(category: Term, known: Sequence[str], values: Floats) -> Term:
    """Looks up a category's value, for SQL.

    `values` has one for each code, and last that of an unseen category. NaN is missing.
    """
    *by_code, unseen = (None if np.isnan(value) else float(value) for value in values)
    return as_number(looked_up(category, dict(zip(known, by_code, strict=False)), unseen))


def surprises(codes: Floats) -> Floats:
    """How surprising each category is.

    There is one number for each code, and a last one for an unseen category. A rarer category never gets less.
    A value is surprising if it is rarer than the commonest, and if few rows have so rare a value. The second
    condition keeps a column of many small categories from making every row surprising.
    """
    counts = np.bincount(codes.astype(int))
    ordered = np.sort(counts)
    as_rare = ordered.cumsum()[np.searchsorted(ordered, counts, side="right") - 1] / len(codes)
    known = np.log(np.minimum(counts.max() / np.maximum(counts, 1), 0.5 / as_rare)).clip(min=0)
    # Nearer to the column's mean than 0 is, a value would look more normal than the commonest one.
    known[known < 2 * np.average(known, weights=counts)] = 0
    chance_of_unseen = (np.sum(counts == 1) + 1) / (len(codes) + 1)  # the Good-Turing estimate
    # Farther beyond the rarest value than that is from the commonest, so that distances keep the order too.
    return np.append(known, max(-np.log(chance_of_unseen), 2 * known.max() + np.log(2)))


@dataclass(frozen=True)
class Grouping:
    """A number's centre and spread in each category of one column. NaN stands for too few rows."""

    number: int
    category: int
    centres: Floats
    spreads: Floats
    spread_left: float

    def deviations(self, coded: Floats) -> Floats:
        """How far each number lies from the centre of its row's category.

        It is measured in spreads, with long tails pulled in, and is 0 where it is not known.
        """
        codes = np.nan_to_num(coded[:, self.category], nan=-1).astype(int)
        centres, spreads = (np.append(values, np.nan)[codes] for values in (self.centres, self.spreads))
        return np.nan_to_num(2 * np.arcsinh((coded[:, self.number] - centres) / spreads / 2))

    def as_term(self, row: RowTerms) -> Term:
        centre, spread = (
            _by_category(row.cells[self.category], row.known[self.category], np.append(values, np.nan))
            for values in (self.centres, self.spreads)
        )
        return (2 * asinh(((row.cells[self.number] - centre) / spread / 2).shared())).or_else(0.0)


def groupings(train: Floats, numbers: Ints, categories: Ints) -> list[Grouping]:
    """For each number, the column of categories that tells most about it, if any tells enough."""
    categories = categories[~np.isnan(train[:, categories]).all(axis=0)]
    found = [grouping for category in categories for grouping in _groupings_by(train, numbers, category)]
    best = {grouping.number: grouping for grouping in sorted(found, key=lambda grouping: -grouping.spread_left)}
    return [best[number] for number in sorted(best)]


def _groupings_by(train: Floats, numbers: Ints, category: int) -> list[Grouping]:
    codes, values = train[:, category], pd.DataFrame(train[:, numbers], columns=numbers)
    values = values.where(values.groupby(codes).transform("count") >= FEWEST_IN_A_GROUP)
    groups = values.groupby(codes)
    deviations = (values - groups.transform("median")).abs()
    overall = (values - values.median()).abs().mean()
    left = deviations.mean() / overall
    every_code = np.arange(np.nanmax(codes, initial=0) + 1)
    centres = groups.median().reindex(every_code)
    # The floor is for a category whose rows all tie.
    spreads = (1.25 * deviations.groupby(codes).mean()).clip(lower=0.02 * overall, axis=1).reindex(every_code)
    return [
        Grouping(int(number), int(category), centres[number].to_numpy(), spreads[number].to_numpy(), left[number])
        for number in left.index[left < MOST_SPREAD_LEFT]
    ]
