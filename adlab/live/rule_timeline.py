"""A series under a rule: one quantity over time, in buckets of rows that light up when one of them is flagged."""

from typing import Any

import numpy as np

from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints
from adlab.experiment.fit import Fit
from adlab.experiment.in_time import event_figures, known_labels
from adlab.experiment.result import Result
from adlab.live.plane import short
from adlab.series.timeline import in_seconds

BUCKETS = 900


def _firsts(rows: int) -> Ints:
    return np.unique(np.linspace(0, rows, BUCKETS, endpoint=False).astype(int))


def bucket_of_each_row(fit: Fit) -> Ints:
    places = np.argsort(fit.data.rows.timeline.order)
    return np.searchsorted(_firsts(len(places)), places, "right") - 1


def timeline_of(fit: Fit, signals: list[Floats]) -> dict[str, Any]:
    rows, labels = fit.data.rows, known_labels(fit)
    timeline, firsts = rows.timeline, _firsts(len(labels))
    times = in_seconds(rows.clock)[timeline.order] if timeline.is_dated else timeline.seconds
    units = None
    if rows.group is not None and timeline.units[-1] != timeline.units[0]:
        units = [f"{rows.group.name} {unit}" for unit in rows.group.iloc[timeline.order[firsts]]]
    ordered = [signal[timeline.order] for signal in signals]
    return {
        "isDated": timeline.is_dated,
        "times": times[firsts].tolist(),
        "units": units,
        "lows": [short(np.fmin.reduceat(signal, firsts), 8) for signal in ordered],
        "highs": [short(np.fmax.reduceat(signal, firsts), 8) for signal in ordered],
        "incident": np.flatnonzero(np.maximum.reduceat(labels, firsts) == ANOMALY).tolist(),
        "incidents": event_figures(fit, 0).incidents,
        "days": timeline.days(labels != UNKNOWN),
        "allDays": timeline.days(np.ones(len(labels), bool)),
        "hidesLabels": bool(len(fit.split.test)),
    }


def events_at_limits(result: Result) -> dict[str, float]:
    figures = result.fit.kept(event_figures, result.experiment.gap).at(np.array([result.line.score]))
    return {name: values[0] for name, values in figures.items()}
