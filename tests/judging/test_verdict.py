import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

import adlab
from adlab.core.errors import AdlabError
from adlab.evaluation.typed_rule import read_rule
from adlab.judging.verdict import ground, judge


def noise(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(400, 3)), columns=["a", "b", "days over limit"])
    return frame.assign(kind=rng.choice(["x", "Y"], 400), label=rng.permutation(400) < 50).astype({"label": int})


def on_validation(result):
    return judge(ground(result.fit, result.experiment.detector, 0, False), result.flagged)


def test_shuffled_labels_are_no_better_than_chance_even_for_the_best_of_several():
    sentences = []
    for seed in range(10):
        results = [adlab.run(noise(seed), detector=key, seed=seed) for key in ("gaussian", "knn", "hbos")]
        sentences.append(on_validation(max(results, key=lambda result: result.validation.roc_auc)).sentence)
    assert sum("no better than chance" in sentence for sentence in sentences) >= 9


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
    judged = ground(result.fit, result.experiment.detector, 0, with_test=False)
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
