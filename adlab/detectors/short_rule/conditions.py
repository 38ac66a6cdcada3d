"""The conditions that a short rule is chosen from, and the rows that meet each of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adlab.core.arrays import Flags, Floats, Ints
from adlab.language.columns import single_spaced
from adlab.language.writing import category_text, name_text, number_text

MOST_COLUMNS = 60
MOST_CATEGORIES = 20  # of one column
QUANTILES = np.linspace(0, 1, 17)  # of each class, where limits are tried
TAILS = np.array([0.001, 0.003, 0.01, 0.03])  # of the normal rows, where limits are tried too

Bits = NDArray[np.uint64]  # One bit for each row, so that a single operation handles 64 rows.
Test = Literal["above", "below", "is", "is not", "is missing"]
TESTS_OF_SIDE: dict[str | None, tuple[Test, ...]] = {"high": ("above",), "low": ("below",), None: ("above", "below")}


@dataclass(frozen=True)
class Condition:
    column: str
    test: Test
    limit: float = 0.0
    category: str = ""

    @property
    def has_limit(self) -> bool:
        return self.test in ("above", "below")

    def met_by(self, features: pd.DataFrame) -> Flags:
        cells = features[self.column]
        if self.has_limit:
            values = cells.to_numpy(float)
            return values > self.limit if self.test == "above" else values < self.limit
        if self.test == "is missing":
            return cells.isna().to_numpy()
        is_equal = cells.eq(self.category).to_numpy(bool, na_value=False)
        return is_equal if self.test == "is" else ~is_equal & cells.notna().to_numpy()

    def text(self, names: list[str]) -> str:
        start = f"{name_text(self.column, names)} {self.test}"
        if self.test == "is missing":
            return start
        return f"{start} {number_text(self.limit) if self.has_limit else category_text(self.category)}"


Clause = list[Condition]


@dataclass(frozen=True)
class Sample:
    """The rows of the search. A normal row counts `weight` times, which restores the table's share of anomalies."""

    anomalies: Ints
    normal_rows: Ints
    weight: float

    def f1(self, caught: Ints, false_alarms: Ints) -> Floats:
        return 2 * caught / (caught + self.weight * false_alarms + len(self.anomalies))


@dataclass(frozen=True)
class Candidates:
    """The conditions to choose from, and the rows that meet each.

    Each array has one entry for each condition. `separation` is that of its column, from 0 to 1.
    """

    conditions: list[Condition]
    anomalies: Bits
    normal_rows: Bits
    separation: Floats


def packed(flags: Flags) -> Bits:
    """The last axis as bits, filled up with zeros."""
    whole_words = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 64), bool)
    whole_words[..., : flags.shape[-1]] = flags
    return np.packbits(whole_words, axis=-1).view(np.uint64)


def counted(bits: Bits) -> Ints:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int32)


def candidates(features: pd.DataFrame, sample: Sample, sides: Mapping[str, str]) -> Candidates:
    rows, first_normal = np.append(sample.anomalies, sample.normal_rows), len(sample.anomalies)
    names = list(features.columns)
    if len(names) > MOST_COLUMNS:
        names.sort(key=lambda name: -_promise(features[name], sample, sides.get(name)))
    conditions, anomalies, normal_rows, separations = [], [], [], []
    for name in names[:MOST_COLUMNS]:
        found, met = _of_column(features[name].iloc[rows], first_normal, sides.get(name))
        conditions += found
        anomalies.append(packed(met[:, :first_normal]))
        normal_rows.append(packed(met[:, first_normal:]))
        separations += [_separation(features[name].iloc[rows], first_normal)] * len(found)
    if not conditions:
        return Candidates([], np.empty(0, np.uint64), np.empty(0, np.uint64), np.empty(0))
    return Candidates(conditions, np.vstack(anomalies), np.vstack(normal_rows), np.array(separations))


def with_one_spelling(features: pd.DataFrame) -> pd.DataFrame:
    """Gives each category the first of its spellings, because a rule ignores letter case and extra spaces."""
    features = features.copy(deep=False)
    for name in features:
        if not _is_numeric(features[name]):
            first: dict[str, str] = {}
            spellings = features[name].dropna().unique()
            same = {each: first.setdefault(single_spaced(each).lower(), each) for each in spellings}
            if len(first) < len(same):
                features[name] = features[name].map(same)
    return features


