"""A series as the browser draws it: a few thousand buckets of rows, each keeping its extremes."""

import json
from typing import Any

import numpy as np

from adlab.core.arrays import ANOMALY, UNKNOWN, sample_rows
from adlab.experiment.fit import Fit
from adlab.experiment.in_time import event_figures, known_labels
from adlab.experiment.result import Result
from adlab.live.payload import Payload
from adlab.live.plane import short
from adlab.series.timeline import in_seconds

BUCKETS = 3000


def telling_signal(fit: Fit) -> str:
    """The number that strays most in the rows with the highest scores."""
    numbers = fit.data.features.select_dtypes("number")
    top = np.argsort(-fit.scores)[: max(5, len(numbers) // 100)]
    sample = numbers.iloc[sample_rows(np.arange(len(numbers)), 5000)]
    return str(((numbers.iloc[top] - sample.median()).abs().mean() / sample.std()).fillna(0).idxmax())


class TimelinePanel:
    """Built once for a fit, a gap and a signal."""

    def __init__(self, payload: Payload, signal: str) -> None:
        fit, rows = payload.fit, payload.fit.data.rows
        timeline, labels = rows.timeline, known_labels(fit)
        self._figures = event_figures(fit, payload.gap)
        firsts = np.unique(np.linspace(0, len(labels), BUCKETS, endpoint=False).astype(int))
        values, scores = rows.features[signal].to_numpy()[timeline.order], fit.scores[timeline.order]
        peaks = np.maximum.reduceat(scores, firsts)
        times = in_seconds(rows.clock)[timeline.order] if timeline.is_dated else timeline.seconds
        has_units = timeline.units[-1] != timeline.units[0]
        fixed = {
            "kind": "timeline",
            "signal": signal,
            "isDated": timeline.is_dated,
            "times": times[firsts].tolist(),
            "units": [f"{rows.group.name} {unit}" for unit in rows.group.iloc[timeline.order[firsts]]]
            if has_units and rows.group is not None
            else None,
            "low": short(np.fmin.reduceat(values, firsts)),
            "high": short(np.fmax.reduceat(values, firsts)),
            "peaks": peaks.tolist(),
            "heights": payload.axis.position(peaks).round(3).tolist(),
            "incident": np.flatnonzero(np.maximum.reduceat(labels, firsts) == ANOMALY).tolist(),
            "incidents": self._figures.incidents,
            "days": timeline.days(labels != UNKNOWN),
            "allDays": timeline.days(np.ones(len(labels), bool)),
            "hidesLabels": bool(len(fit.split.test)),
            "figures": self._figures.at(payload.stop_scores),
        }
        self._fixed = json.dumps(fixed, separators=(",", ":"), allow_nan=False)

    def current(self, result: Result) -> dict[str, Any]:
        figures = {name: values[0] for name, values in self._figures.at(np.array([result.line.score])).items()}
        return {"panel": self._fixed, "exact": {"score": result.line.score, "figures": figures}}
