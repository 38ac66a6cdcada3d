"""Flagged rows that lie close together are one event. All arrays here are in order of time, unit by unit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, Flags, Floats, Ints


def event_numbers(flags: Flags, starts: Flags, gap: int) -> Ints:
    """For each row its event, from 0, or -1. At most `gap` passed rows lie between two rows of one event."""
    places, numbers = np.flatnonzero(flags), np.full(len(flags), -1)
    is_new = (np.diff(places, prepend=-gap - 2) > gap + 1) | (np.diff(np.cumsum(starts)[places], prepend=0) != 0)
    numbers[places] = np.cumsum(is_new) - 1
    return numbers


def _above(ordered: Floats, thresholds: Floats) -> Ints:
    return len(ordered) - np.searchsorted(ordered, thresholds, side="right")


@dataclass(frozen=True)
class EventStarts:
    """A row starts an event at thresholds below its score, and not below the highest score just before it."""

    scores: Floats
    continuing: Floats

    @classmethod
    def of(cls, scores: Floats, starts: Flags, gap: int, among: Flags) -> "EventStarts":
        earlier = pd.Series(np.where(starts, -np.inf, np.roll(scores, 1))).clip(
            lower=scores.min() - abs(scores.min()) - 1e30
        )
        highest = earlier.groupby(np.cumsum(starts)).rolling(gap + 1, min_periods=1).max().to_numpy()
        return cls(np.sort(scores[among]), np.sort(np.minimum(scores, highest)[among]))

    def at(self, thresholds: Floats) -> Ints:
        return _above(self.scores, thresholds) - _above(self.continuing, thresholds)


@dataclass(frozen=True)
class Alarms:
    """The events among the rows that may set a threshold, and the days that those rows cover."""

    events: EventStarts
    days: float


class EventFigures:
    """An incident is an unbroken run of anomalies. An event that starts on a normal row is a false alarm.

    One flag catches an incident, but counts for no other row of it: there is no point adjustment.
    """

    def __init__(self, scores: Floats, labels: Ints, starts: Flags, seconds: Floats, gap: int) -> None:
        self._events = EventStarts.of(scores, starts, gap, np.ones(len(scores), bool))
        self._false_alarms = EventStarts.of(scores, starts, gap, labels == NORMAL)
        odd = labels == ANOMALY
        incidents = event_numbers(odd, starts, 0)[odd]
        self.incidents = int(incidents.max(initial=-1)) + 1
        peaks = pd.Series(scores[odd]).groupby(incidents).cummax()
        waits = pd.Series(seconds[odd]).groupby(incidents).diff().fillna(0).to_numpy()
        # The wait before a row counts at thresholds that no earlier row of its incident passes, if a later one does.
        before, top = peaks.groupby(incidents).shift().fillna(0), peaks.groupby(incidents).transform("max")
        self._waits = _Sums(top.to_numpy(), waits), _Sums(before.to_numpy(), waits)
        self._tops = np.sort(peaks.groupby(incidents).max().to_numpy())

    def at(self, thresholds: Floats) -> dict[str, list[float]]:
        """`delay` is the mean time from the start of a caught incident to its first flag."""
        caught = _above(self._tops, thresholds)
        waited = self._waits[0].above(thresholds) - self._waits[1].above(thresholds)
        figures = {
            "events": self._events.at(thresholds),
            "falseAlarms": self._false_alarms.at(thresholds),
            "caught": caught,
            "delay": (waited / np.maximum(caught, 1)).round(3) + 0.0,
        }
        return {name: values.tolist() for name, values in figures.items()}


class _Sums:
    def __init__(self, scores: Floats, amounts: Floats) -> None:
        order = np.argsort(scores)
        self._scores, self._sums = scores[order], np.append(0, np.cumsum(amounts[order][::-1]))

    def above(self, thresholds: Floats) -> Floats:
        return self._sums[_above(self._scores, thresholds)]
