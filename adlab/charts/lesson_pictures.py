"""What a lesson step shows before its answer: the data or the contestants, with no score, threshold or rank."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from adlab.charts.basic import class_points
from adlab.charts.histograms import histograms
from adlab.charts.style import NAMES, NEUTRAL, TEAL, figure, plain
from adlab.core.arrays import ANOMALY, UNKNOWN, Ints, sample_rows
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.experiment.evaluate import evaluate, prepare
from adlab.experiment.fit import Prepared
from adlab.experiment.value import detector_title
from adlab.studies.features import profile, ranked_profiles
from adlab.teaching.lessons.step import LessonStep

HEIGHT, MOST_POINTS, MOST_FEATURES = 380, 3000, 4


class Picture(NamedTuple):
    chart: go.Figure
    caption: str


def picture_of(step: LessonStep, across: int) -> Picture:
    """Chooses and draws the picture for a lesson step. `across` is how many small charts fit side by side."""
    if step.show == "ranking":
        return _contestants(step.detectors)
    prepared = prepare(step.experiment, step.data)
    if step.show == "histograms":
        return _training_rows(prepared, across)
    data = prepared.data
    numeric = [name for name in data.features if data.features[name].dtype.kind in "fiu"]
    if step.show == "surface":
        held_out = np.append(prepared.split.validation, prepared.split.test)
        hidden = f" The picture hides {count(len(numeric) - 2, 'more feature')}." if len(numeric) > 2 else ""
        return Picture(_plane(data, numeric, held_out), f"The rows to judge, before a detector draws its line.{hidden}")
    if numeric and data.time is not None and data.group is None and data.runs is None:
        return _in_time(prepared, numeric)
    if len(numeric) == data.features.shape[1] == 2:
        return _both_features(step, prepared, numeric)
    return _by_class(prepared, across)


def _seen_rows(prepared: Prepared) -> Ints:
    return np.setdiff1d(np.flatnonzero(prepared.data.kept), prepared.split.test)


def _plane(data: Dataset, names: Sequence[str], rows: Ints) -> go.Figure:
    rows = sample_rows(rows, MOST_POINTS)
    x, y = data.features[list(names[:2])].to_numpy(float)[rows].T
    chart = figure(class_points(x, y, data.labels[rows], rows), HEIGHT, plain(names[0]), plain(names[1]))
    widths = [np.nanmax(values) - np.nanmin(values) for values in (x, y)]
    if max(widths) < 3 * min(widths):  # a ring should look round
        chart.update_yaxes(scaleanchor="x")
    return chart.update_layout(showlegend=True, xaxis_zeroline=False, yaxis_zeroline=False)


def _both_features(step: LessonStep, prepared: Prepared, names: Sequence[str]) -> Picture:
    chart = _plane(prepared.data, names, _seen_rows(prepared))
    if step.show == "inside":
        row = int(evaluate(step.experiment, step.data).result.scores.argmax())
        x, y = prepared.data.features[list(names)].iloc[row]
        dot = {"color": TEAL, "size": 15}
        chart.add_scatter(x=[x], y=[y], mode="markers", marker=dot, name="The most unusual row", hoverinfo="skip")
    return Picture(chart, "Each point is a row, before any detector has judged it.")


def _in_time(prepared: Prepared, numeric: Sequence[str]) -> Picture:
    data = prepared.data
    assert data.time is not None
    name = next((each.name for each in ranked_profiles(prepared, False) if each.name in numeric), numeric[0])
    rows = np.argsort(data.time.to_numpy(), kind="stable")
    rows = rows[:: 1 + len(rows) // MOST_POINTS]
    times, values = data.time.to_numpy()[rows], data.features[name].to_numpy(float)[rows]
    line = go.Scatter(x=times, y=values, line={"color": NEUTRAL, "width": 1}, showlegend=False, hoverinfo="skip")
    is_odd = data.labels[rows] == ANOMALY
    marks = class_points(times[is_odd], values[is_odd], data.labels[rows][is_odd], rows[is_odd], size=4)
    chart = figure([line, *marks], HEIGHT, y=plain(name), showlegend=True)
    return Picture(chart, "The rows in the order of time, before any detector has judged them.")


def _by_class(prepared: Prepared, across: int) -> Picture:
    ranked = ranked_profiles(prepared, False)
    shown = [replace(each, overlap=None, bell=None) for each in ranked[:MOST_FEATURES]]
    caption = f"{_some(len(shown), len(ranked))}, before any detector. A bar is a share of its own class."
    return Picture(histograms(shown, (), across, row_height=170), caption)


def _training_rows(prepared: Prepared, across: int) -> Picture:
    """Draws histograms of the first features in the training rows.

    They keep the columns' order and hide the classes, because the question may be which feature separates them.
    """
    preparation = prepared.preparation
    columns = list(zip(preparation.names, preparation.prepared_train.T, strict=True))
    shown = [profile(name, values, np.full(len(values), UNKNOWN)) for name, values in columns[:MOST_FEATURES]]
    chart = histograms(shown, (), across, NAMES | {UNKNOWN: "Training rows"}, row_height=170)
    return Picture(chart, f"{_some(len(shown), len(columns))}, in the training rows only.")


def _some(shown: int, features: int) -> str:
    return f"{shown} of the {features:,} features" if shown < features else "The features"


def _contestants(detectors: Sequence[str]) -> Picture:
    names = sorted(set(map(detector_title, detectors)), key=str.casefold)
    places = range(1, len(names) + 1)
    lanes = [
        go.Scatter(
            x=list(places),
            y=[plain(name)] * len(names),
            mode="text",
            text="?",
            textfont={"color": TEAL if name == detector_title(detectors[0]) else NEUTRAL, "size": 16},
            hoverinfo="skip",
        )
        for name in names
    ]
    chart = figure(lanes, min(HEIGHT, 110 + 45 * len(names)), "Place: 1 is the best", showlegend=False)
    chart.update_xaxes(tickvals=list(places), showgrid=False).update_yaxes(autorange="reversed")
    return Picture(chart, f"The contestants, in the order of the alphabet. We follow {detector_title(detectors[0])}.")
