"""The baselines that are rules, and the verdict on a detector that is one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.metrics import f1_score

import adlab
from adlab.experiment.evaluate import evaluate
from adlab.experiment.result import Result
from adlab.judging.ranking import judge_ranking
from adlab.judging.rivals import rivals
from adlab.judging.verdict import judge
from adlab.language.typed_rule import read_rule


def plant(rows=1500):
    """It fails when it is hot and loaded. Very cold rows are unusual, and harmless."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Heat": rng.normal(70, 10, rows), "Load": rng.normal(5, 1, rows)}).round(1)
    return frame.assign(label=((frame["Heat"] > 80) & (frame["Load"] > 5)).astype(int))


def noise(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(300, 8))).add_prefix("x").assign(label=1 * (rng.permutation(300) < 40))


def on_validation(result):
    return judge(judge_ranking(result.fit, False), result.flagged)


def rules_of(result):
    return [offer.rule for offer in result.verdict().offers]


def test_the_offers_figures_are_those_of_their_texts():
    result = adlab.run(plant(), detector="gaussian")
    rows, verdict = result.fit.split.test, result.verdict()
    assert [offer.name for offer in verdict.offers] == ["high Heat alone", "the short rule"]
    for offer in verdict.offers:
        flags = read_rule(offer.rule, result.data).flagged
        assert offer.f1 == pytest.approx(f1_score(result.data.labels[rows], flags[rows]))
    assert verdict.good is False
    assert verdict.better.rule == adlab.run(plant(), detector="short-rule").flag_when
    assert verdict.better.rule in result.summary()["verdict"]
    assert [each["rule"] for each in result.summary()["baselines"] if each["rule"]] == rules_of(result)


@pytest.mark.parametrize("split", ["three-way", "normal-only"])
def test_the_test_rows_change_no_rule(split):
    result = adlab.run(plant(), detector="gaussian", split=split)
    features = result.data.features.copy()
    features.iloc[result.fit.split.test] *= -1
    changed = evaluate(result.experiment, replace(result.data, features=features, table=features), shared=False).result
    assert rules_of(changed) == rules_of(result) != []


def test_the_offers_respect_what_the_user_knows():
    assert not any(
        "Heat above" in rule for rule in rules_of(adlab.run(plant(), detector="gaussian", only_low=["Heat"]))
    )
    formula = "Stress = min(Heat - 80, 10 * (Load - 5))"
    assert rules_of(adlab.run(plant(), detector="gaussian", columns=[formula])) == ["Stress above 0"]
    assert rules_of(adlab.run(plant(), detector="gaussian", where="Load above 5")) == ["Heat above 80"]


def test_a_rule_that_learnt_from_the_validation_rows_makes_no_claim_on_them():
    result = adlab.run(plant(), detector="gaussian", split="normal-only")
    assert [offer.standing for offer in on_validation(result).offers] == [None, None]
    assert "short rule" not in on_validation(result).sentence
    assert result.verdict().offers[1].standing == "worse"
    learnt = adlab.run(plant(), detector="short-rule", split="normal-only")
    assert on_validation(learnt).good is None
    assert "cannot tell how good it is" in on_validation(learnt).sentence
    assert learnt.verdict().good


@pytest.mark.slow
@pytest.mark.parametrize("split", ["three-way", "normal-only"])
def test_on_noise_a_learnt_rule_seldom_seems_good(split):
    trials, wins, beats_chance = 30, 0, 0
    for seed in range(trials):
        result = adlab.run(noise(seed), detector="gaussian", split=split, seed=seed)
        wins += any(offer.standing == "worse" for offer in on_validation(result).offers)
        run = evaluate(result.experiment.but(detector="short-rule"), result.data, shared=False)
        beats_chance += run.ok and on_validation(run.result).baselines[0].standing == "better"
    assert max(wins, beats_chance) <= binom.isf(0.001, trials, 0.05)


@pytest.mark.parametrize("options", [{"detector": "short-rule"}, {"flag_when": "Load above 5 and Heat above 80"}])
def test_a_rule_is_compared_neither_with_itself_nor_by_scores(options):
    result = adlab.run(plant(), **options)
    verdict = result.verdict(against=result.flag_when)
    assert [baseline.name for baseline in verdict.baselines] == ["chance", "high Heat alone", "flagging everything"]
    words = " ".join([verdict.text, verdict.in_plain_words, verdict.method, *verdict.table])
    assert [word for word in ("ROC", "score", "threshold", "detector") if word in words] == []
    assert verdict.good


def test_a_moved_limit_does_not_learn_the_rivals_again():
    result = adlab.run(plant(), flag_when="Heat above 85")
    fits = [
        evaluate(result.experiment.but(flag_when=f"Heat above {limit}"), result.data).result.fit for limit in (86, 87)
    ]
    assert rivals(fits[0]).short_rule is rivals(fits[1]).short_rule is not None


def test_limits_that_were_set_on_all_rows_earn_no_tick():
    result = adlab.run(plant(), flag_when="Load above 5 and Heat above 80")
    verdict = Result(result.experiment.but(counts_all_rows=True), result.fit).verdict()
    assert verdict.good is None
    assert "no test rows are untouched" in verdict.text


def test_without_labels_a_rule_gets_no_talk_of_seeds():
    frame = plant().drop(columns="label")
    assert adlab.run(frame, detector="gaussian").verdict().can_be_imitated
    for options in ({"detector": "short-rule"}, {"flag_when": "Heat above 90"}):
        result = adlab.run(frame, **options)
        assert "no labels to judge this rule by" in adlab.report(result)
        assert not result.verdict().can_be_imitated
