from functools import cache

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from adlab.evaluation.metrics import Counts, intervals

TRIALS = 2000


@cache
def intervals_of(tp, fp, fn):
    return intervals(Counts(tp, fp, fn, 0))


def test_six_of_six_is_no_certainty():
    assert intervals_of(6, 0, 0)["recall"] == pytest.approx((0.025 ** (1 / 6), 1))
    assert intervals_of(37, 4, 9)["precision"] == pytest.approx(proportion_confint(37, 41, method="beta"))
    assert set(intervals_of(0, 0, 3)) == {"recall", "f1"}


@pytest.mark.slow
@pytest.mark.parametrize("sizes_are_fixed", [True, False])
@pytest.mark.parametrize("anomalies", [6, 20, 100])
def test_intervals_cover_the_truth(anomalies, sizes_are_fixed):
    rng = np.random.default_rng(0)
    for recall, false_alarms in [(0.3, 2), (0.6, 10), (0.9, 0.5), (0.9, 10), (0.99, 3)]:
        present = anomalies if sizes_are_fixed else rng.binomial(1000, anomalies / 1000, TRIALS)
        tp = rng.binomial(present, recall, TRIALS)
        fp = rng.binomial(1000 - present, false_alarms / (1000 - anomalies), TRIALS)
        caught = recall * anomalies
        truth = {
            "precision": caught / (caught + false_alarms),
            "recall": recall,
            "f1": 2 * caught / (caught + false_alarms + anomalies),
        }
        found = [intervals_of(*counts) for counts in np.column_stack([tp, fp, present - tp]).tolist()]
        for name, true in truth.items():
            low, high = np.array([each[name] for each in found if name in each]).T
            assert np.mean((low <= true) & (true <= high)) >= 0.93
            assert name != "recall" or np.median(high - low) < 2.2 / np.sqrt(anomalies)
