"""An expert's queue of rows, and what the marks say about precision and recall.

Rows come from the top of the scores, and from one seeded shuffle. The unbroken run of marks at the top is a census.
Among the other flagged rows, and among the passed ones, the unbroken run at the head of the shuffle is a simple random
sample wherever the threshold stands. A mark outside those runs was picked by hand, and counts in no estimate.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import beta

from adlab.core.arrays import Ints
from adlab.experiment.result import Result

ROWS_FOR_RECALL = 10
_TURNS = ("top", "flagged", "flagged", "passed")


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float
    high: float


class Review:
    def __init__(self, result: Result) -> None:
        self.marks = {row: mark for row, mark in result.experiment.marks.items() if row < len(result.data)}
        self._flags, self._marked = result.flagged, np.zeros(len(result.data), bool)
        self._marked[list(self.marks)] = True
        by_score = result.by_score(np.arange(len(result.data)))
        self._census = self._marked_run(by_score)
        shuffled = np.random.default_rng([result.experiment.seed, 1]).permutation(len(by_score))
        rest = shuffled[~np.isin(shuffled, self._census)]
        self._lines = {"top": by_score, "flagged": rest[self._flags[rest]], "passed": rest[~self._flags[rest]]}

    @property
    def next_row(self) -> int | None:
        for turn in np.roll(_TURNS, -len(self.marks)):
            waiting = self._lines[turn][~self._marked[self._lines[turn]]]
            if len(waiting):
                return int(waiting[0])
        return None

    @property
    def precision(self) -> Estimate | None:
        alerts, real = int(self._flags.sum()), self._anomalies("flagged", 0.05)
        if real.value is None or not alerts:
            return None
        return Estimate(real.value / alerts, real.low / alerts, real.high / alerts)

    @property
    def recall(self) -> Estimate | None:
        """Each of the two counts gets half of the 5% risk."""
        caught, missed = self._anomalies("flagged", 0.025), self._anomalies("passed", 0.025)
        passed = self._lines["passed"]
        if (
            not caught.value
            or missed.value is None
            or len(self._marked_run(passed)) < min(ROWS_FOR_RECALL, len(passed))
        ):
            return None
        pairs = ((caught.value, missed.value), (caught.low, missed.high), (caught.high, missed.low))
        return Estimate(*(found / (found + lost) for found, lost in pairs))

    def _marked_run(self, rows: Ints) -> Ints:
        return rows[: np.argmin(np.append(self._marked[rows], False))]

    def _tally(self, rows: Ints) -> tuple[int, int, float]:
        """Anomalies at least and at most, as unsure rows may be either, and a guess between the two."""
        marks = [self.marks[row] for row in rows.tolist()]
        sure, unsure = marks.count("anomaly"), marks.count("unsure")
        return sure, sure + unsure, sure + unsure / 2

    def _anomalies(self, side: str, risk: float) -> Estimate:
        """How many there are on one side of the threshold: the census, plus Clopper-Pearson bounds for the rest."""
        sample = self._marked_run(self._lines[side])
        size, drawn = len(self._lines[side]), len(sample)
        known_low, known_high, known = self._tally(self._census[self._flags[self._census] == (side == "flagged")])
        least, most, guess = self._tally(sample)
        low = beta.ppf(risk / 2, least, drawn - least + 1) if least else 0
        high = beta.ppf(1 - risk / 2, most + 1, drawn - most) if most < drawn else 1
        value = known + guess * size / max(drawn, 1) if drawn or not size else None
        return Estimate(value, known_low + max(low * size, least), known_high + min(high * size, size - drawn + most))
