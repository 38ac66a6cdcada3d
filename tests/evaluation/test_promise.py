import numpy as np
import pandas as pd
import pytest
import scipy

import adlab
from adlab.core.scale import SCORE
from adlab.evaluation.costs import Costs
from adlab.evaluation.promise import Promise
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Evidence, false_alarm_rate
from adlab.ui.widgets.control import moved
from benchmarks.promise import DETECTORS, share_broken


def threshold_for(normal_scores, rate):
    evidence = Evidence(Sweep.of(normal_scores, np.zeros(len(normal_scores), int)), True, normal_scores, SCORE, Costs())
    return false_alarm_rate(evidence, rate, 0.95).score


def table(rows, anomalies):
    values = np.random.default_rng(0).normal(size=(rows, 2))
    values[:anomalies] += 4
    return pd.DataFrame(
        {"Flow": values[:, 0], "Heat": values[:, 1], "label": (np.arange(rows) < anomalies).astype(int)}
    )


def test_the_published_counts():
    assert [Promise(0.01, 0.95, rows).holds for rows in (298, 299)] == [False, True]
    assert [Promise(0.01, 0.95, rows).allowed_false_alarms for rows in (299, 1000)] == [0, 4]


def test_exactly_the_allowed_rows_are_flagged():
    scores = np.arange(1000.0)
    assert np.sum(scores > threshold_for(scores, 0.01)) == 4


def test_rows_that_tie_across_the_limit_all_pass():
    scores = np.append(np.zeros(992), [1, 1, 1, 1, 1, 1, 2, 3])
    assert np.sum(scores > threshold_for(scores, 0.01)) == 2


@pytest.mark.parametrize("scores", [scipy.stats.norm(), scipy.stats.poisson(30)], ids=["distinct", "tied"])
def test_the_true_rate_is_rarely_above_the_promised_one(scores):
    samples = scores.rvs((1000, 400), np.random.default_rng(0)).astype(float)
    broken = scores.sf([threshold_for(sample, 0.05) for sample in samples]) > 0.05
    assert scipy.stats.binomtest(broken.sum(), len(broken), 0.05, "greater").pvalue > 0.01


@pytest.mark.slow
@pytest.mark.parametrize("detector", DETECTORS)
def test_the_promise_is_kept_for_a_fitted_detector(detector):
    trials = 300
    broken = round(trials * share_broken(detector, trials))
    assert scipy.stats.binomtest(broken, trials, 0.05, "greater").pvalue > 0.01


def test_too_few_rows_give_the_strictest_threshold_and_say_how_many_are_needed():
    nouns = {"rows": "patients", "anomalous": "ill", "normal": "healthy"}
    start = adlab.run(table(550, 50), detector="gaussian", rule="false-alarm-rate").experiment.but(nouns=nouns)
    result = adlab.run(table(550, 50), experiment=start)
    assert result.validation.fp == 0
    assert any("needs 299 healthy patients" in note and "there are 100" in note for note in result.notes)


def test_it_works_without_anomalies_and_keeps_the_test_rows_out():
    result = adlab.run(table(5000, 0), detector="gaussian", split="three-way", rule="false-alarm-rate")
    assert (result.promise.holds, result.promise.normal_rows, result.validation.fp) == (True, 1000, 4)
    expected = scipy.stats.binomtest(result.test.fp, 1000).proportion_ci()
    assert result.summary()["test"]["intervals"]["false_alarm_rate"] == pytest.approx(tuple(expected))


def test_training_rows_promise_nothing():
    result = adlab.run(table(2000, 50), detector="knn", split="dte-paper", rule="false-alarm-rate")
    assert "there are 0" in result.promise_in_words


def test_rows_that_chose_the_detector_promise_nothing():
    by_auto = adlab.run(table(2000, 50), preset="auto", rule="false-alarm-rate")
    named = adlab.run(table(2000, 50), detector="gaussian", rule="false-alarm-rate")
    compared = adlab.run(table(2000, 50), experiment=named.experiment.but(own=["compared"]))
    assert named.promise.holds
    assert "choose the method" in by_auto.promise_in_words
    assert "choose the method" in compared.promise_in_words


def test_a_series_promises_nothing():
    times = pd.date_range("2024-01-01", periods=2000, freq="h")
    series = table(2000, 50).assign(Time=times, Flow=np.sin(np.arange(2000) / 20))
    result = adlab.run(series, detector="gaussian", steps="windows", rule="false-alarm-rate")
    assert "form a series" in result.promise_in_words


def test_a_new_rate_keeps_the_confidence():
    start = adlab.run("wisconsin", rule="false-alarm-rate:confidence=0.99").experiment
    assert moved(start, {"rule": "false-alarm-rate", "setting": 0.05}).rule.params == {"rate": 0.05, "confidence": 0.99}


def test_marks_that_stand_in_for_labels_promise_nothing():
    start = adlab.run(table(2000, 50), detector="gaussian", rule="false-alarm-rate")

    def with_mark_on(row):
        return adlab.run(table(2000, 50), experiment=start.experiment.but(knowledge={"marks": {int(row): "normal"}}))

    assert "marked by hand" in with_mark_on(start.fit.split.train[-1]).promise_in_words
    assert with_mark_on(start.fit.split.test[-1]).promise.holds


def test_a_rule_has_no_threshold_to_promise_with():
    start = adlab.run(table(2000, 50), detector="gaussian", rule="false-alarm-rate").experiment
    assert adlab.run(table(2000, 50), experiment=start.but(detector="rule", flag_when="Flow above 0")).promise is None


def test_hcv_has_too_few_healthy_rows_for_one_percent(shared):
    result = adlab.run(shared / "files" / "hcv.csv", rule="false-alarm-rate:rate=0.01:confidence=0.95")
    assert "needs 299 normal cases" in result.promise_in_words
