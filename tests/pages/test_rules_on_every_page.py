"""A rule as the detector, and what the user knows, on the verdict and on the pages that try other detectors."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import adlab
from adlab.experiment.evaluate import dataset, evaluate
from adlab.sharing import link
from adlab.studies import components, trials

KNOWN = {"columns": ["Ratio = TSH / FTI"], "where": "Age above 30", "only_high": ["TSH"]}
slow = partial(pytest.param, marks=pytest.mark.slow)
VIEWS = {
    "compare": ["side-by-side", "seeds", "disagreements", "objectives", "fairness"],
    "components": ["grid", "parameter", "without-labels", "spread", slow("ensemble"), slow("rarity")],
}
QUICK = {"detectors": "gaussian,hbos", "candidates": "gaussian,hbos", "members": "gaussian,hbos", "seeds": "3"}


def result_of(experiment):
    return evaluate(experiment, dataset(experiment.dataset)).result


def query_of(*arguments, **options):
    return link.to_query(adlab.run(*arguments, **options).experiment)


@pytest.fixture(scope="module", params=[{"detector": "short-rule"}, {"flag_when": "Ratio above 0.2"}], ids=str)
def with_a_rule(request):
    return query_of("hypothyroid", **KNOWN, **request.param)


def test_one_click_in_plain_words_gives_a_rule_that_beats_the_gaussian(visit):
    visitor = visit(dataset="hypothyroid", plain="1")
    before, gaussian = visitor.query, result_of(visitor.experiment)
    assert (gaussian.experiment.detector.key, gaussian.validation.tp, gaussian.validation.fn) == ("gaussian", 8, 22)
    promised = visitor.text
    rule = result_of(visitor.click("Use this rule").experiment)
    assert visitor.query["plain"] == "1"
    assert f"“{rule.flag_when}” catches {rule.validation.tp} of 30, with {rule.validation.fp} false" in promised
    assert "TSH above" in rule.flag_when
    for rows in (gaussian.fit.split.validation, gaussian.fit.split.test):
        ours, theirs = (f1_score(rule.data.labels[rows], each.flagged[rows]) for each in (rule, gaussian))
        assert ours > theirs + 0.3
    assert visitor.go_to("threshold", before).experiment == gaussian.experiment


def test_the_best_column_can_be_used_with_its_cut_off(visit):
    visitor = visit(dataset="hypothyroid").unfold("verdict", "test-rows")
    offered = visitor.text
    visitor.app.button(key="use-baseline-0").click()
    result = result_of(visitor.run().experiment)
    assert result.flag_when.startswith("FTI below")
    assert f"“{result.flag_when}” catches {result.validation.tp} of 30" in offered


def test_without_labels_the_verdict_offers_an_imitation(visit):
    frame = pd.DataFrame(np.random.default_rng(0).normal(50, 1, (400, 2)).round(2), columns=["Heat", "Load"])
    frame.loc[:19, "Heat"] += np.linspace(10, 40, 20)
    visitor = visit("data").upload("plant.csv", frame.to_csv(index=False).encode()).open("threshold")
    detector = visitor.experiment.detector
    visitor.click("Imitate it")
    assert (visitor.experiment.detector.key, visitor.experiment.imitates) == ("short-rule", detector)
    assert "imitates another method" in visitor.text
    assert not any(button.label.startswith("Imitate") for button in visitor.app.button)
    for page in ("compare", "components"):
        assert not visitor.open(page).refusal


@pytest.mark.parametrize("view", VIEWS["compare"])
def test_compare_sets_a_rule_beside_detectors(visit, with_a_rule, view):
    detectors = f"{with_a_rule['detector']},gaussian"
    visitor = visit("compare", **with_a_rule, view=view, detectors=detectors, seeds="3", alike="1")
    assert not visitor.refusal
    assert "not a fair comparison" not in visitor.text
    if view == "side-by-side":
        assert result_of(visitor.experiment).flag_when in visitor.text
        known = visitor.experiment.knowledge
        assert visitor.click("Use this: Gaussian").experiment.knowledge == known


@pytest.mark.slow
@pytest.mark.parametrize("view", VIEWS["components"])
def test_components_uses_a_detector_in_place_of_a_rule(visit, view):
    query = query_of("hypothyroid", **KNOWN, flag_when="Ratio above 0.2")
    visitor = visit("components", **query, **QUICK, view=view, preprocessing="standard")
    assert not visitor.refusal
    assert "this study uses Gaussian" in visitor.text


def test_a_sampled_study_uses_only_the_kept_rows():
    result = adlab.run("hypothyroid", detector="gaussian", **KNOWN)
    plan = components.Plan([0], most_rows=500)
    _, rows = components.sample(result.experiment, result.data, plan)
    assert len(rows) == 500
    assert rows.features["Age"].min() > 30
    assert "Ratio" in rows.features
    [trial] = trials.over_seeds(result.experiment, result.data, [0], 500)
    assert not trial.message


@pytest.mark.parametrize("page", ["failures", "benchmark", "scenarios"])
def test_pages_with_their_own_data_work_beside_a_rule(visit, with_a_rule, page):
    assert not visit(page, **with_a_rule, detectors="gaussian").refusal


def test_how_detectors_work_shows_a_rule_in_place_of_a_score(visit, with_a_rule):
    visitor = visit("inside", **with_a_rule)
    assert result_of(visitor.experiment).flag_when in visitor.text
    assert "This row meets it" in visitor.text


def test_a_scenario_on_the_current_data_keeps_what_the_user_knows(visit):
    column = adlab.run("sensor-stream", detector="gaussian").data.features.columns[0]
    query = query_of("sensor-stream", columns=[f"Twice = 2 * {column}"], only_high=[column], flag_when="Twice above 9")
    visitor = visit("scenarios", **query, sequence="current", detectors="gaussian")
    assert visitor.click("Use this").experiment.knowledge.columns == (f"Twice = 2 * {column}",)
    assert not visitor.open("components", view="rarity", detectors="gaussian").refusal


def test_a_challenge_takes_a_short_rule_and_refuses_a_rule_for_other_data(visit):
    visitor = visit("challenge", **query_of("hypothyroid", flag_when="TSH above 6")).click("Play a practice")
    assert "does not fit this round's rows" in visitor.set("Nickname", "Me").click("Submit the sidebar").refusal
    visitor.click("Explore the training rows").open("threshold").set("Detector", "short-rule")
    assert "4 entries left" in visitor.open("challenge").click("Submit the sidebar").text
