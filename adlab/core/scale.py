"""Between scores (higher is more anomalous) and the threshold that a user reads and types."""

import math
import re
from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Flags, Floats
from adlab.core.errors import AdlabError

_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d{1,300}))?", re.IGNORECASE)
_LN10 = math.log(10)
_FLOAT_RANGE = 700  # exp() of more than this leaves a float's range
BEYOND_ANY_SCORE = 1e300


def flagged(scores: Floats, threshold: float) -> Flags:
    """Whether each score is above the threshold. Rows that tie with the threshold pass."""
    return scores > threshold


@dataclass(frozen=True)
class Scale:
    """Converts between scores and the numbers that the user sees.

    With `density`, a score is -ln p(x) and the threshold is shown as ε.
    Where a score means the same on any data, a row is clearly odd above `limit`.
    """

    density: bool = False
    limit: float | None = None
    is_negated: bool = False  # then the user's own numbers are shown, of which the low ones are anomalous

    @property
    def condition(self) -> str:
        return "p(x) < ε =" if self.density else "score <" if self.is_negated else "score >"

    def value(self, score: float) -> float:
        return math.exp(min(-score, _FLOAT_RANGE)) if self.density else 0.0 - score if self.is_negated else score

    def text(self, score: float, digits: int = 4) -> str:
        if self.density and score >= BEYOND_ANY_SCORE:
            return "0"
        if self.density and abs(score) > _FLOAT_RANGE:
            exponent, fraction = divmod(-score / _LN10, 1)
            return f"{10**fraction:.{digits}g}e{exponent:.0f}"
        return re.sub(r"e\+?(-?)0*", r"e\1", f"{float(f'{self.value(score):.{digits}g}'):.15g}")

    def parse(self, text: str) -> float:
        """The score that a typed threshold stands for. ε may lie beyond a float's range, as 1e-400 does."""
        match = _NUMBER.fullmatch(text.strip())
        if not match or not math.isfinite(float(match[1] if self.density else match[0])):
            raise AdlabError(f"The threshold must be a number such as 0.5 or 1e-18, not “{text}”.")
        if not self.density:
            return -float(match[0]) if self.is_negated else float(match[0])
        mantissa = float(match[1])
        if mantissa < 0:
            raise AdlabError("ε is compared with a density, so it cannot be negative.")
        return -(math.log(mantissa) + float(match[2] or 0) * _LN10) if mantissa else BEYOND_ANY_SCORE

    def between(self, low: float, high: float) -> tuple[float, str]:
        """A short threshold near the middle of two scores, as a score and as text that gives the same score."""
        middle, leeway = low / 2 + high / 2, (high - low) / 4
        for digits in range(3, 16):
            text = self.text(middle, digits)
            score = self.parse(text)
            if abs(score - middle) <= leeway and score < high:
                return score, text
        return (middle if middle < high else low), text

    def values(self, scores: Floats) -> Floats:
        return np.exp(np.minimum(-scores, _FLOAT_RANGE)) if self.density else -scores if self.is_negated else scores


SCORE = Scale()
DENSITY = Scale(density=True)
ODDITY = Scale(limit=1.0)
