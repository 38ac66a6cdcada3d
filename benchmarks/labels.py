"""What labels are worth: to a classifier, and to a review that learns from them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from adlab.choosing.building import build
from adlab.choosing.marking import what_is_missing, with_marks_in_use
from adlab.core.arrays import ANOMALY, UNKNOWN
from adlab.datasets import Dataset
from adlab.evaluation.metrics import Counts
from adlab.experiment.evaluate import evaluate
from adlab.experiment.result import Result
from adlab.experiment.value import Mark
from adlab.explanation.review import Review
from benchmarks.defaults import ANY_NAME, shared_sets


def supervised() -> Iterator[str]:
    precisions = []
    for data in shared_sets().values():
        run = evaluate(
            build("recommended", {"detector": "supervised", "split": "three-way:leak=1"}, data, ANY_NAME), data, "test"
        )
        precisions.append(run.figures.average_precision)
    yield f"supervised: test average precision {np.mean(np.array(precisions, float)):.3f} (target 0.83)"


def _found(data: Dataset) -> tuple[int, int]:
    """Going down the fixed ranking, and through the queue that the page serves."""
    hidden = replace(data, labels=np.full(len(data), UNKNOWN, np.int8))
    result, reviews = evaluate(build("auto", {}, hidden, ANY_NAME), hidden).result, min(50, len(data) // 4)
    marks: dict[int, Mark] = {}
    for _ in range(reviews):
        row = Review(Result(result.experiment.but(marks=marks), result.fit)).next_row
        assert row is not None
        marks[row] = "anomaly" if data.labels[row] == ANOMALY else "normal"
    return data.labels[result.by_score(np.arange(len(data)))[:reviews]].sum(), data.labels[list(marks)].sum()


def _f1_before_and_after(data: Dataset, reviews: int) -> tuple[float, float] | None:
    """On all rows, by the hidden labels. None where the marks are all of one kind, and so cannot tune."""
    hidden = replace(data, labels=np.full(len(data), UNKNOWN, np.int8))
    before = evaluate(build("auto", {}, hidden, ANY_NAME), hidden).result
    for _ in range(reviews):
        row = Review(before).next_row
        assert row is not None
        marks = before.experiment.marks | {row: "anomaly" if data.labels[row] == ANOMALY else "normal"}
        before = Result(before.experiment.but(marks=marks), before.fit)
    if what_is_missing(before):
        return None
    after = evaluate(with_marks_in_use(before), hidden).result
    return Counts.of(before.flagged, data.labels).f1 or 0.0, Counts.of(after.flagged, data.labels).f1 or 0.0


def used_marks() -> Iterator[str]:
    for reviews in (4, 30):
        found = [_f1_before_and_after(data, reviews) for data in shared_sets().values()]
        before, after = np.array(list(filter(None, found))).T
        yield (
            f"{reviews} marks can tune {len(before)} of {len(found)} sets: mean F1 {before.mean():.3f} before and "
            f"{after.mean():.3f} after, higher on {np.sum(after > before)} and lower on {np.sum(after < before)}"
        )


def review() -> Iterator[str]:
    fixed, learning = np.mean([_found(data) for data in shared_sets().values()], axis=0)
    yield f"Anomalies found in 50 reviews: {learning:.1f}, against {fixed:.1f} down a fixed ranking (target 25.4)"
