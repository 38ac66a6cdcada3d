"""Flagged rows that lie close together are one event. All arrays here are in order of time, unit by unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, Flags, Floats, Ints
from adlab.core.wording import count, is_or_are
from adlab.series.cover import UNDATED, Cover
from adlab.series.rows import PlacedRows


def event_numbers(flags: Flags, starts: Flags, gap: int) -> Ints:
    """Returns each row's event number, counted from 0, or -1 for a row that is not flagged.

    At most `gap` unflagged rows lie between two neighbouring rows of one event.
    """
    places, numbers = np.flatnonzero(flags), np.full(len(flags), -1)
    is_new = (np.diff(places, prepend=-gap - 2) > gap + 1) | (np.diff(np.cumsum(starts)[places], prepend=0) != 0)
    numbers[places] = np.cumsum(is_new) - 1
    return numbers


def lasted(scores: Floats, rows: PlacedRows, length: int) -> Floats:
    """Returns each row's lowest score over the last `length` rows.

    For any threshold, the result is above it exactly where the score has been above it for that long. Unlike the other
    arrays here, `scores` and the result are in the table's order.
    """
    if length == 1:
        return scores
    order, starts = rows.timeline.order, rows.timeline.starts()
    lowest = pd.Series(scores[order]).rolling(length, min_periods=1).min().to_numpy()
    rows_so_far = np.arange(len(order)) - np.flatnonzero(starts)[np.cumsum(starts) - 1] + 1
    by_row = np.empty(len(order))
    by_row[order] = np.where(rows_so_far >= length, lowest, scores.min())
    return by_row


def _above(ordered: Floats, thresholds: Floats) -> Ints:
    return len(ordered) - np.searchsorted(ordered, thresholds, side="right")


@dataclass(frozen=True)
class EventStarts:
    """Counts the events at any threshold, by counting the rows that start one.

    A row starts an event if its score is above the threshold, and no score in the `gap` + 1 rows before it is.
    """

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


@dataclass(frozen=True)
class Sounding:
    """Scores that are known only `wait` rows after their own row."""

    scores: Floats
    wait: Ints


class EventFigures:
    """Computes a series' figures at any threshold: events, false alarms, caught incidents and their delay.

    An incident is an unbroken run of anomalies. An event that starts on a normal row is a false alarm.

    One flag catches an incident, but counts for no other row of it: there is no point adjustment.
    Without `soundings`, each score is known at its own row.

    For the browser, `fixed` and `at` are the two arguments of `eventSentence`, which says what `sentence` says.
    """

    def __init__(
        self,
        scores: Floats,
        labels: Ints,
        starts: Flags,
        seconds: Floats,
        gap: int,
        soundings: Sequence[Sounding] = (),
        cover: Cover = UNDATED,
    ) -> None:
        self.cover = cover
        self._events = EventStarts.of(scores, starts, gap, np.ones(len(scores), bool))
        self._false_alarms = EventStarts.of(scores, starts, gap, labels == NORMAL)
        numbers = event_numbers(labels == ANOMALY, starts, 0)
        self.incidents = int(numbers.max(initial=-1)) + 1
        heard = _heard(soundings or [Sounding(scores, np.zeros(len(scores), int))], numbers, starts, seconds)
        incidents = heard["incident"]
        peaks = heard["score"].groupby(incidents).cummax()
        waits = heard["delay"].groupby(incidents).diff().fillna(heard["delay"]).to_numpy()
        # Each wait adds to the delay at thresholds where the incident is caught, but not by an earlier score.
        before, top = peaks.groupby(incidents).shift().fillna(-np.inf), peaks.groupby(incidents).transform("max")
        self._waits = _Sums(top.to_numpy(), waits), _Sums(before.to_numpy(), waits)
        self._tops = np.sort(peaks.groupby(incidents).max().to_numpy())

    @property
    def fixed(self) -> dict[str, Any]:
        cover = self.cover
        spans = {"days": cover.labelled_days, "allDays": cover.days, "isDated": cover.is_dated}
        return {"incidents": self.incidents, "hidesLabels": cover.hides_labels} | spans

    def at(self, thresholds: Floats) -> dict[str, list[float]]:
        """Returns the figures at each of the thresholds.

        `delay` is the mean time from the start of a caught incident until its alarm could first have sounded.
        """
        caught = _above(self._tops, thresholds)
        waited = self._waits[0].above(thresholds) - self._waits[1].above(thresholds)
        figures = {
            "events": self._events.at(thresholds),
            "falseAlarms": self._false_alarms.at(thresholds),
            "caught": caught,
            "delay": (waited / np.maximum(caught, 1)).round(3) + 0.0,
        }
        return {name: values.tolist() for name, values in figures.items()}

    def _at_one(self, threshold: float) -> dict[str, Any]:
        return {name: values[0] for name, values in self.at(np.array([threshold])).items()}

    def summary(self, threshold: float) -> dict[str, Any]:
        """Returns the figures and their sentence at one threshold. A figure that the data cannot give is None."""
        figures, is_known = self._at_one(threshold), self.incidents > 0
        return {
            "events": figures["events"],
            "incidents": self.incidents,
            "caught": figures["caught"],
            "delay": figures["delay"] if figures["caught"] else None,
            "false_alarms": figures["falseAlarms"] if is_known else None,
            "false_alarms_per_day": self.cover.per_day(figures["falseAlarms"]) if is_known else None,
            "sentence": self.sentence(threshold),
        }

    def sentence(self, threshold: float) -> str:
        return f"{self.cover.events(self._at_one(threshold)['events'])}. {self.about_incidents(threshold)}".strip()

    def about_incidents(self, threshold: float) -> str:
        if not self.incidents:
            return ""
        figures, cover = self._at_one(threshold), self.cover
        caught = f"{figures['caught']:,} of {count(self.incidents, 'incident')}"
        verb = is_or_are(self.incidents, figures["caught"])
        waited = f"after {cover.duration(figures['delay'])}" + (" on average" if figures["caught"] > 1 else "")
        late = f", {waited if figures['delay'] else 'at once'}" if figures["caught"] else ""
        where = "Outside the test rows, " if cover.hides_labels else ""
        return f"{where}{caught} {verb} caught{late}, with {cover.false_alarms(figures['falseAlarms'])}."


def _heard(soundings: Sequence[Sounding], incidents: Ints, starts: Flags, seconds: Floats) -> pd.DataFrame:
    """Lists the scores of each incident in the order in which they become known.

    A score that would be known only after the recording breaks off counts as known at the last row before that.
    """
    places = np.flatnonzero(incidents >= 0)
    last_places = np.append(np.flatnonzero(starts)[1:], len(starts))[np.cumsum(starts)[places] - 1] - 1
    began = pd.Series(seconds[places]).groupby(incidents[places]).transform("first").to_numpy()
    parts = [
        pd.DataFrame(
            {
                "incident": incidents[places],
                "delay": seconds[np.minimum(places + each.wait[places], last_places)] - began,
                "score": each.scores[places],
            }
        )
        for each in soundings
    ]
    return pd.concat(parts).sort_values(["incident", "delay"], ignore_index=True)


class _Sums:
    def __init__(self, scores: Floats, amounts: Floats) -> None:
        order = np.argsort(scores)
        self._scores, self._sums = scores[order], np.append(0, np.cumsum(amounts[order][::-1]))

    def above(self, thresholds: Floats) -> Floats:
        return self._sums[_above(self._scores, thresholds)]
