"""Where a score lies along the slider, from 0 to 1."""

from contextlib import suppress

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.scale import Scale
from adlab.core.wording import power_of_ten, tick_texts

MARGIN = 0.03
READABLE_POWERS = 60  # powers of ten below a typical density. Rows beyond that gather at the end of the axis


class Axis:
    """Converts between scores and positions on the slider.

    The axis is linear in ε if the densities are of similar size. Otherwise it is linear in the score near the median,
    and compresses the scores that are far from it. The flagged side is always on the right, so ε falls along the axis.
    """

    def __init__(self, scores: Floats, scale: Scale) -> None:
        self.scale = scale
        low, lower, self._centre, upper, high = np.quantile(scores, [0, 0.1, 0.5, 0.75, 1])
        self.linear = scale.density and high - low < 5 and abs(low) < 600
        self._spread = 2 * (upper - lower) or (high - low) or abs(low) or 1.0
        if scale.density:
            high = min(high, max(self._centre + READABLE_POWERS * np.log(10), np.quantile(scores, 0.97)))
        self._spread = max(self._spread, (high - low) * 1e-12)
        self._spans_many_powers = scale.density and high - low > 30
        start, end = np.sort(self._stretch(np.array([low, high])))
        margin = MARGIN * (end - start) or 0.5 * (abs(start) or 1)
        self._start, self._width = start - margin, end - start + 2 * margin

    def _stretch(self, scores: Floats) -> Floats:
        if self.linear:
            return -self.scale.values(scores)
        return np.arcsinh((scores - self._centre) / self._spread)

    def position(self, scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip((self._stretch(scores) - self._start) / self._width, 0, 1)

    def score_at(self, positions: Floats) -> Floats:
        stretched = self._start + positions * self._width
        if self.linear:
            return -np.log(np.maximum(-stretched, 1e-3 * self._width))
        return self._centre + self._spread * np.sinh(stretched)

    def even_texts(self, count: int, inset: float = 0.0, tolerance: float = 0.3) -> list[str]:
        """Returns thresholds as short texts. Each is within `tolerance` steps of an evenly spaced position."""
        positions = np.linspace(inset, 1 - inset, count)
        leeway = tolerance / count
        ends = np.sort([self.score_at(positions - leeway), self.score_at(positions + leeway)], axis=0)
        texts = map(self._shortest, self.score_at(positions), *ends)
        return list(dict.fromkeys(filter(None, texts)))

    def ticks(self) -> list[str]:
        if not self.linear:
            texts = self.even_texts(6, inset=0.07)
            if self._spans_many_powers:
                texts = list(dict.fromkeys(f"1e{power_of_ten(text)}" for text in texts))
            return tick_texts(texts)
        power = 10 ** np.floor(np.log10(self._width / 4))
        step = power * max(factor for factor in (1, 2, 5) if factor * power <= self._width / 3.99)
        lowest, highest = -(self._start + self._width), -self._start
        values = step * np.arange(max(np.ceil(lowest / step), 1), highest / step)[::-1]
        return tick_texts(self.scale.text(-np.log(value), 12) for value in values)

    def _shortest(self, score: float, low: float, high: float) -> str:
        for digits in range(1, 16):
            with suppress(AdlabError):
                if low <= self.scale.parse(text := self.scale.text(score, digits)) <= high:
                    return text
        return ""
