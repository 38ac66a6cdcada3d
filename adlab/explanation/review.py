"""An expert's queue of rows, and what the marks say about precision and recall.

Rows come from the learner, and from one seeded shuffle. The unbroken run of marks at the top of the scores is a census.
Among the other flagged rows, and among the passed ones, the head of the shuffle is a simple random sample wherever the
threshold stands. It reaches as far as the last row that was marked in its turn. A row that the learner or the reviewer
picked out counts in the sample only if the shuffle has reached it, and otherwise only narrows the bounds.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from adlab.core.arrays import Ints
from adlab.core.wording import count, percent
from adlab.experiment.cache import remember
from adlab.experiment.marks import hand_picked
from adlab.experiment.result import Result
from adlab.experiment.value import Mark
from adlab.explanation.learner import learnt_order

ROWS_FOR_RECALL = 10
MARKS_BETWEEN_RANKINGS = 5
TOO_WIDE = 0.6  # for an interval whose middle is worth naming
_FINDING = ("learnt",) * 9 + ("flagged",)
_MEASURING = ("top", "flagged", "flagged", "passed")


@dataclass(frozen=True)
class Estimate:
    """Bounds that hold with at least 95% confidence. `value` is None until enough rows were drawn at random."""

    value: float | None
    low: float
    high: float

    @property
    def text(self) -> str:
        low, high = percent(self.low), percent(self.high)
        if low == high:
            return low
        if self.value is None or self.high - self.low > TOO_WIDE:
            return f"between {low} and {high}"
        return f"about {percent(self.value)} ({low} to {high})"


class Review:
    def __init__(self, result: Result, measuring: bool = False) -> None:
        """When `measuring`, most rows are drawn at random. Otherwise most are the likeliest anomalies."""
        self._result, self._turns = result, _MEASURING if measuring else _FINDING
        kept = result.data.kept
        self.marks = {row: mark for row, mark in result.experiment.marks.items() if row < len(kept) and kept[row]}
        self._flags, self._marked = result.flagged, np.zeros(len(result.data), bool)
        self._marked[list(self.marks)] = True
        by_score = result.by_score(np.flatnonzero(kept))
        self._census = self._marked_run(by_score)
        shuffled = np.random.default_rng([result.experiment.seed, 1]).permutation(len(kept))
        rest = shuffled[kept[shuffled] & ~np.isin(shuffled, self._census)]
        self._lines = {"top": by_score, "flagged": rest[self._flags[rest]], "passed": rest[~self._flags[rest]]}

    @property
    def learnt_from(self) -> dict[int, Mark]:
        """The marks behind the present order. There are none until one of them is an anomaly."""
        used = dict(list(self.marks.items())[: len(self.marks) - len(self.marks) % MARKS_BETWEEN_RANKINGS])
        return used if "anomaly" in used.values() and "learnt" in self._turns else {}

    @property
    def next_row(self) -> int | None:
        for turn in (*np.roll(self._turns, -len(self.marks)), "top"):
            line = self._learnt_line() if turn == "learnt" else self._lines[turn]
            if len(waiting := line[~self._marked[line] & self._result.data.kept[line]]):
                return int(waiting[0])
        return None

    @property
    def precision(self) -> Estimate | None:
        """Estimates the precision from the marks. None without a mark, or without an alert."""
        alerts, real = int(self._flags.sum()), self._anomalies("flagged", 0.05)
        if not (self.marks and alerts):
            return None
        return Estimate(None if real.value is None else real.value / alerts, real.low / alerts, real.high / alerts)

    @property
    def recall(self) -> Estimate | None:
        """Estimates the recall from the marks.

        Each of the two counts gets half of the 5% risk. None without a mark, or where no row can be an anomaly.
        """
        caught, missed = self._anomalies("flagged", 0.025), self._anomalies("passed", 0.025)
        if not self.marks or not caught.high + missed.high:
            return None
        low = caught.low / (caught.low + missed.high) if missed.high else 1.0
        high = caught.high / (caught.high + missed.low) if caught.high else 0.0
        if not caught.value or missed.value is None or self.needs_passed_rows:
            return Estimate(None, low, high)
        return Estimate(caught.value / (caught.value + missed.value), low, high)

    @property
    def needs_passed_rows(self) -> bool:
        return len(self._sample("passed")) < min(ROWS_FOR_RECALL, len(self._lines["passed"]))

    @property
    def caveat(self) -> str:
        if not len(hand_picked(self._result.fit)):
            return ""
        return "The threshold was tuned on your marks, so this estimate may be optimistic."

    def _learnt_line(self) -> Ints:
        if not self.learnt_from:
            return self._lines["top"]
        return remember(learnt_order, self._result.fit, self.learnt_from, self._result.experiment.seed)

    def _sample(self, side: str) -> Ints:
        run, times = self._marked_run(self._lines[side]), {row: time for time, row in enumerate(self.marks)}
        if len(run) in (0, len(self._lines[side])):
            return run
        return run[: np.argmax([times[row] for row in run.tolist()]) + 1]

    def _marked_run(self, rows: Ints) -> Ints:
        return rows[: np.argmin(np.append(self._marked[rows], False))]

    def _tally(self, rows: Ints) -> tuple[int, int, float]:
        """Anomalies at least and at most, as unsure rows may be either, and a guess between the two."""
        marks = [self.marks[row] for row in rows.tolist()]
        sure, unsure = marks.count("anomaly"), marks.count("unsure")
        return sure, sure + unsure, sure + unsure / 2

    def _anomalies(self, side: str, risk: float) -> Estimate:
        """How many there are on one side of the threshold: the census, plus Clopper-Pearson bounds for the rest."""
        line, sample = self._lines[side], self._sample(side)
        size, drawn = len(self._lines[side]), len(sample)
        known_low, known_high, known = self._tally(self._census[self._flags[self._census] == (side == "flagged")])
        least, most, guess = self._tally(sample)
        low = scipy.stats.beta.ppf(risk / 2, least, drawn - least + 1) if least else 0
        high = scipy.stats.beta.ppf(1 - risk / 2, most + 1, drawn - most) if most < drawn else 1
        seen = line[self._marked[line]]
        floor, ceiling, _ = self._tally(seen)
        limits = floor, ceiling + size - len(seen)  # what the marks prove, however their rows were chosen
        low, middle, high = np.clip(np.array([low, guess / max(drawn, 1), high]) * size, *limits).tolist()
        return Estimate(known + middle if drawn or not size else None, known_low + low, known_high + high)


def review_in_words(result: Result) -> str:
    """What the marks say about the alerts, for a result that has no test figures. Empty without marks."""
    review = Review(result)
    precision, recall = review.precision, review.recall
    findings = [f"{precision.text} of the alerts are real"] if precision else []
    if recall and not review.needs_passed_rows:
        findings.append(f"{recall.text} of the anomalies are caught")
    if not findings:
        return ""
    opening = f"By a review of {count(len(review.marks), 'row')}, with 95% confidence"
    return f"{opening}, {', and '.join(findings)}. {review.caveat}".strip()
