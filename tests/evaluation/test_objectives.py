"""Each objective on a case worked by hand."""

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.evaluation import objectives
from adlab.studies.objectives import OBJECTIVES, against_roc_auc, disguised_recall, noisy_roc_auc


def flags(text):
    return np.array([mark == "x" for mark in text])


def test_events_and_their_delays():
    delays = objectives.event_delays(flags("x..xx.....x"), flags(".xxxx.xx..x"))
    np.testing.assert_array_equal(delays, [2, np.nan, 0])


def test_severity_ndcg():
    found = objectives.severity_ndcg(np.array([4, 3, 2, 1.0]), np.array([1, 10, 0, 0.0]))
    assert found == pytest.approx((1 + 10 / np.log2(3)) / (10 + 1 / np.log2(3)))


def test_causes_covered():
    causes = pd.Series(["b", "a", None, "a", "c"])
    assert objectives.causes_covered(np.array([2, 5, 3, 4, 1.0]), causes).tolist() == [1, 1, 1, 2, 3]


def test_risk_and_its_error():
    risk = objectives.risks(np.array([0, 2.5, 9]), np.array([1, 2, 3, 4.0]), flags(".x.x"))
    assert risk.tolist() == [0, 0.5, 1]
    assert objectives.brier(risk, flags(".xx")) == pytest.approx(0.25 / 3)


def test_rates_by_group():
    table = objectives.rates_by_group(flags("xx..x."), np.array([1, 0, 1, 0, 0, 0]), pd.Series(list("aaaabb")))
    assert table.iloc[0].tolist() == ["a", 4, 0.5, 2, 0.5, 0.5]
    assert table.iloc[1].tolist()[:5] == ["b", 2, 0.5, 0, 0.5] and pd.isna(table.iloc[1, 5])


@pytest.fixture
def stream():
    """Training values are 0 and ±1, and a value over 3 away from them is flagged. The test rows are the last eight."""
    values = [-1, 0, 1, 0, -1, 0, 1, 0, 0, 2, 6, 0, 20, 0, 0, 5]
    table = pd.DataFrame({"time": range(16), "value": values, "label": [0] * 8 + [0, 1, 1, 0, 1, 0, 0, 0]})
    return adlab.run(
        table, steps="none", split="in-order:train=0.5:validation=0", detector="knn:neighbours=1", rule="manual:value=3"
    )


def test_objectives_of_a_result(stream):
    values = {key: OBJECTIVES[key].build(stream, "test") for key in ("roc-auc", "events", "delay", "drift")}
    assert values == pytest.approx({"roc-auc": 14 / 15, "events": 1, "delay": 0.5, "drift": 0.5})
    assert [disguised_recall(stream, "test", share) for share in (0, 0.5, 1)] == pytest.approx([2 / 3, 1 / 3, 0])
    assert noisy_roc_auc(stream, "test", 0) == pytest.approx(14 / 15)
    assert noisy_roc_auc(adlab.run("blob"), "test", 20) < 0.8 < noisy_roc_auc(adlab.run("blob"), "test", 0)


def test_latency_is_the_median_time_in_milliseconds(stream, monkeypatch):
    ticks = iter(np.arange(100) * 0.002)
    monkeypatch.setattr("adlab.studies.objectives.time", type("Clock", (), {"perf_counter": lambda: next(ticks)}))
    assert OBJECTIVES["latency"].build(stream, "test") == pytest.approx(2)


def test_the_verdict_knows_which_way_is_better():
    table = pd.DataFrame({"roc-auc": [0.9, 0.8], "delay": [5, 1], "events": [1, 1]}, ["A", "B"])
    assert against_roc_auc(table, "delay") == "ROC-AUC picks A, but “Delay” picks B."
    assert "agree on A" in against_roc_auc(table, "events")
