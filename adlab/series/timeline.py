"""Rows in time: their order within each unit, where the recording breaks off, and whether they form a series."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags, Floats, Ints
from adlab.core.wording import count

DAY = 86_400
GAP_STEPS = 100  # a pause of this many usual steps ends a stretch
SERIAL_CORRELATION, EVEN_CORRELATION = 0.25, 0.1
STILL_SHARE = 0.99
FEWEST_ROWS, MOST_JUDGED_ROWS = 50, 20_000
_ZONE = r"\s?(?:Z|[+-]\d\d:?\d\d)$"


def unit_names(group: pd.Series | None, rows: int) -> pd.Series:
    """Returns the name of each row's unit, spelled the same way in every file.

    So 17 and 17.0 name the same unit, and the letter case does not matter.
    """
    if group is None:
        return pd.Series("", pd.RangeIndex(rows), "str")
    cells = group.reset_index(drop=True)
    return cells.astype("str").str.strip().str.lower().str.removesuffix(".0").fillna("")


def in_seconds(moments: pd.Series) -> Floats:
    """Converts times to seconds since 1970. Times that are plain numbers stay as they are."""
    if moments.dtype.kind != "M":
        return moments.to_numpy(float)
    return (pd.to_datetime(moments, utc=True) - pd.Timestamp("1970-01-01", tz="UTC")).dt.total_seconds().to_numpy()


def on_the_clock(time: pd.Series, moments: pd.Series) -> pd.Series:
    """Returns each row's local time, because people's habits follow the local clock.

    `moments` is in UTC wherever the cells name a time zone.
    """
    if time.dtype == "str" and time.head(20).str.contains(rf":\d\d(?:\.\d+)?{_ZONE}").all():
        local = pd.to_datetime(time.str.replace(_ZONE, "", regex=True), format="ISO8601", errors="coerce")
        return local.fillna(moments)
    return moments.dt.tz_localize(None)


class Timeline:
    """Sorts the rows by unit, and within each unit by time.

    `order` lists the rows in that order, and the other arrays follow it.
    """

    def __init__(self, moments: pd.Series, group: pd.Series | None) -> None:
        self.is_dated = moments.dtype.kind == "M"
        seconds, units = in_seconds(moments), pd.factorize(unit_names(group, len(moments)))[0]
        self.order: Ints = np.lexsort((seconds, units))
        self.seconds, self.units = seconds[self.order], units[self.order]
        self._steps = np.diff(self.seconds)[np.diff(self.units) == 0]

    @cached_property
    def step(self) -> float:
        """The usual time between two rows."""
        return float(np.median(self._steps[self._steps > 0])) if np.any(self._steps > 0) else 1.0

    @cached_property
    def is_even(self) -> bool:
        return bool(np.sum(~np.isclose(self._steps, self.step, rtol=0.1)) <= 0.05 * len(self._steps))

    def starts(self, step: float | None = None) -> Flags:
        """Marks the first row of each unbroken stretch. One begins with each unit, and after each long pause."""
        is_pause = np.diff(self.seconds) > GAP_STEPS * (step or self.step)
        return np.append(True, is_pause | (np.diff(self.units) != 0))

    def days(self, among: Flags) -> float:
        """Returns the days from the first of these rows to the last. Time that several units share counts once."""
        seconds = self.seconds[among]
        return float(np.ptp(seconds) + self.step) / DAY if len(seconds) else 0.0

    @property
    def _repeats_one_hour_a_year(self) -> bool:
        repeated = np.unique(self.seconds[1:][(np.diff(self.seconds) == 0) & (np.diff(self.units) == 0)])
        apart = np.diff(repeated)
        return self.is_dated and bool(
            np.all(repeated % DAY < 4 * 3600) and np.all((apart < 3600) | (apart > 150 * DAY))
        )

    @property
    def notes(self) -> list[str]:
        pauses = int(np.sum(self._steps > GAP_STEPS * self.step))
        repeats = int(np.sum(self._steps == 0))
        notes = []
        if pauses:
            notes.append(f"The series has {count(pauses, 'long gap')}. Windows start again after each.")
        if repeats > len(self._steps) / 5:
            notes.append(
                f"{count(repeats, 'row')} share their time with the row before. If they belong to several machines "
                "or sensors, name that column on Data, or with --within."
            )
        elif repeats:
            cause = ", as when clocks go back" if self._repeats_one_hour_a_year else ""
            notes.append(f"{count(repeats, 'time stamp')} came twice{cause}. Those rows keep their order.")
        if not self.is_even:
            notes.append("The rows are unevenly spaced. A window counts rows, so its length in time varies.")
        return notes

    def is_series(self, features: pd.DataFrame, switches: Collection[str] = ()) -> bool:
        """Tells whether the rows form a series, which means that most signals resemble their value in the row before.

        Independent rows that only carry a time stamp are no series. If most of the other signals pass the test, the
        `switches` cannot change the answer.
        """
        rows, units = self.order[:MOST_JUDGED_ROWS], self.units[:MOST_JUDGED_ROWS]
        numbers = features.select_dtypes("number").iloc[rows, :50].reset_index(drop=True)
        numbers = numbers.loc[:, numbers.nunique() > 1]
        if len(rows) < FEWEST_ROWS or numbers.empty or not np.any(self._steps > 0):
            return False
        ranks = numbers.rank()
        ranks -= ranks.groupby(units).transform("mean")
        with np.errstate(all="ignore"):
            correlations = ranks.corrwith(ranks.groupby(units).shift())
        beyond_noise = 4 / np.sqrt(len(rows))
        # Only a logger writes rows at even steps, or misses one at most. There a weak resemblance is enough.
        is_logged = self.is_even or np.mean((self._steps > 0) & (self._steps < 2.1 * self.step)) > 0.95
        if is_logged and ((numbers.diff().iloc[1:] == 0).mean() > STILL_SHARE).all():
            return True  # signals that hardly ever move have no correlation to speak of
        least = max(beyond_noise, EVEN_CORRELATION if is_logged else SERIAL_CORRELATION)
        resembles = correlations.abs() > least
        return bool(resembles.mean() > 0.5 or resembles.drop(list(switches), errors="ignore").mean() > 0.5)
