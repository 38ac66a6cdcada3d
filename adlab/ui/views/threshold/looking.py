"""What the timeline shows. The URL holds it, by the rows' numbers in the file, and the browser asks for changes."""

from collections.abc import Mapping
from typing import Any, get_args

import streamlit as st

from adlab.datasets.knowledge import StretchKind
from adlab.experiment.cache import remember
from adlab.experiment.result import Result
from adlab.live.focus import Event, Events
from adlab.live.signals import MOST_STACKED, USUALLY_STACKED, ranked_signals, signal_behind
from adlab.live.spans import Span, place_of, series_around
from adlab.live.timeline import Look
from adlab.series.timeline import Timeline
from adlab.ui import state
from adlab.ui.state import knowing, url
from adlab.ui.state.settings import Options, Text

SIGNALS = Options("signal", "Signals on the timeline", most=MOST_STACKED)
ZOOM = Text("zoom", "The first and the last row on the timeline")
EVENT = Text("event", "A row of the open event")
STEPS = {"next": 1, "previous": -1}
STATEMENTS: dict[str, StretchKind] = {kind: kind for kind in get_args(StretchKind)}


def _places(timeline: Timeline, text: str) -> list[int]:
    """Turns row numbers such as "120-480" into places on the timeline. A damaged text gives an empty list."""
    rows = [int(part) if part.isdecimal() and len(part) < 12 else 0 for part in text.split("-")]
    return [place_of(timeline, row - 1) for row in rows] if all(0 < row <= len(timeline.order) for row in rows) else []


def _span(timeline: Timeline, places: list[int]) -> Span | None:
    """Gives the span between two places, or None unless they are two places of one series."""
    if len(places) != 2 or not all(isinstance(place, int) and 0 <= place < len(timeline.order) for place in places):
        return None
    return Span(min(places), max(places)) if timeline.units[places[0]] == timeline.units[places[1]] else None


def signals_setting(result: Result) -> Options:
    ranked = remember(ranked_signals, result.fit)
    return SIGNALS.but(options=ranked, default=ranked[:USUALLY_STACKED])


def look(result: Result, usual: Span) -> Look:
    """Reads from the URL what the timeline shows. `usual` is the span to show while the URL names none."""
    timeline, setting = result.data.rows.timeline, signals_setting(result)
    span = _span(timeline, _places(timeline, ZOOM.value)) or usual
    event = next((place for place in _places(timeline, EVENT.value) if span.first <= place <= span.last), None)
    signals = setting.value or setting.usual
    behind = None if event is None else signal_behind(result.fit, timeline.order[event])
    if behind and behind not in signals:  # the event's reason names this signal, so it must be in view
        signals = [behind, *signals[: max(len(signals), USUALLY_STACKED) - 1]]
    return Look(tuple(signals), span, event)


def _show(timeline: Timeline, span: Span, event: int | None = None) -> None:
    zoom = "-".join(str(timeline.order[place] + 1) for place in span)
    row = None if event is None else str(timeline.order[event] + 1)
    url.show(url.view().with_settings({ZOOM.key: zoom, EVENT.key: row}))


def _wanted_event(events: Events, action: str, now: Look, span: Span | None, everything: Span) -> Event | None:
    if action in STEPS:
        return events.beside(now.span.first if now.event is None else now.event, STEPS[action])
    if action == "highest":
        return events.highest_in(now.span) or events.highest_in(everything)
    return events.highest_in(span) if action == "event" and span else None


def grant(wish: Mapping[str, Any], usual: Span) -> None:
    """Does what the visitor asks of the timeline, such as zooming, opening an event or marking a stretch.

    `wish` names an action and, for some actions, the first and the last place of a stretch.
    """
    result, action = state.result(), str(wish.get("action"))
    timeline, now = result.data.rows.timeline, look(result, usual)
    span = _span(timeline, [wish.get("first", -1), wish.get("last", wish.get("first", -1))])
    if action == "out":
        _show(timeline, series_around(timeline, now.span.first))
    elif span and action == "series":
        _show(timeline, series_around(timeline, span.first))
    elif span and action == "zoom":
        _show(timeline, span)
    elif span and action in STATEMENTS:
        _show(timeline, now.span)  # the new scores may make another series the oddest, and this one is to stay
        knowing.mark_stretch(STATEMENTS[action], int(timeline.order[span.first]), int(timeline.order[span.last]))
    else:
        events = remember(Events, result)
        if event := _wanted_event(events, action, now, span, Span(0, len(timeline.order) - 1)):
            _show(timeline, events.surroundings(event), event.peak)


def receive(wish: Mapping[str, Any], usual: Span) -> None:
    state.attempt(grant, wish, usual)
    if wish.get("action") in STATEMENTS:  # the notice and the sidebar lie outside the fragment
        st.rerun()
