"""What labels are worth: to a classifier, and to a review that learns from them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from adlab.choosing.building import build
from adlab.core.arrays import ANOMALY, UNKNOWN
from adlab.datasets import Dataset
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


def review() -> Iterator[str]:
    fixed, learning = np.mean([_found(data) for data in shared_sets().values()], axis=0)
    yield f"Anomalies found in 50 reviews: {learning:.1f}, against {fixed:.1f} down a fixed ranking (target 25.4)"
