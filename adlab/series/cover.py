"""How much time a recording covers, and the rates that so much time can support."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags
from adlab.core.wording import count, quantity
from adlab.series.rows import PlacedRows
from adlab.series.timeline import DAY

FEWEST_DAYS = 2  # for a rate per day, or for a threshold from alarms a week
WEEK = 7
_UNITS = (("day", DAY), ("hour", 3600), ("minute", 60))


def days_covered(rows: PlacedRows, among: Flags) -> float:
    """Returns the days that the rows in `among` cover, without the long pauses.

    Time that several units share counts once, but the times of different runs add up. `among` is in order of time.
    """
    timeline = rows.timeline
    seconds = pd.Series(timeline.seconds[among])
    spans = seconds.groupby(np.cumsum(timeline.starts())[among]).agg(["min", "max", "idxmin"]).sort_values("min")
    if spans.empty:
        return 0.0
    firsts = timeline.order[among][spans["idxmin"]]
    runs = np.zeros(len(spans)) if rows.runs is None else rows.runs.iloc[firsts].to_numpy()
    ends = spans["max"] + timeline.step
    covered_until = ends.groupby(runs).cummax().groupby(runs).shift()
    return float((ends - np.fmax(spans["min"], covered_until)).clip(lower=0).sum()) / DAY


def _amount(value: float, noun: str) -> str:
    number = quantity(value, 2)
    return f"{number} {noun}{'' if number == '1' else 's'}"


def duration(seconds: float) -> str:
    noun, size = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), ("second", 1))
    return _amount(seconds / size, noun)


@dataclass(frozen=True)
class Cover:
    """Holds the days that a recording covers, and turns counts of events into rates and words.

    `labelled_days` is the time that has labels, in which a false alarm can be told from a true one.
    """

    is_dated: bool
    labelled_days: float
    days: float
    hides_labels: bool = False

    def per_day(self, false_alarms: int) -> float | None:
        return false_alarms / self.labelled_days if self.is_dated and self.labelled_days >= FEWEST_DAYS else None

    def duration(self, time: float) -> str:
        return duration(time) if self.is_dated else f"{_amount(time, 'unit')} of time"

    def events(self, number: int) -> str:
        weekly = f", or {quantity(WEEK * number / self.days, 2)} a week" if self.is_dated and self.days >= WEEK else ""
        return count(number, "event") + weekly

    def false_alarms(self, number: int) -> str:
        if (rate := self.per_day(number)) is not None:
            return f"{_amount(rate, 'false alarm')} per day"
        return count(number, "false alarm") + (f" in {duration(self.labelled_days * DAY)}" if self.is_dated else "")


UNDATED = Cover(False, 0, 0)
