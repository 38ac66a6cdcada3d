"""Reasons after the steps that set a number in its group or its time.

The detector sees columns that those steps made. They only decide what is told: every number comes from the file.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from adlab.core.arrays import Floats, Ints
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.fit import Fit
from adlab.explanation.quoting import (
    NO_SINGLE_CAUSE,
    Told,
    about,
    exact,
    group_in_words,
    high_or_low,
    lay_between,
    moved,
)
from adlab.explanation.reasons import Explainer, OtherRows, Reason
from adlab.preprocessing.base import ContextColumn, Trailing
from adlab.preprocessing.groups import FEWEST_FOR_A_HABIT
from adlab.series.rows import PlacedRows


class ContextExplainer(Explainer):
    def __init__(self, fit: Fit, words: Words = TECHNICAL) -> None:
        super().__init__(fit, words)
        made = fit.prepared.context.derived.made
        self.sources = [made[name].name if name in made else name for name in self.names]

    def of_rows(self, rows: Ints, new: OtherRows | None = None) -> list[Reason]:
        coded, derived, _ = new or (self.fit.prepared.coded, self.fit.prepared.context.derived, self.fit.data)
        wordings: dict[str, _Wording] = {}

        def retold(row: int, reason: Reason) -> Told:
            numbers = [self.names[column] for column in reason.columns[:2] if self.names[column] in derived.made]
            if not numbers:
                return Told(reason.sentence.removesuffix("."), reason.kind)
            first = reason.columns[0]
            if self.names[first] not in derived.made and (oddity := self._odd_alone(first, coded[row, first])):
                return Told(*oddity)
            signal = derived.made[numbers[0]]
            if signal.title not in wordings:
                median = self.fit.data.features[signal.name].iloc[self.fit.split.train].median()
                wordings[signal.title] = _Wording(signal, derived.rows, median, self.words)
            return wordings[signal.title].of(row)

        reasons = self.reasons(coded[rows])
        told = map(retold, rows, reasons)
        return [
            replace(reason, sentence=f"{text}.", kind=kind) for reason, (text, kind) in zip(reasons, told, strict=True)
        ]


class _Wording:
    """Words the reason for one of the detector's columns.

    `median` is that of the file's own column, over the training rows.
    """

    def __init__(self, signal: ContextColumn, rows: PlacedRows, median: float, words: Words) -> None:
        self._words = words
        self._signal, self._rows, self._median, self._name = signal, rows, median, signal.name
        self._values: Floats = rows.features[signal.name].to_numpy(float)

    def of(self, row: int) -> Told:
        window = self._signal.window
        if window and len(rows := self._rows_up_to(row, window)) == window.width:
            ways = {"change": self._change, "level": self._level, "spread": self._spread, "stuck": self._stuck}
            known = ~np.isnan(self._values[rows])
            # With fewer values the step has put its median in the window's place, and the window says nothing.
            if known.all() or (window.kind in ("level", "spread") and known.sum() >= window.width // 2):
                return ways[window.kind](rows, window)
        return self._value(row)

    def _value(self, row: int) -> Told:
        value = self._values[row]
        if np.isnan(value):
            return Told(f"{self._name} was missing", NO_SINGLE_CAUSE)
        return self._against_the_usual(f"{self._name} was {exact(value)}{self._when(row)}", value, np.array([row]))

    def _level(self, rows: Ints, window: Trailing) -> Told:
        known = rows[~np.isnan(self._values[rows])]
        mean = self._values[known].mean()
        stated = (
            f"Over the last {self._words.count(window.width)}, {self._name} averaged {about(mean, self._usual(known))}"
        )
        return self._against_the_usual(stated, mean, known)

    def _change(self, rows: Ints, _: Trailing) -> Told:
        before, value = self._values[rows]
        stated = f"{self._subject(rows[1])} {moved(before, value)}{self._when(rows[1])}"
        usual_before, usual = self._usual(rows[:1]), self._usual(rows[1:])
        if self._signal.when and self._has_a_habit(rows[1]) and usual != usual_before:
            # A small rise is odd where a large one is usual, so the usual move belongs to the reason.
            course = f"{about(usual_before, usual)} to {about(usual, usual_before)}"
            return Told(f"{stated}; it usually goes from {course} then", f"{self._name} leaves its usual course")
        if value == before:
            return self._value(rows[1])
        return Told(
            f"{stated} in one {self._words.row}", f"{self._name} {'rises' if value > before else 'falls'} suddenly"
        )

    def _spread(self, rows: Ints, window: Trailing) -> Told:
        values = self._values[rows]
        if np.ptp(values) == 0:
            return self._stuck(rows, window)
        is_restless = self._signal.values.iloc[rows[-1]] > window.usual
        how = f"varied {'more' if is_restless else 'less'} than usual"
        if self._signal.when:
            how = f"followed its usual course {'less' if is_restless else 'more'} closely than at other times"
        sentence = (
            f"Over the last {self._words.count(window.width)}, "
            f"{self._subject(rows[-1])} {lay_between(values)}, and {how}"
        )
        return Told(sentence, f"{self._name} is {'restless' if is_restless else 'too steady'}")

    def _stuck(self, rows: Ints, window: Trailing) -> Told:
        values, subject = self._values[rows], self._subject(rows[-1])
        if np.ptp(values) == 0:
            stuck = f"{subject} was stuck at {exact(values[0])} for the last {self._words.count(window.width)}"
            return Told(stuck, f"{self._name} is stuck")
        if not window.usual:
            return self._value(rows[-1])
        stated = f"Over the last {self._words.count(window.width)}, {subject} {lay_between(values)}"
        return Told(f"{stated}, although it usually keeps one value", f"{self._name} is restless")

    def _against_the_usual(self, stated: str, value: float, rows: Ints) -> Told:
        if np.isnan(usual := self._usual(rows)):
            return Told(f"{stated}, and no {self._words.training_row} has a value for it", f"Unusual {self._name}")
        row, kind = rows[-1], high_or_low(self._name, value, usual)
        is_usual = f"{about(usual, value)} is usual{' then' if self._signal.when else ''}"
        if not (self._signal.group_size and self._rows.group is not None):
            return Told(f"{stated}; {is_usual}", kind)
        if self._has_a_habit(row):
            return Told(f"{stated}; {is_usual} for {self._group(row)}", f"{kind} for its {self._rows.group.name}")
        why = f"has too few {self._words.rows}" if self._signal.group_size(row) else "is new"
        no_habit = f"{self._group(row)} {why}, so it has no usual {self._name}"
        return Told(
            f"{stated}. {no_habit}; in the whole table, {about(self._median, value)} is usual",
            high_or_low(self._name, value, self._median),
        )

    def _usual(self, rows: Ints) -> float:
        """The usual value in the file's unit, as the mean over these rows."""
        in_table = self._signal.in_table
        return float(np.mean([in_table(row, 0) for row in rows])) if in_table else self._median

    def _has_a_habit(self, row: int) -> bool:
        return not self._signal.group_size or self._signal.group_size(row) >= FEWEST_FOR_A_HABIT

    def _when(self, row: int) -> str:
        return f" {self._signal.when(row)}" if self._signal.when else ""

    def _group(self, row: int) -> str:
        return group_in_words(self._rows.group, row)

    def _subject(self, row: int) -> str:
        return self._name if self._rows.group is None else f"{self._name} of {self._group(row)}"

    def _rows_up_to(self, row: int, window: Trailing) -> Ints:
        """The rows of the window that ends at this row, in order of time. They are fewer at a stretch's start."""
        places, starts = self._in_time
        place = places[row]
        first = starts[np.searchsorted(starts, place, "right") - 1]
        return self._rows.timeline.order[max(first, place - window.width + 1) : place + 1]

    @cached_property
    def _in_time(self) -> tuple[Ints, Ints]:
        """Each row's place in the order of time, and the places at which a stretch begins."""
        assert self._signal.window
        timeline = self._rows.timeline
        places = np.empty_like(timeline.order)
        places[timeline.order] = np.arange(len(places))
        return places, np.flatnonzero(timeline.starts(self._signal.window.step))
