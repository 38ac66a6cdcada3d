"""A series on the Threshold page: its timeline, and its events."""

from typing import Any

import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.experiment.cache import remember
from adlab.experiment.fit import Fit
from adlab.experiment.result import Result
from adlab.experiment.value import LONGEST_GAP
from adlab.explanation.events import events_of, titled
from adlab.live.timeline import TimelinePanel, telling_signal
from adlab.ui import state, widgets
from adlab.ui.state.settings import PLAIN, Option
from adlab.ui.widgets import say
from adlab.ui.widgets.control import payload_of

SIGNAL = Option("signal", "Signal on the timeline")
MOST_LISTED = 50


def _signals(fit: Fit) -> list[str]:
    return list(dict.fromkeys([telling_signal(fit), *fit.data.features.select_dtypes("number")]))


def _signal(result: Result) -> Option:
    return SIGNAL.but(options=remember(_signals, result.fit))


def timeline(result: Result) -> dict[str, Any]:
    """Draws the picker of the signal, and gives the panel."""
    signal = _signal(result)
    if len(signal.labels) > 1:
        widgets.select(signal, width=200, label_visibility="collapsed")
    return at_threshold(result)


def at_threshold(result: Result) -> dict[str, Any]:
    return remember(TimelinePanel, payload_of(result, PLAIN.value), _signal(result).value).current(result)


def events(result: Result) -> None:
    if not (fold := widgets.folded("The events, with their dates and reasons", "events")).open:
        return
    with fold:
        limits = {"min_value": 0, "max_value": LONGEST_GAP, "width": 280}
        label, gap = "Longest gap inside one event, in rows", result.experiment.gap
        widgets.bound(st.number_input, label, gap, lambda new: state.change(gap=new), "gap", **limits)
        table = remember(events_of, result)
        if table.empty:
            say.text("There are none at this threshold.")
            return
        widgets.table(titled(table).head(MOST_LISTED), "The events with the highest peaks", None)
        widgets.download(f"All {len(table):,} events", lambda: csv_bytes(table.drop(columns="peak_row")), "events.csv")
        if reach := result.fit.prepared.context.reach:
            say.aside(
                f"A window remembers the last {reach} rows, so an event can end that long after the fault did.",
                "The threshold is set for rows that the detector has not seen. These rows trained it, so they may "
                "get fewer alarms than you asked for. Drag the threshold to get more.",
            )
