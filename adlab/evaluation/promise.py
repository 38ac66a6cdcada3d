"""A promise on false alarms: the order-statistic rule of Neyman-Pearson classification."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from adlab.core.wording import quantity
from adlab.datasets.nouns import Nouns


@dataclass(frozen=True)
class Promise:
    """At most `rate` of new normal rows are flagged, with this confidence, judging by `normal_rows` unseen ones.

    `broken_by` says why those rows are no fair sample of new ones, if they are not.
    """

    rate: float
    confidence: float
    normal_rows: int
    broken_by: str = ""

    @property
    def rows_needed(self) -> int:
        """The fewest normal rows with which the promise can be made.

        With fewer, even a threshold above all of them has too high a chance of breaking the promise.
        """
        return math.ceil(math.log1p(-self.confidence) / math.log1p(-self.rate))

    @property
    def allowed_false_alarms(self) -> int:
        """How many of the normal rows the threshold may flag.

        It is the largest k for which k or fewer false alarms would be unlikely enough at the promised rate, or else 0.
        """
        counts = np.arange(math.ceil(self.rate * self.normal_rows) + 1)
        # The binomial distribution function. The first page would wait half a second for `scipy.stats` to load.
        chances = 1 - scipy.special.betainc(counts + 1, self.normal_rows - counts, self.rate)
        is_unlikely = chances <= 1 - self.confidence
        return int(counts[is_unlikely].max(initial=0))

    @property
    def holds(self) -> bool:
        return self.normal_rows >= self.rows_needed and not self.broken_by

    def in_words(self, nouns: Nouns, is_plain: bool = False) -> str:
        rows, rate = f"{nouns.normal} {nouns.rows}", _percent(self.rate)
        if self.holds:
            return (
                f"At most {rate} of new {rows} will get a false alarm, with {_percent(self.confidence)} confidence, "
                f"as long as they come from the same source as these {self.normal_rows:,}."
            )
        if self.normal_rows >= self.rows_needed:
            return f"At most {rate} false alarms is an aim here, and no promise, because {self.broken_by}."
        shortage = (
            f"A promise of at most {rate} false alarms needs {self.rows_needed:,} {rows} that the method has "
            f"not learned from, and there {'is' if self.normal_rows == 1 else 'are'} {self.normal_rows:,}."
        )
        if not self.normal_rows:
            advice = f"Label some as {nouns.normal}, and choose a split that has validation rows."
            return f"{shortage} The threshold is as strict as it can be.{'' if is_plain else f' {advice}'}"
        if self.broken_by:
            return f"{shortage} The threshold flags none of them. More would not be enough, because {self.broken_by}."
        return f"{shortage} The threshold flags none of them, which promises at most {self._lowest_rate()}."

    def _lowest_rate(self) -> str:
        """The lowest rate that these rows can promise. It is rounded up, so that it holds as it is written."""
        rate = 1 - (1 - self.confidence) ** (1 / self.normal_rows)
        step = 10 ** (math.floor(math.log10(rate)) - 1)
        return _percent(math.ceil(rate / step) * step)


def _percent(share: float) -> str:
    return f"{quantity(100 * share, 6)}%"
