"""How new rows differ from the training rows, one column at a time. It takes coded rows, as `Preparation` has them."""

from dataclasses import dataclass

import numpy as np
import scipy

from adlab.core.arrays import Flags, Floats
from adlab.core.wording import percent, quantity
from adlab.preprocessing import Preparation
from adlab.preprocessing.categories import UNSEEN

FALSE_ALARM_RATE = 0.01  # for all columns together
SMALLEST_SHIFT = 0.2  # the distance between two bell curves whose means are half a standard deviation apart
SPARE = 0.1  # so that a few more anomalies do not pass for a shift


@dataclass(frozen=True, eq=False)
class ColumnShift:
    """Describes how one column differs between the training rows and the new rows.

    `distance` is the largest difference between the old and the new share of rows. For numbers these are the shares
    below any value (the Kolmogorov-Smirnov statistic). For categories they are the shares of any one category. The
    share of missing cells counts too.
    """

    name: str
    old: Floats
    new: Floats
    categories: tuple[str, ...] | None
    distance: float
    is_shifted: bool
    change: str

    @property
    def training_range(self) -> tuple[float, float]:
        return float(np.fmin.reduce(self.old)), float(np.fmax.reduce(self.old))

    @property
    def unfamiliar(self) -> Flags:
        """The new rows with an unseen category, or with a value outside the training range."""
        if self.categories is not None:
            return self.new == UNSEEN
        least, most = self.training_range
        return (self.new < least) | (self.new > most)

    @property
    def farthest(self) -> float:
        """The new value that lies farthest from the middle of the training range."""
        return float(self.new[np.nanargmax(np.abs(self.new - np.mean(self.training_range)))])

    @property
    def excess(self) -> float:
        """Measures how far `farthest` lies from the middle of the training range, in widths of that range.

        Use it only for a column with unfamiliar rows.
        """
        least, most = self.training_range
        if self.categories is not None or least == most:
            return np.inf
        return abs(self.farthest - (least + most) / 2) / (most - least)


@dataclass(frozen=True)
class _Gap:
    distance: float
    old_rows: int
    new_rows: int
    change: str

    def beyond(self, columns: int) -> float:
        """Returns how far the distance exceeds the limit for a shift, which must be large and beyond chance.

        By chance, P(distance > d) ≤ 2 exp(-2 d² nm / (n + m)) for n old and m new rows. Each column gets an equal
        part of the false alarm rate (Bonferroni).
        """
        chance = np.sqrt(np.log(2 * columns / FALSE_ALARM_RATE) / 2 * (1 / self.old_rows + 1 / self.new_rows))
        return self.distance - max(SMALLEST_SHIFT, SPARE + chance)


def _missing_gap(old: Floats, new: Floats) -> _Gap:
    before, now = np.isnan(old).mean(), np.isnan(new).mean()
    return _Gap(abs(now - before), len(old), len(new), f"missing cells went from {percent(before)} to {percent(now)}")


def _number_gap(old: Floats, new: Floats) -> _Gap:
    with np.errstate(all="ignore"):  # the p-value, which is not used, is undefined for a single row
        distance = float(scipy.stats.ks_2samp(old, new, method="asymp").statistic)
    before, now = (np.quantile(values, [0.1, 0.5, 0.9]) for values in (old, new))
    if abs(now[1] - before[1]) <= (before[2] - before[0]) / 8:
        ranges = [f"between {quantity(low, 4)} and {quantity(high, 4)}" for low, _, high in (before, now)]
        change = f"the middle 80% of values lay {ranges[0]}, and now lie {ranges[1]}"
    else:
        change = f"the median went from {quantity(before[1], 4)} to {quantity(now[1], 4)}"
    return _Gap(distance, len(old), len(new), change)


def _category_gap(old: Floats, new: Floats, categories: tuple[str, ...]) -> _Gap:
    counts = np.array([np.bincount(codes.astype(int) - UNSEEN, minlength=len(categories) + 1) for codes in (old, new)])
    # Where many categories occur once, new rows will bring others like them, so these count as one.
    is_rare = counts[0] <= 1
    pooled = np.column_stack([counts[:, ~is_rare], counts[:, is_rare].sum(axis=1)])
    names = [f"“{name}”" for name, rare in zip(categories, is_rare[1:], strict=True) if not rare]
    names.append("rare or unseen categories")
    before, now = pooled / pooled.sum(axis=1, keepdims=True)
    most = int(np.argmax(np.abs(now - before)))
    change = f"the share of {names[most]} went from {percent(before[most])} to {percent(now[most])}"
    return _Gap(float(abs(now[most] - before[most])), len(old), len(new), change)


def compare(preparation: Preparation, coded: Floats, held_back: float = 0) -> list[ColumnShift]:
    """Compares each column with the training rows. Shifted columns come first, then the largest distances.

    held_back: The share of anomalies that the split kept out of training. New rows bring them back, and that alone can
        make a distance of this size.
    """
    comparisons, columns = [], len(preparation.columns)
    for name, old, new in zip(preparation.columns, preparation.train.T, coded.T, strict=True):
        categories = tuple(preparation.categories[name]) if name in preparation.categories else None
        gaps, known = [_missing_gap(old, new)], (old[~np.isnan(old)], new[~np.isnan(new)])
        if all(map(len, known)):
            gaps.append(_number_gap(*known) if categories is None else _category_gap(*known, categories))
        gap = max(reversed(gaps), key=lambda gap: gap.beyond(columns))
        is_shifted = bool(gap.beyond(columns) > held_back)
        comparisons.append(ColumnShift(name, old, new, categories, gap.distance, is_shifted, gap.change))
    return sorted(comparisons, key=lambda each: (not each.is_shifted, -each.distance))
