"""The detector Quantiles."""

from typing import cast

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.wording import count, listing, percent, quantity
from adlab.detectors.marginal import Quantiles
from adlab.experiment.fit import Fit


class Tails:
    def __init__(self, fit: Fit, row: Floats) -> None:
        detector = cast(Quantiles, fit.trained.detector)
        self.names, self.row, self.tail = fit.preparation.names, row, detector.tail
        self.low, self.high = detector.low_, detector.high_
        self.outside = (row < self.low) | (row > self.high)
        self.order = np.argsort(~self.outside, kind="stable")

    @property
    def score(self) -> float:
        return float(self.outside.sum() / len(self.row))

    @property
    def answer(self) -> str:
        tails = f"The lowest and the highest {percent(self.tail, 1)} of each feature's training values are its tails."
        inside = listing(np.array(self.names)[self.outside])
        return f"{tails} This row is in a tail of {inside}." if inside else f"{tails} This row is in no tail."

    @property
    def formula(self) -> list[str]:
        parts = f"{count(int(self.outside.sum()), 'value')} in a tail / {count(len(self.row), 'feature')}"
        return [f"score = {parts} = {quantity(self.score)}"]