def _is_numeric(cells: pd.Series) -> bool:
    return cells.dtype.kind in "biuf"


def _promise(cells: pd.Series, sample: Sample, side: str | None) -> float:
    """The best F1 of one condition on the column, which decides the columns that a wide table keeps."""
    if not _is_numeric(cells):
        first_normal = len(sample.anomalies)
        _, met = _of_column(cells.iloc[np.append(sample.anomalies, sample.normal_rows)], first_normal, side)
        return sample.f1(met[:, :first_normal].sum(axis=1), met[:, first_normal:].sum(axis=1)).max(initial=0)
    values = cells.to_numpy(float)
    odd, normal = values[sample.anomalies], values[sample.normal_rows]
    best = float(sample.f1(np.isnan(odd).sum(), np.isnan(normal).sum()))
    for test in TESTS_OF_SIDE[side]:
        sign = 1 if test == "below" else -1
        limits = np.sort(sign * odd[~np.isnan(odd)])
        caught = np.searchsorted(limits, limits, "right")
        false_alarms = np.searchsorted(np.sort(sign * normal), limits, "right")
        best = sample.f1(caught, false_alarms).max(initial=best)
    return best


def _separation(cells: pd.Series, first_normal: int) -> float:
    """How far apart the two classes' middles lie, against their spread."""
    if not _is_numeric(cells):
        return 1.0
    values = cells.to_numpy(float)
    odd, normal = (part[np.isfinite(part)] / 4 for part in np.split(values, [first_normal]))  # / 4: no overflow
    if not (len(odd) and len(normal)):
        return 1.0
    middles = [_at(np.sort(part), np.array([0.1, 0.5, 0.9])) for part in (odd, normal)]
    distance = abs(middles[0][1] - middles[1][1])
    spread = sum(high - low for low, _, high in middles)
    return float(distance / (distance / 2 + spread / 2) / 2) if distance else 0.0


def _of_column(cells: pd.Series, first_normal: int, side: str | None) -> tuple[list[Condition], Flags]:
    """The column's conditions, and for each a line that says which rows meet it."""
    name, is_missing = str(cells.name), cells.isna().to_numpy()
    conditions, met = [], [np.empty((0, len(cells)), bool)]
    if _is_numeric(cells):
        values = cells.to_numpy(float)
        limits = _limits(values, first_normal)
        for test in TESTS_OF_SIDE[side]:
            conditions += [Condition(name, test, limit) for limit in limits.tolist()]
            met.append(values > limits[:, None] if test == "above" else values < limits[:, None])
    else:
        codes, categories = pd.factorize(cells)
        for code in _common(codes[:first_normal]):
            conditions.append(Condition(name, "is", category=str(categories[code])))
            met.append(codes == code)
        for code in _common(codes[first_normal:]):
            conditions.append(Condition(name, "is not", category=str(categories[code])))
            met.append((codes != code) & ~is_missing)
    if is_missing[:first_normal].any():
        conditions.append(Condition(name, "is missing"))
        met.append(is_missing)
    return conditions, np.vstack(met)


def _common(codes: Ints) -> Ints:
    """The most common categories. One that occurs once is a name, and says nothing about other rows."""
    sizes = np.bincount(codes[codes >= 0])
    largest = np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES]
    return largest[sizes[largest] > 1]


def _at(ordered: Floats, quantiles: Floats) -> Floats:
    return ordered[np.rint(quantiles * (len(ordered) - 1)).astype(int)] if len(ordered) else ordered


def _limits(values: Floats, first_normal: int) -> Floats:
    """Limits midway between neighbouring values, beside the quantiles of both classes."""
    odd, normal = (np.sort(part[np.isfinite(part)]) for part in np.split(values, [first_normal]))
    distinct = np.unique(np.append(odd, normal))
    of_odd = np.searchsorted(distinct, _at(odd, QUANTILES))
    of_normal = np.searchsorted(distinct, _at(normal, np.concatenate([QUANTILES, TAILS, 1 - TAILS])))
    gaps = np.unique(np.concatenate([of_odd - 1, of_odd, of_normal]))
    gaps = gaps[(gaps >= 0) & (gaps < len(distinct) - 1)]
    return distinct[gaps] / 2 + distinct[gaps + 1] / 2
