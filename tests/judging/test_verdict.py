import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

import adlab
from adlab.choosing.auto import CANDIDATES
from adlab.core.errors import AdlabError
from adlab.judging.levels import RECIPES_TRIED
from adlab.judging.ranking import judge_ranking
from adlab.judging.verdict import judge
from adlab.language.typed_rule import read_rule


def noise(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(400, 3)), columns=["a", "b", "days over limit"])
    return frame.assign(kind=rng.choice(["x", "Y"], 400), label=rng.permutation(400) < 50).astype({"label": int})


def on_validation(result):
    return judge(judge_ranking(result.fit, False), result.flagged)


def test_shuffled_labels_are_no_better_than_chance_even_for_the_best_of_several():
    sentences = []
    for seed in range(10):
        results = [adlab.run(noise(seed), detector=key, seed=seed) for key in ("gaussian", "knn", "hbos")]
        sentences.append(on_validation(max(results, key=lambda result: result.validation.roc_auc)).sentence)
    assert sum("no better than chance" in sentence for sentence in sentences) >= 9


@pytest.mark.slow
def test_shuffled_labels_are_no_better_than_chance_with_auto():
    sentences = [on_validation(adlab.run(noise(seed), seed=seed)).sentence for seed in range(10)]
    assert sum("no better than chance" in sentence for sentence in sentences) >= 9


def test_a_typed_rule_is_measured_as_scikit_learn_does():
    result = adlab.run("hypothyroid")
    rule, rows = result.verdict("tsh ABOVE 6").baselines[-1], result.fit.split.test
    labels, flags = result.data.labels[rows], result.data.features["TSH"].iloc[rows] > 6
    expected = [measure(labels, flags) for measure in (roc_auc_score, average_precision_score, f1_score)]
    assert [rule.roc_auc, rule.average_precision, rule.f1] == pytest.approx(expected)
    assert "the rule “TSH &gt; 6”" in adlab.report(result, "TSH > 6")


def test_plain_words_give_a_typed_rules_own_counts():
    result = adlab.run("hypothyroid")
    rows = result.fit.split.validation
    ill, flags = result.data.labels[rows] == 1, (result.data.features["TSH"].iloc[rows] > 6).to_numpy()
    judged = judge_ranking(result.fit, with_test=False)
    words = judge(judged, result.flagged, read_rule("TSH above 6", result.data)).in_plain_words
    assert "the rule “TSH above 6” may do as well or better" in words
    assert f"catches {np.sum(flags & ill)} of {ill.sum()}, with {np.sum(flags & ~ill)} false alarms" in words


def test_a_single_column_beats_the_gaussian_on_hypothyroid():
    result = adlab.run("hypothyroid")
    rows = np.append(result.fit.split.train, result.fit.split.validation)
    numbers = result.data.features.select_dtypes("number").iloc[rows]
    areas = numbers.fillna(numbers.median()).apply(lambda column: roc_auc_score(result.data.labels[rows], column))
    best = (areas - 0.5).abs().idxmax()
    assert re.search(rf"worse than (high|low) {best} alone", on_validation(result).sentence)
    assert f"{best} alone" in result.summary()["verdict"]


def test_a_category_that_gives_the_label_away_is_named():
    frame = noise(0)
    frame.loc[frame["label"] == 1, "kind"] = "z"
    verdict = adlab.run(frame, detector="knn").verdict()
    assert verdict.baselines[1].name == "kind alone" and "kind may reveal the label" in verdict.text


def test_without_labels_clear_outliers_stay_on_top():
    frame = noise(0)[["a", "b"]]
    frame.iloc[:20] = np.random.default_rng(1).uniform(20, 40, (20, 2))
    summary = adlab.run(frame, detector="gaussian").summary()
    assert summary["baselines"] == [] and "100% with other seeds" in summary["verdict"]


