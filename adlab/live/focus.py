"""The event that is open on the timeline: where it lies, why it is flagged, and what a normal stretch looks like."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Ints
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.result import Result
from adlab.explanation.explainers import explainer_for
from adlab.live.likeness import most_similar
from adlab.live.picture import notable_rows
from adlab.live.signals import lines_of
from adlab.live.spans import Span, series_around
from adlab.series.event_table import numbers_by_row

LEAST_MARGIN = 30  # rows on each side of an event


@dataclass(frozen=True)
class Event:
    """A group of flagged rows that lie close together in time.

    `number` counts from 1 in order of time, series by series. `peak` is the place of the highest score.
    """

    number: int
    span: Span
    peak: int


class Events:
    """Finds the events of one result by place, which is a row's position in the timeline's order."""

    def __init__(self, result: Result) -> None:
        self._timeline = result.data.rows.timeline
        by_row = numbers_by_row(result.data.rows, result.flagged, result.experiment.gap)
        self._numbers: Ints = by_row.fillna(0).to_numpy(int)[self._timeline.order]
        self._scores = np.where(self._numbers > 0, result.scores[self._timeline.order], -np.inf)
        self.count = int(self._numbers.max())

    def at(self, place: int) -> Event | None:
        if not (number := int(self._numbers[place])):
            return None
        its = np.flatnonzero(self._numbers == number)
        return Event(number, Span(int(its[0]), int(its[-1])), int(its[np.argmax(self._scores[its])]))

    def highest_in(self, span: Span) -> Event | None:
        return self.at(span.first + int(np.argmax(self._scores[span.part])))

    def beside(self, place: int, direction: int) -> Event | None:
        """Returns the next event after this place, or with -1 the one before. After the last event comes the first."""
        others = np.flatnonzero((self._numbers > 0) & (self._numbers != self._numbers[place]))
        if not len(others):
            return self.at(place)
        return self.at(int(others[(np.searchsorted(others, place) - (direction < 0)) % len(others)]))

    def surroundings(self, event: Event) -> Span:
        margin = max(LEAST_MARGIN, event.span.size // 2)
        return event.span.widened(margin, series_around(self._timeline, event.peak))


def event_in_words(result: Result, events: Events, place: int, words: Words = TECHNICAL) -> dict[str, str]:
    if not (event := events.at(place)):
        return {"title": "", "reason": "At this threshold, this event is no longer flagged."}
    row = result.data.rows.timeline.order[event.peak]
    reason = explainer_for(result.fit, words).of_rows(np.array([row]))[0].sentence
    return {"title": f"Event {event.number:,} of {events.count:,}, {words.count(event.span.size)}.", "reason": reason}


def normal_like(result: Result, signals: tuple[str, ...], odd: Span) -> Span | None:
    """Finds the normal stretch that looks most like `odd`, in any run of the same machine or sensor."""
    fit, table = result.fit, result.data.rows
    order, notable = table.timeline.order, fit.kept(notable_rows)
    is_normal = ~result.flagged & result.data.kept & (table.units == table.units.iloc[order[odd.first]]).to_numpy()
    lines = [lines_of(fit, name)[0] for name in signals]
    return most_similar(
        lines, odd, is_normal[order] & ~notable["incident"] & ~notable["fault"], table.timeline.starts()
    )
