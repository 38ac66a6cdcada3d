"""A signal's expected value: what repeats with the hour, the weekday, the day of the month, or a period of its own."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from adlab.core.arrays import Flags, Floats, Ints
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.stored import Array
from adlab.series.timeline import DAY

Kind = Literal["day", "working day", "week", "month", "found"]
FEWEST_REPEATS, FEWEST_FOUND_REPEATS = 3, 6
# A cycle is used only if it leaves at most this share of the error, on repeats that it has not seen. A period that is
# found must be nearly exact, because taking away one that wanders would spoil the shapes that the windows compare.
MOST_ERROR, MOST_ERROR_IF_FOUND = 0.75, 0.3
MOST_SLIP = 0.02  # of a period, over all the training rows
MOST_ROWS = 50_000  # to learn a cycle from
_EPOCH_WEEKDAY = 3  # 1 January 1970 was a Thursday
_DAYS = {"day": 1, "working day": 7, "week": 7, "month": 30}


@dataclass(frozen=True)
class Cycle:
    """One pattern that repeats, such as the course of a day.

    `values` stand at even places around the cycle, and a line joins each to the next, so that nothing jumps.
    `period` is in the unit of the time column, and `offset` puts the first value on a row's own time.
    """

    kind: Kind
    period: float
    offset: float
    values: Array

    def at(self, log: Log) -> Floats:
        if self.kind != "found" and log.clock is None:
            return np.zeros(len(log))
        return self.between(self.places(log)[0])

    def between(self, places: Floats) -> Floats:
        size = len(self.values)
        return np.interp(places % size, np.arange(size + 1), np.append(self.values, self.values[0]))

    def places(self, log: Log) -> tuple[Floats, Ints]:
        """Each row's place among the values, and the number of its repeat."""
        time = log.seconds if self.kind == "found" or log.clock is None else log.clock
        if self.kind == "month":
            days = time.astype("datetime64[s]").astype("datetime64[D]")
            months = days.astype("datetime64[M]")
            is_last = (days + 1).astype("datetime64[M]") != months
            return np.where(is_last, 30, (days - months).astype(float)), months.astype(int)
        repeats = (time + _EPOCH_WEEKDAY * DAY) // (7 * DAY) if self.kind == "working day" else time // self.period
        if self.kind == "working day":
            time = time % DAY + DAY * ((time // DAY + _EPOCH_WEEKDAY) % 7 >= 5)
        return (time - self.offset) % self.period / self.period * len(self.values), repeats.astype(int)


def learn_cycles(values: Floats, log: Log) -> list[Cycle]:
    """Finds the cycles of a signal.

    It takes the best daily or weekly cycle, or else a period that it finds. Then it tries a monthly one on the rest.
    """
    recent = np.arange(len(log)) >= len(log) - MOST_ROWS if log.clock is None else _spread_out(len(log))
    log, values, cycles = log.only(recent), values[recent], []
    for blanks in (_by_the_clock(log) + _found(values, log), _by_the_month(log)):
        best, error = None, MOST_ERROR
        for blank in blanks:  # the simplest come first, and a later one must be clearly better
            its_error = _error_share(blank, values, log)
            if its_error < (min(error, MOST_ERROR_IF_FOUND) if blank.kind == "found" else error):
                best, error = blank, 0.9 * its_error
        if best:
            cycles.append(_learnt(best, best.places(log)[0], values))
            values = values - cycles[-1].at(log)
    return cycles


def _spread_out(rows: int) -> Flags:
    return np.random.default_rng(0).random(rows) < MOST_ROWS / rows


def _days(log: Log) -> int:
    return 0 if log.clock is None else len(np.unique(log.clock // DAY))


def _blank(kind: Kind, period: float, size: int, time: Floats) -> Cycle:
    return Cycle(kind, period, float(time[0] % (period / size)), np.zeros(size))


def _by_the_clock(log: Log) -> list[Cycle]:
    rows_a_day, days, blanks = round(DAY / log.step), _days(log), []
    if log.clock is None or not rows_a_day:
        return []
    for kind, length in (("day", 1), ("working day", 2), ("week", 7)):
        for size in dict.fromkeys(min(rows_a_day, most) for most in (24, 96, 288)):
            if days >= FEWEST_REPEATS * _DAYS[kind] * (5 / 7 if length > 1 else 1) and size * length > 1:
                blanks.append(_blank(kind, length * DAY, length * size, log.clock))  # type: ignore[arg-type]
    return blanks


def _by_the_month(log: Log) -> list[Cycle]:
    has_months = log.step <= DAY and _days(log) >= 2 * FEWEST_REPEATS * _DAYS["month"] * 5 / 7
    return [Cycle("month", 31, 0, np.zeros(31))] if has_months else []


def _found(values: Floats, log: Log) -> list[Cycle]:
    """Looks for a period that the calendar does not give.

    The strongest frequency of the longest unbroken stretch, which may be an overtone of the period.
    Only a whole number of rows counts. Any other is never known exactly, and would slip in next month's rows.
    """
    first = np.bincount(log.first).argmax()
    stretch = pd.Series(values[first : log.last[first] + 1]).interpolate(limit_direction="both").to_numpy()
    if len(stretch) < 4 * FEWEST_FOUND_REPEATS or np.isnan(stretch).any():
        return []
    size = scipy.fft.next_fast_len(64 * len(stretch), real=True)  # the padding makes the period precise
    power = np.abs(scipy.fft.rfft(scipy.signal.detrend(stretch).astype(np.float32), size))
    lowest = FEWEST_FOUND_REPEATS * size // len(stretch)
    rows = size / (lowest + power[lowest:].argmax())
    blanks = []
    for period in (times * rows for times in (1, 2, 3, 4) if times * rows * FEWEST_FOUND_REPEATS <= len(stretch)):
        if abs(period - round(period)) * len(stretch) / period > MOST_SLIP * period:
            continue
        for most in dict.fromkeys(min(round(period), most) for most in (24, 288)):
            blanks.append(_blank("found", round(period) * log.step, most, log.seconds))
    return blanks


def _learnt(blank: Cycle, places: Floats, values: Floats) -> Cycle:
    size = len(blank.values)
    medians = pd.Series(values).groupby(np.round(places).astype(int) % size).median().dropna()
    if medians.empty:
        return blank
    return replace(blank, values=np.interp(np.arange(size), medians.index, medians, period=size))


def _error_share(blank: Cycle, values: Floats, log: Log) -> float:
    """The error with this cycle over the error without it. Each half of the repeats is predicted from the other."""
    places, repeats = blank.places(log)
    is_odd, errors = repeats % 2 == 1, values.copy()
    for half in (is_odd, ~is_odd):
        errors[half] -= _learnt(blank, places[~half], values[~half]).between(places[half])
    # Each repeat is measured from its own middle, so that a level that wanders counts neither way.
    both = pd.DataFrame({"with": errors, "without": values})
    periods = repeats if blank.kind == "month" or blank.period > 6 * log.step else np.zeros(len(log))
    sizes = (both - both.groupby(periods).transform("median")).abs().mean()
    return float(sizes["with"] / sizes["without"]) if sizes["without"] > 0 else 1.0