def test_rules_are_read_or_refused():
    data = adlab.run(frame := noise(0), detector="gaussian").data
    expected = (frame["days over limit"] >= 1) | ((frame["a"] < -0.5) & (frame["kind"] == "Y"))
    assert read_rule("Days over limit is at least 1 OR a<-.5 and kind is y", data).flagged.tolist() == expected.tolist()
    assert read_rule("kind is not x", data).flagged.tolist() == (frame["kind"] != "x").tolist()
    for bad in ("a", "a above", "a > nan", "c > 1", "kind > 1", "kind is q", "a > 1 and", "label = 1", "print(1)"):
        with pytest.raises(AdlabError):
            read_rule(bad, data)


def test_the_verdict_allows_for_every_recipe_of_auto():
    assert len(CANDIDATES) == RECIPES_TRIED


def test_the_best_column_may_be_two_sided():
    result = adlab.run(Path(__file__).parent / "two-sided.csv")
    column = judge_ranking(result.fit, with_test=True).column
    assert (column.name, column.side) == ("Voltage", "both")
    assert column.middle == pytest.approx(230, abs=1)
    assert "no better than Voltage outside a range alone" in result.verdict().sentence


def sensors(seed, incident_starts, size, rows=4000):
    """Six smooth signals. Each incident lifts one of them, in turn, for 15 rows."""
    values = lfilter([0.44], [1, -0.9], np.random.default_rng(seed).normal(size=(rows, 6)), axis=0)
    labels = np.zeros(rows, int)
    for number, start in enumerate(incident_starts):
        values[start : start + 15, number % 6] += size
        labels[start : start + 15] = 1
    times = pd.date_range("2024-01-01", periods=rows, freq="min")
    return pd.DataFrame(values, columns=list("abcdef")).assign(time=times, label=labels)


def in_order(frame, **options):
    return adlab.run(frame, detector="gaussian", split="in-order", **options)


@pytest.mark.slow
def test_incidents_placed_at_random_in_a_smooth_series_seldom_beat_chance():
    frames = (sensors(seed, np.random.default_rng(seed).integers(1000, size=25), 0, 1015) for seed in range(40))
    assert sum(in_order(frame).verdict().baselines[0].standing == "better" for frame in frames) <= 5


def test_a_good_detector_earns_a_tick_on_a_series_with_several_incidents():
    assert in_order(sensors(0, range(2430, 3980, 50), 8)).verdict().good


def test_one_incident_is_one_case():
    result = in_order(sensors(0, [2600, 3600], 8), rule="contamination:share=0.01")
    assert (result.test.tp, result.test.fn) == (15, 0)
    assert result.summary()["test"]["intervals"]["recall"] == pytest.approx((0.025, 1), abs=0.01)
    assert result.verdict().good is None
    assert "With anomalies in only 1 stretch of time" in result.verdict().sentence


def test_rows_that_cannot_tell_get_no_cross():
    verdict = in_order(sensors(0, [2600, 3600], 0)).verdict()
    assert verdict.good is None
    assert "cannot tell a good detector from a lucky one" in verdict.sentence


def test_test_rows_without_anomalies_confirm_no_tick():
    frame = sensors(0, range(2410, 3180, 50), 8)
    frame.loc[3200:, "a"] += 20
    result = in_order(frame)
    assert on_validation(result).good
    assert result.verdict().good is None
    assert "cannot confirm this. Of them, 100.0% are flagged" in adlab.report(result)
    assert "cannot confirm this" in adlab.report(result, plain=True)


def test_it_is_said_when_nearly_every_row_is_flagged():
    result = adlab.run("blood-pressure", detector="gaussian")
    said = f"Nearly every row is flagged ({result.flagged.mean():.0%} of all rows)"
    assert said in result.summary()["verdict"]
    plain = f"Nearly everything is flagged ({result.flagged.mean():.0%})"
    assert plain in on_validation(result).in_plain_words
    assert plain in adlab.report(result, plain=True)
    assert "Nearly every" not in adlab.run("wine").verdict().text
