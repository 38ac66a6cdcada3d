"""One plain sentence for a row, in the user's column names and units."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Floats, Ints
from adlab.core.wording import listing, percent, quantity
from adlab.experiment.fit import Fit
from adlab.explanation.contributions import contributions, is_exact
from adlab.explanation.usual import Usual

MOST_REASONS = 1000
RARE = 0.1
SECOND_CAUSE = 0.5  # of the first cause's contribution


@dataclass(frozen=True)
class Reason:
    sentence: str
    kind: str
    columns: Ints  # the weightiest first
    parts: Floats  # by original column


class Explainer:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.usual, self.exact = fit, Usual(fit), is_exact(fit)
        self.names = fit.preparation.columns
        self.limit = min(MOST_REASONS, max(20, 30 * MOST_REASONS // len(self.names)))

    def reasons(self, coded: Floats) -> list[Reason]:
        return list(map(self._reason, coded, contributions(self.fit, self.usual, coded)))

    def of_flagged(self, coded: Floats, scores: Floats, rows: Ints) -> dict[int, Reason]:
        """For the most anomalous of these rows, in that order, up to the limit."""
        top = rows[np.argsort(-scores[rows], kind="stable")[: self.limit]]
        return dict(zip(top.tolist(), self.reasons(coded[top]), strict=True))

    def value_text(self, column: int, value: float, exact: bool = False) -> str:
        if np.isnan(value):
            return "missing"
        decoded = self.fit.preparation.decode(column, value)
        if isinstance(decoded, str):
            return f"“{decoded}”"
        return f"{value:.12g}" if exact else self._numbers(column, value)[0]

    def range_warning(self, row: Floats) -> str:
        outside = [
            f"{self.names[column]} ({self._training_range(column)})"
            for column in self.usual.outside_training_range(row)
        ]
        return f"Outside the training range: {listing(outside, 4)}." if outside else ""

    def _training_range(self, column: int) -> str:
        if self.fit.preparation.is_category[column]:
            return "an unseen category"
        return f"{quantity(self.usual.least[column], 4)} to {quantity(self.usual.most[column], 4)}"

    def _numbers(self, column: int, value: float) -> list[str]:
        """The value and the usual range, with enough digits to tell them apart."""
        numbers = [value, self.usual.low[column], self.usual.high[column]]
        for digits in range(3, 12):
            texts = [quantity(number, digits) for number in numbers]
            if len(set(texts)) >= len(set(numbers)):
                break
        return texts

    def _oddity(self, column: int, value: float) -> tuple[str, str] | None:
        """A clause and a kind, if the value is unusual on its own."""
        name, usual = self.names[column], self.usual
        if np.isnan(value):
            return None
        if self.fit.preparation.is_category[column]:
            if value < 0:
                return f"{name} is a category that no training row has", f"Unseen {name}"
            share, stated = usual.share_with(column, value), f"{name} is {self.value_text(column, value)}"
            how_many = percent(share) if share >= 0.01 else "under 1%"
            return (f"{stated}, as in {how_many} of {usual.noun}", stated) if share < RARE else None
        if not (value < usual.low[column] or value > usual.high[column]):
            return None
        shown, low, high = self._numbers(column, value)
        where = f"have {low}" if low == high else f"lie between {low} and {high}"
        side = "High" if value > usual.high[column] else "Low"
        return f"{name} is {shown}; nine in ten {usual.noun} {where}", f"{side} {name}"

    def _reason(self, row: Floats, parts: Floats) -> Reason:
        filled = self.fit.preparation.fill(row)
        # Many detectors score a far value no higher than a merely rare one. So among the columns that weigh about as
        # much as the first, one that is far out is named first.
        distance = self.usual.differences(filled, np.clip(filled, self.usual.low, self.usual.high))
        contending = (parts == parts.max()) | (
            (parts >= SECOND_CAUSE * parts.max()) & (distance > 1) & (not self.exact)
        )
        columns = np.lexsort((-parts, -distance * contending))
        first, *others = columns[:2]
        stated = [f"{self.names[column]} is {self.value_text(column, row[column])}" for column in columns[:2]]
        if oddity := self._oddity(first, row[first]):
            also = [self._oddity(j, row[j]) for j in others if parts[j] >= SECOND_CAUSE * parts[first] > 0]
            sentence, kind = ". ".join(clause for clause, _ in filter(None, [oddity, *also])), oddity[1]
        elif others and not self.exact and parts[others[0]] > 0:
            ordinary = (
                "these values do not go" if self._oddity(others[0], row[others[0]]) else "each is ordinary, but not"
            )
            sentence = f"{' and '.join(stated)}: {ordinary} together"
            kind = f"{' and '.join(self.names[column] for column in sorted(columns[:2]))} together"
        else:
            sentence, kind = f"{stated[0]}, which weighs most although it is not rare", f"Unusual {self.names[first]}"
        return Reason(f"{sentence}.", kind, columns, parts)
