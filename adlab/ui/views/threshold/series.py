"""A series on the Threshold page: its timeline, and its events."""

from functools import partial
from typing import Any

import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.experiment.cache import remember
from adlab.experiment.result import Result
from adlab.explanation.events import events_of, titled
from adlab.live.timeline import TimelinePanel
from adlab.ui import widgets
from adlab.ui.state import wording
from adlab.ui.state.settings import PLAIN
from adlab.ui.views.threshold import event_settings, looking
from adlab.ui.widgets import say
from adlab.ui.widgets.control import payload_of

MOST_LISTED = 50


def signal_picker(result: Result) -> None:
    setting = looking.signals_setting(result)
    if len(setting.labels) > 1:
        with st.popover("Signals"):
            widgets.multiselect(setting, width=320)


def panel_of(result: Result) -> TimelinePanel:
    return remember(TimelinePanel, payload_of(result, PLAIN.value))


def timeline(result: Result) -> dict[str, Any]:
    """The control's arguments that make the timeline its main picture."""
    panel = panel_of(result)
    look = looking.look(result, panel.oddest_series)
    return {"panel": panel.current(result, look), "grant": partial(looking.receive, usual=panel.oddest_series)}


def events(result: Result) -> None:
    if not (fold := widgets.folded("The events, with their dates and reasons", "events")).open:
        return
    with fold:
        event_settings.show(result)
        words = wording.words()
        table = remember(events_of, result, words)
        if table.empty:
            say.text("There are none at this threshold.")
            return
        widgets.table(titled(table, words).head(MOST_LISTED), "The events with the highest peaks", None)
        widgets.download(
            f"All {len(table):,} events" if len(table) > 1 else "This event",
            lambda: csv_bytes(table.drop(columns="peak_row")),
            "events.csv",
        )
        if reach := result.fit.prepared.context.reach:
            say.aside(
                f"A window remembers the last {words.count(reach)}, so an event can end that long after the fault did.",
                f"The threshold is set for {words.rows} that the {words.detector} has not seen. It learned from these, "
                "so they may get fewer alarms than you asked for. Drag the threshold to get more.",
            )
