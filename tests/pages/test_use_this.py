import re

import pytest

import adlab
from adlab.experiment.evaluate import evaluate
from adlab.sharing import link

QUICK = {"detectors": "gaussian|knn", "candidates": "gaussian|knn", "members": "gaussian|knn", "preprocessing": "none"}


@pytest.mark.parametrize("view", ["grid", "parameter", "ensemble", "without-labels"])
def test_a_cell_shows_the_figures_of_the_experiment_that_it_adopts(visit, view):
    start = adlab.run("wisconsin", seed=7).experiment
    visitor = visit("components", view=view, **QUICK, **link.to_query(start))
    shown = visitor.text
    adopted = visitor.click("Use this").experiment
    assert visitor.page == "threshold" and adopted.seed == 7
    result = evaluate(adopted, adlab.load("wisconsin")).result
    assert f"{result.validation.tp} caught, {result.validation.fn} missed" in shown
    assert not result.why_rule_unusable


def test_compare_keeps_a_threshold_that_was_set_by_hand(visit):
    start = adlab.run("wisconsin", preset="recommended", detector="knn", rule="manual:value=2.5").experiment
    visitor = visit("compare", **link.to_query(start))
    assert "score > 2.5" in visitor.text
    assert visitor.click("Use this: kNN").experiment == start


def test_compare_says_when_two_detectors_give_the_same_ranking(visit):
    start = adlab.run("wisconsin", preset="recommended", detector="ensemble:members=knn").experiment
    assert "same ranking" in visit("compare", detectors="ensemble|knn", **link.to_query(start)).text
    assert "same ranking" not in visit("compare").text


@pytest.mark.parametrize("view", ["side-by-side", "seeds", "objectives"])
def test_the_supervised_yardstick_is_never_named_best(visit, view):
    visitor = visit("compare", view=view, seeds="3", detectors="gaussian|supervised")
    [answer] = re.findall('class="adlab-answer">([^<]*)', visitor.markup)
    assert "Gaussian" in answer and "upervised" not in answer
    assert "only for comparison" in visitor.text and "judged on other rows" not in visitor.text


def test_a_columns_name_stays_text_on_its_button(visit):
    rows = [f"{row % 7 + 9 * (row % 10 == 0)},{row % 5},{int(row % 10 == 0)}" for row in range(200)]
    raw = "\n".join(["*risk*,size,label", *rows])
    visitor = visit().upload("risks.csv", raw.encode())
    scored = visitor.experiment.but(detector="scores:column=*risk*")
    visitor.go_to("compare", link.to_query(scored))
    assert r"Use this: Column \*risk\*" in [button.label for button in visitor.app.button]
