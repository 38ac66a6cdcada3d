"""What was understood about a log, with a way to correct each point."""

from functools import partial

import streamlit as st

from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.datasets.logs import kind_notes, series_notes, time_in_words
from adlab.experiment.cache import remember
from adlab.reading.choices import Kind, time_zones
from adlab.reading.table import Table
from adlab.studies.groups import possible_groups
from adlab.ui import widgets
from adlab.ui.state import choosing
from adlab.ui.widgets import say

KINDS: dict[Kind, str] = {"total": "Running totals", "angle": "Angles, in degrees", "switch": "Switches"}


def show(table: Table, data: Dataset) -> None:
    if table.stamps is None:
        return
    say.warnings(table.stamps.warnings)
    if data.is_series:
        gaps = data.gaps.notes or ["It has no gaps."]
        say.text(" ".join([time_in_words(data), *series_notes(data), *gaps]))
    say.aside(*table.stamps.notes, *kind_notes(data.uninformed))
    title = "Correct the time, the series or the signals" if data.is_series else "The time, and series in the file"
    if (fold := widgets.folded(title, "log")).open:
        with fold:
            _time_and_series(table, data)
            _kinds(table, data)


def _time_and_series(table: Table, data: Dataset) -> None:
    with st.container(horizontal=True):
        times = {name: name for name, role in table.roles.items() if role != "label"}
        widgets.pick("Time column", data.time_columns[0], times, _set_time, "log-time", width=230)
        zones = {"": "As in the file"} | {name: name.replace("_", " ") for name in time_zones().values()}
        about = "The zone whose clock the daily routine follows. Stamps in UTC are moved to it."
        widgets.pick("Time zone", table.reading.timezone or "", zones, _set_zone, "log-zone", width=230, help=about)
        keys = _keys(data)
        if columns := {name: name for name in [*keys, *remember(possible_groups, data)[0]]}:
            about = "The whole file is one series"
            widgets.pick("One series for each", keys, columns, _set_series, "log-series", width=230, placeholder=about)


def _keys(data: Dataset) -> list[str]:
    named = list(data.source.series) if data.source else []
    return [name for name in named if name in data.table] or ([] if data.group is None else [str(data.group.name)])


def _set_time(name: str) -> None:
    choosing.reread(time=name)


def _set_zone(zone: str) -> None:
    choosing.reread(timezone=zone or None)


def _set_series(keys: list[str]) -> None:
    choosing.reread(series=keys)


def _kinds(table: Table, data: Dataset) -> None:
    signals = {name: name for name in table.features.select_dtypes("number") if name not in _keys(data)}
    if not data.is_series or not signals:
        return
    with st.container(horizontal=True):
        for kind, title in KINDS.items():
            now = [name for name in signals if data.kinds.get(name) == kind]
            apply = partial(_set_kind, table, kind, now)
            widgets.pick(title, now, signals, apply, f"log-{kind}", width=230, placeholder="None")
    levels = sum(name not in data.kinds for name in signals)
    say.aside(
        f"{count(levels, 'signal is a level', 'signals are levels')}, judged by the value itself." if levels else ""
    )


def _set_kind(table: Table, kind: Kind, before: list[str], names: list[str]) -> None:
    choosing.reread(kinds=table.reading.kinds | dict.fromkeys(before, "level") | dict.fromkeys(names, kind))
