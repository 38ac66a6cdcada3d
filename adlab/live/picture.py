"""One stretch of one series as the browser draws it: buckets of rows, each keeping its extremes."""

from typing import Any, get_args

import numpy as np

from adlab.core.arrays import ANOMALY, Flags, Floats, Ints
from adlab.datasets.knowledge import StretchKind
from adlab.datasets.stretches import rows_in
from adlab.experiment.fit import Fit
from adlab.experiment.in_time import known_labels
from adlab.experiment.pattern_fit import PatternFit
from adlab.live.axis import Axis
from adlab.live.plane import short
from adlab.live.signals import lines_of, signal_title
from adlab.live.spans import Span, runs_of
from adlab.series.gaps import pauses_in

BUCKETS = 1500  # more than a screen has pixels for, so a shorter stretch is drawn row by row
MOST_GAPS = 200
GAP_SHARE, ALL_GAPS_SHARE = 0.03, 0.3  # the most width for gaps, as shares of the recorded time, so rows stay visible
DIGITS = 8  # a meter's reading may change only in its last digits


def notable_rows(fit: Fit) -> dict[str, Flags]:
    """Returns the rows that get each kind of mark in the picture, as flags in the timeline's order.

    The labels of the test rows stay hidden.
    """
    order = fit.data.rows.timeline.order
    said = np.full(len(order), "", "U7")
    for stretch in fit.data.knowledge.stretches:  # where two overlap, the later one holds
        said[rows_in(stretch, fit.data)[order]] = stretch.kind
    notable: dict[str, Flags] = {kind: said == kind for kind in get_args(StretchKind)}
    notable["ignore"] = ~fit.data.kept[order]  # also the rows that a condition leaves out
    notable["incident"] = (known_labels(fit) == ANOMALY) & ~notable["fault"]
    if isinstance(fit, PatternFit):
        notable["provisional"] = fit.judged().provisional[order]
    return notable


def _positions(seconds: Floats, after_gaps: Ints) -> Floats:
    """Places the rows from 0 to 1 in proportion to their time, but shortens long gaps."""
    steps = np.diff(seconds, prepend=seconds[0])
    recorded = steps.sum() - steps[after_gaps].sum()
    if not recorded > 0:
        return np.linspace(0, 1, len(seconds))
    widest = recorded * min(GAP_SHARE, ALL_GAPS_SHARE / max(len(after_gaps), 1))
    steps[after_gaps] = np.minimum(steps[after_gaps], widest)
    return np.cumsum(steps) / steps.sum()


def _lane(fit: Fit, name: str, span: Span, firsts: Ints) -> dict[str, Any]:
    values, *band = lines_of(fit, name)[:, span.part]

    def extremes(lows: Floats, highs: Floats) -> dict[str, Any]:
        low, high = np.fmin.reduceat(lows, firsts), np.fmax.reduceat(highs, firsts)
        return {"low": short(low, DIGITS), "high": short(high, DIGITS)}

    return {
        "title": signal_title(fit, name),
        "line": extremes(values, values),
        "band": extremes(*band) if band else None,
    }


def picture(fit: Fit, axis: Axis, signals: list[str], span: Span, buckets: int = BUCKETS) -> dict[str, Any]:
    table = fit.data.rows
    timeline = table.timeline
    rows, seconds = timeline.order[span.part], timeline.seconds[span.part]
    after_gaps = pauses_in(timeline)[0] + 1 - span.first
    after_gaps = after_gaps[(after_gaps > 0) & (after_gaps < len(seconds))]
    longest_gaps = after_gaps[np.argsort(seconds[after_gaps - 1] - seconds[after_gaps])[:MOST_GAPS]]
    # The rows on both sides of a gap begin a bucket, so that no bucket lies across it.
    even = np.linspace(0, span.size - 1, min(buckets, span.size)).round().astype(int)
    firsts = np.unique(np.concatenate([even, longest_gaps - 1, longest_gaps]))
    peaks = np.maximum.reduceat(fit.scores[rows], firsts)
    is_judged = np.logical_or.reduceat(fit.data.kept[rows], firsts)
    marks = {name: np.logical_or.reduceat(flags[span.part], firsts) for name, flags in fit.kept(notable_rows).items()}
    return {
        "places": (span.first + firsts).tolist(),
        "xs": _positions(seconds, after_gaps)[firsts].round(6).tolist(),
        "times": (table.clock_seconds[rows] if timeline.is_dated else seconds)[firsts].tolist(),
        "lanes": [_lane(fit, name, span, firsts) for name in signals],
        "peaks": peaks.tolist(),
        "heights": short(np.where(is_judged, axis.position(peaks).round(3), np.nan)),
        "afterGaps": np.searchsorted(firsts, np.sort(longest_gaps)).tolist(),
        "marks": {name: runs_of(flags) for name, flags in marks.items()},
    }
