"""One plain sentence for a row, in the user's column names and units."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from adlab.core.arrays import Floats, Ints
from adlab.core.wording import listing, percent, quantity
from adlab.datasets import Dataset
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.fit import Fit
from adlab.explanation.contributions import contributions, is_exact
from adlab.explanation.following import Following
from adlab.explanation.normal_rows import NormalRows
from adlab.preprocessing.context import Derived

MOST_REASONS = 1000
RARE = 0.1
SECOND_CAUSE = 0.5  # of the first cause's contribution


@dataclass(frozen=True)
class Reason:
    sentence: str
    kind: str
    columns: Ints  # the weightiest first
    parts: Floats  # by original column


class OtherRows(NamedTuple):
    """A table that the detector was not fitted on."""

    coded: Floats
    derived: Derived
    data: Dataset


class Explainer:
    def __init__(self, fit: Fit, words: Words = TECHNICAL) -> None:
        self.fit, self.usual, self.exact, self.words = fit, NormalRows(fit), is_exact(fit), words
        are_known = fit.data.labelled == len(fit.data)
        self.usual_rows = f"{words.normal} {words.rows}" if are_known else words.either("training rows", words.rows)
        self.names, self.following = fit.preparation.columns, Following(fit)
        self.sources = list(self.names)  # for each coded column, the table's own column that it comes from
        self.limit = min(MOST_REASONS, max(20, 30 * MOST_REASONS // len(self.names)))

    def reasons(self, coded: Floats) -> list[Reason]:
        return list(map(self._reason, coded, contributions(self.fit, self.usual, coded)))

    def of_rows(self, rows: Ints, new: OtherRows | None = None) -> list[Reason]:
        """The reason for each of these rows, in the fitted data or among the `new` rows."""
        return self.reasons((new.coded if new else self.fit.prepared.coded)[rows])

    def of_flagged(self, scores: Floats, rows: Ints, new: OtherRows | None = None) -> dict[int, Reason]:
        """The reasons for the most anomalous of these rows, in that order, up to the limit."""
        top = rows[np.argsort(-scores[rows], kind="stable")[: self.limit]]
        return dict(zip(top.tolist(), self.of_rows(top, new), strict=True))

    def sources_of(self, columns: Ints) -> list[str]:
        """The table's own columns behind these coded ones, in the same order and each once."""
        return list(dict.fromkeys(self.sources[column] for column in columns))

    def value_text(self, column: int, value: float, exact: bool = False) -> str:
        if np.isnan(value):
            return "missing"
        decoded = self.fit.preparation.decode(column, value)
        if isinstance(decoded, str):
            return f"“{decoded}”"
        return quantity(value, 12) if exact else distinct(value, self.usual.low[column], self.usual.high[column])[0]

    def range_warning(self, row: Floats) -> str:
        outside = [
            f"{self.names[column]} ({self._training_range(column)})"
            for column in self.usual.outside_training_range(row)
            if self.names[column] == self.sources[column]
        ]
        return f"Outside {self.words.training_range}: {listing(outside, 4)}." if outside else ""

    def _training_range(self, column: int) -> str:
        if self.fit.preparation.is_category[column]:
            return "an unseen category"
        return f"{quantity(self.usual.least[column], 4)} to {quantity(self.usual.most[column], 4)}"

    def _oddity(self, column: int, row: Floats) -> tuple[str, str] | None:
        """A clause and a kind, if the value is unusual for its category or on its own."""
        return self._odd_for_category(column, row) or self._odd_alone(column, row[column])

    def _is_harmful(self, column: int, value: float, low: float, high: float) -> bool:
        """Whether it lies outside the usual range, on a side that the user has not called harmless."""
        side = self.fit.data.knowledge.sides.get(self.names[column])
        return (value < low and side != "high") or (value > high and side != "low")

    def _odd_for_category(self, column: int, row: Floats) -> tuple[str, str] | None:
        category = self.fit.preparation.compared_within.get(column)
        if category is None:
            return None
        low, high = self.usual.range_within(column, category, row[category])
        if not self._is_harmful(column, row[column], low, high):
            return None
        name, (shown, where) = self.names[column], _against_range(row[column], low, high)
        group = f"{self.names[category]} {self.value_text(category, row[category])}"
        kind = f"{'High' if row[column] > high else 'Low'} {name} for its {self.names[category]}"
        return f"{name} is {shown}; for {group}, nine in ten {self.words.rows} {where}", kind

    def _odd_alone(self, column: int, value: float) -> tuple[str, str] | None:
        name, usual = self.names[column], self.usual
        if np.isnan(value):
            return None
        if self.fit.preparation.is_category[column]:
            if value < 0:
                return f"{name} is a category that no {self.words.training_row} has", f"Unseen {name}"
            share, stated = usual.share_with(column, value), f"{name} is {self.value_text(column, value)}"
            how_many = f"only {percent(share)}" if share >= 0.01 else "under 1%"
            return (f"{stated}, as in {how_many} of {self.usual_rows}", stated) if share < RARE else None
        if not self._is_harmful(column, value, usual.low[column], usual.high[column]):
            return None
        shown, where = _against_range(value, usual.low[column], usual.high[column])
        side = "High" if value > usual.high[column] else "Low"
        return f"{name} is {shown}; nine in ten {self.usual_rows} {where}", f"{side} {name}"

    def _by_weight(self, row: Floats, parts: Floats) -> Ints:
        filled = self.fit.preparation.fill(row)
        # Many detectors score a far value no higher than a merely rare one. So among the quantities that weigh about
        # as much as the first, one that is far out is named first. A yes/no field is never far out, only rare.
        distance = self.usual.differences(filled, np.clip(filled, self.usual.low, self.usual.high))
        contending = (parts == parts.max()) | (
            (parts >= SECOND_CAUSE * parts.max()) & (distance > 1) & (not self.exact)
        )
        columns = np.lexsort((-parts, -distance * (contending & self.usual.is_quantity)))
        # A common category explains nothing alone, so the next column that raised the score leads.
        for place, column in enumerate(columns):
            if parts[column] > 0 and (not self.fit.preparation.is_category[column] or self._oddity(column, row)):
                return np.append(column, np.delete(columns, place))
        return columns

    def _reason(self, row: Floats, parts: Floats) -> Reason:
        columns = self._by_weight(row, parts)
        first, *others = columns[:2]
        stated = [f"{self.names[column]} is {self.value_text(column, row[column])}" for column in columns[:2]]
        if oddity := self._oddity(first, row):
            also = [self._oddity(j, row) for j in others if parts[j] >= SECOND_CAUSE * parts[first] > 0]
            sentence, kind = ". ".join(clause for clause, _ in filter(None, [oddity, *also])), oddity[1]
        elif others and not self.exact and parts[others[0]] > 0:
            ordinary = "these values do not go" if self._oddity(others[0], row) else "each is ordinary, but not"
            sentence = f"{' and '.join(stated)}: {ordinary} together"
            kind = f"{' and '.join(self.names[column] for column in sorted(columns[:2]))} together"
        elif self.fit.preparation.is_category[first] or parts[first] < parts.max():
            cause = self.words.either(
                "the score comes from all of them together", "what counts is all of them together"
            )
            sentence, kind = f"No single value is unusual; {cause}", "No single cause"
        else:
            sentence, kind = f"{stated[0]}, which matters most although it is not rare", f"Unusual {self.names[first]}"
        return Reason(f"{sentence}.", kind, columns, parts)


def distinct(*numbers: float) -> list[str]:
    """Writes the numbers with enough digits to tell them apart."""
    for digits in range(3, 12):
        texts = [quantity(number, digits) for number in numbers]
        if len(set(texts)) >= len(set(numbers)):
            break
    return texts


def _against_range(value: float, low: float, high: float) -> tuple[str, str]:
    shown, least, most = distinct(value, low, high)
    return shown, f"have {least}" if least == most else f"lie between {least} and {most}"
