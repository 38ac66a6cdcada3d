"""The review's bounds, from the first mark on."""

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.explanation.review import Review, review_in_words

LINE = np.arange(100.0)[:, None] ** 2


def marked(result, marks, **fields):
    return adlab.Result(result.experiment.model_copy(update={"marks": marks, **fields}), result.fit)


def test_the_top_marks_alone_give_bounds():
    result = adlab.run(LINE, detector="gaussian", rule="alert-budget:alerts=30")
    top = result.alerts.tolist()
    result = marked(result, dict.fromkeys(top[:15], "anomaly") | dict.fromkeys(top[15:19], "normal"))
    precision, recall = Review(result).precision, Review(result).recall
    assert (precision.low, precision.high) == (15 / 30, 26 / 30) and (recall.low, recall.high) == (15 / 85, 1)
    assert "review of 19 rows, with 95% confidence, between 50% and 87% of the alerts" in review_in_words(result)
    assert not review_in_words(marked(result, {}))


def test_rows_that_are_left_out_are_not_reviewed():
    result = adlab.run(pd.DataFrame({"load": np.arange(129) * 1.5}), detector="gaussian", where="load above 180")
    marks = {}
    while (row := Review(marked(result, marks), measuring=True).next_row) is not None:
        marks[row] = "normal"
    assert sorted(marks) == list(range(121, 129))


@pytest.mark.slow
@pytest.mark.parametrize("way", ["queue", "picks real alerts", "picks false alarms"])
def test_the_bounds_cover_the_truth_after_any_number_of_marks(way):
    """A reviewer who also picks rows by their answer must not bend the bounds."""
    result = adlab.run(np.arange(400.0)[:, None] ** 2, detector="gaussian", rule="alert-budget:alerts=120")
    covered = np.zeros((200, 40, 2), bool)
    for seed in range(len(covered)):
        rng, marks = np.random.default_rng(seed), {}
        truth = rng.random(400) < np.where(result.flagged, rng.uniform(0.2, 0.9), rng.uniform(0, 0.2))
        precision, recall = truth[result.flagged].mean(), result.flagged[truth].mean()
        picks = rng.permutation(np.flatnonzero(result.flagged & (truth == (way == "picks real alerts")))).tolist()
        review = Review(marked(result, marks, seed=seed), measuring=True)
        for turn in range(covered.shape[1]):
            waiting = [row for row in picks if row not in marks]
            row = waiting[0] if way != "queue" and turn % 3 == 0 and waiting else review.next_row
            marks[row] = "anomaly" if truth[row] else "normal"
            review = Review(marked(result, marks, seed=seed), measuring=True)
            real, caught = review.precision, review.recall
            covered[seed, turn] = real.low <= precision <= real.high, caught.low <= recall <= caught.high
    print(way, covered.mean(axis=0).min(axis=0))
    assert covered.mean(axis=0).min() >= 0.95
