"""A series under a rule: one quantity over time, in buckets of rows that light up when one of them is flagged."""

from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, Floats, Ints
from adlab.experiment.fit import Fit
from adlab.experiment.in_time import event_figures, known_labels
from adlab.experiment.result import Result
from adlab.live.plane import short
from adlab.live.rule_rows import packed
from adlab.series.events import event_numbers
from adlab.series.timeline import in_seconds

BUCKETS = 900
EVERY_ROW_UP_TO = 100_000  # the browser counts the events of such a series itself


def _firsts(rows: int) -> Ints:
    return np.unique(np.linspace(0, rows, BUCKETS, endpoint=False).astype(int))


def _buckets(fit: Fit) -> Ints:
    places = np.argsort(fit.data.rows.timeline.order)
    return np.searchsorted(_firsts(len(places)), places, "right") - 1


def moment_of_each_row(fit: Fit) -> Ints:
    """Returns each row's place in time or, in a long series, its bucket.

    Rows may be merged for the browser only if they share this number.
    """
    return np.argsort(fit.data.rows.timeline.order) if len(fit.data) <= EVERY_ROW_UP_TO else _buckets(fit)


def _for_events(fit: Fit, sent: Ints) -> dict[str, Any]:
    """Returns what the browser needs to know about each sent row to count events by itself.

    Incidents are numbered from 1, and `waits` is the time since the row's incident began.
    """
    timeline, labels = fit.data.rows.timeline, known_labels(fit)
    places = np.argsort(timeline.order)[sent]
    incidents = event_numbers(labels == ANOMALY, timeline.starts(), 0) + 1
    began = pd.Series(timeline.seconds).groupby(incidents).transform("first").to_numpy()
    in_time_order = {
        "places": np.arange(len(labels)),
        "units": np.cumsum(timeline.starts()),
        "isNormal": (labels == NORMAL).astype(int),
        "incidents": incidents,
        "waits": np.where(incidents, timeline.seconds - began, 0.0),
    }
    return {name: packed(values[places]) for name, values in in_time_order.items()}


def timeline_of(fit: Fit, signals: list[Floats], sent: Ints, is_sample: bool) -> dict[str, Any]:
    """Returns what the browser needs to draw a rule's timeline. `sent` holds the rows it gets, in order of time."""
    rows, labels = fit.data.rows, known_labels(fit)
    timeline, firsts = rows.timeline, _firsts(len(labels))
    times = in_seconds(rows.clock)[timeline.order] if timeline.is_dated else timeline.seconds
    units = None
    if rows.group is not None and timeline.units[-1] != timeline.units[0]:
        units = [f"{rows.group.name} {unit}" for unit in rows.group.iloc[timeline.order[firsts]]]
    ordered = [signal[timeline.order] for signal in signals]
    return {
        "times": times[firsts].tolist(),
        "units": units,
        "lows": [short(np.fmin.reduceat(signal, firsts), 8) for signal in ordered],
        "highs": [short(np.fmax.reduceat(signal, firsts), 8) for signal in ordered],
        "incident": np.flatnonzero(np.maximum.reduceat(labels, firsts) == ANOMALY).tolist(),
        **event_figures(fit, 0).fixed,
        "buckets": packed(_buckets(fit)[sent]),
        "rows": None if is_sample or len(fit.data) > EVERY_ROW_UP_TO else _for_events(fit, sent),
    }


def events_at_limits(result: Result) -> dict[str, float]:
    figures = result.fit.kept(event_figures, result.experiment.gap).at(np.array([result.line.score]))
    return {name: values[0] for name, values in figures.items()}
