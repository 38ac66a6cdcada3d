"""The timeline's payload: the series to choose from, the figures by event, and the pictures."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from adlab.experiment.cache import remember
from adlab.experiment.in_time import event_figures
from adlab.experiment.pattern_fit import PatternFit
from adlab.experiment.result import Result
from adlab.live.focus import Events, event_in_words, normal_like
from adlab.live.payload import Payload
from adlab.live.picture import BUCKETS, picture
from adlab.live.signals import USUALLY_STACKED, ranked_signals
from adlab.live.spans import Span, series_around, series_firsts

MOST_OFFERED, MOST_IN_A_REPORT = 200, 12  # numbers of series. Those with the highest scores are chosen
_PROVISIONAL = "Near the end of a series, what comes next may still change the result."


@dataclass(frozen=True)
class Look:
    """What the timeline shows: which signals, and which span. `event` is a place inside the open event."""

    signals: tuple[str, ...]
    span: Span
    event: int | None = None


@dataclass(eq=False)
class TimelinePanel:
    """Prepares the timeline's data for the browser. It is built once for each fit and event gap."""

    payload: Payload

    def __post_init__(self) -> None:
        payload, fit = self.payload, self.payload.fit
        self._timeline = timeline = fit.data.rows.timeline
        self._figures = event_figures(fit, payload.gap)
        self._firsts = series_firsts(timeline)
        self._peaks = np.maximum.reduceat(fit.scores[timeline.order], self._firsts)
        self._oddest_first = np.argsort(-self._peaks, kind="stable")
        self._fixed = {
            "kind": "timeline",
            **self._figures.fixed,
            "figures": self._figures.at(payload.stop_scores),
            "hindsight": payload.words.either(fit.hindsight_in_words, _PROVISIONAL)
            if isinstance(fit, PatternFit)
            else "",
            "gap": payload.gap,
            "seriesInAll": len(self._firsts),
        }

    @property
    def oddest_series(self) -> Span:
        return series_around(self._timeline, self._firsts[self._oddest_first[0]])

    def current(self, result: Result, look: Look) -> dict[str, Any]:
        """Returns the panel for the dashboard, where the server draws a new picture for each zoom."""
        similar = None if look.event is None else remember(normal_like, result, look.signals, look.span)
        words = (
            None
            if look.event is None
            else event_in_words(result, remember(Events, result), look.event, self.payload.words)
        )
        return {"panel": remember(_panel_text, self, look, similar), "exact": self._exact(result) | {"event": words}}

    def offline(self, result: Result) -> dict[str, Any]:
        """Returns the panel for a report, with a picture of each of the series that score highest.

        A report has no server, so the browser zooms within these pictures.
        """
        fit, numbers = result.fit, np.sort(self._oddest_first[:MOST_IN_A_REPORT])
        signals, buckets = ranked_signals(fit)[:USUALLY_STACKED], max(BUCKETS // 2, 2 * BUCKETS // len(numbers))
        spans = [series_around(self._timeline, self._firsts[number]) for number in numbers]
        shown = {
            "isOffline": True,
            "series": [self._series(number) for number in numbers],
            "shown": self.oddest_series.first,
            "pictures": [picture(fit, self.payload.axis, signals, span, buckets) for span in spans],
        }
        return {"panel": self._as_text(shown), "exact": self._exact(result)}

    def text_for(self, look: Look, similar: Span | None) -> str:
        fit, axis, signals = self.payload.fit, self.payload.axis, list(look.signals)
        number, whole = self._number_at(look.span.first), series_around(self._timeline, look.span.first)
        shown = {
            "series": [self._series(each) for each in np.union1d(self._oddest_first[:MOST_OFFERED], [number])],
            "shown": whole.first,
            "pictures": [picture(fit, axis, signals, look.span)],
            "isZoomed": look.span != whole or look.event is not None,
            "hasEvent": look.event is not None,
        }
        if similar:
            other = self._number_at(similar.first)
            source = "" if other == number else self._series(other)["name"]
            shown["similar"] = picture(fit, axis, signals, similar) | {"source": source}
        return self._as_text(shown)

    def _number_at(self, place: int) -> int:
        return int(np.searchsorted(self._firsts, place, side="right")) - 1

    def _series(self, number: int) -> dict[str, Any]:
        table, first = self.payload.fit.data.rows, int(self._firsts[number])
        row = self._timeline.order[first]
        names = [] if table.group is None else [f"{table.group.name} {table.group.iloc[row]}"]
        names += [] if table.runs is None else [str(table.runs.iloc[row])]
        return {"name": ", ".join(names), "first": first, "peak": float(self._peaks[number])}

    def _exact(self, result: Result) -> dict[str, Any]:
        figures = {name: values[0] for name, values in self._figures.at(np.array([result.line.score])).items()}
        return {"score": result.line.score, "figures": figures}

    def _as_text(self, shown: dict[str, Any]) -> str:
        return json.dumps(self._fixed | shown, separators=(",", ":"), allow_nan=False)


def _panel_text(panel: TimelinePanel, look: Look, similar: Span | None) -> str:
    return panel.text_for(look, similar)
