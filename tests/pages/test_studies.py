import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.detectors import base
from adlab.experiment import evaluate
from adlab.experiment.fit import Fit
from adlab.studies.scenarios import what_changes
from adlab.ui import state

QUICK = {"detectors": "gaussian|knn", "candidates": "gaussian|knn|ecod", "members": "gaussian|knn", "seeds": "3"}
QUICK |= {"preprocessing": "none|standard"}
VIEWS = [("compare", view) for view in ("side-by-side", "seeds", "disagreements", "objectives")]
VIEWS += [("components", view) for view in ("grid", "parameter", "ensemble", "without-labels", "spread", "rarity")]


def answers(visitor):
    assert not visitor.refusal
    found = re.findall('class="adlab-answer">([^<]*)', visitor.markup)
    assert found
    return found


def with_test_labels_flipped(data, is_test):
    return replace(data, labels=np.where(is_test, 1 - data.labels, data.labels).astype(data.labels.dtype))


@pytest.mark.parametrize("page, view", [each for each in VIEWS if each[1] not in ("disagreements", "rarity")])
def test_checking_on_the_test_rows_never_changes_what_is_named_best(visit, page, view):
    assert answers(visit(page, view=view, **QUICK)) == answers(visit(page, view=view, test="1", **QUICK))


def test_test_labels_change_no_choice_in_a_scenario(visit, monkeypatch):
    before = answers(visit("scenarios", **QUICK))
    data = adlab.load("sensor-stream")
    flipped = with_test_labels_flipped(data, np.arange(len(data)) >= len(data) / 2)
    monkeypatch.setattr(evaluate, "dataset", lambda choice: flipped)
    assert answers(visit("scenarios", test="1", **QUICK)) == before and "Severity" in before[0]


@pytest.mark.parametrize("view", ["quality", "fraud"])
def test_the_check_leaves_a_scenarios_answer(visit, view):
    assert answers(visit("scenarios", view=view, **QUICK)) == answers(visit("scenarios", view=view, test="1", **QUICK))


def test_the_chapters_comparison_is_one_click_away_and_in_the_url(visit):
    visitor = visit("compare")
    before, address = visitor.text, visitor.query
    assert "Gaussian (mean)" in before and "On the test rows" not in before
    checked = visitor.set("Check on the test rows", True).text
    reported = f"F1 is {adlab.run('wisconsin').test.f1:.2f} for Gaussian (mean)"
    assert reported in checked and reported in visitor.reloaded().text
    assert "On the test rows" not in visitor.go_to("compare", address).text


@pytest.mark.parametrize("view", ["side-by-side", "seeds"])
def test_the_contamination_control_never_refits(visit, monkeypatch, view):
    visitor = visit("compare", view=view, seeds="3", detectors="iforest")
    before = answers(visitor)
    monkeypatch.setattr(Fit, "_train", lambda *arguments: pytest.fail("It refitted."))
    assert answers(visitor.set("Contamination", 0.05)) != before


@pytest.mark.parametrize("page, view", [*VIEWS[:2], VIEWS[4], VIEWS[7], VIEWS[9], ("scenarios", "sequences")])
def test_a_detector_without_torch_gives_the_install_hint_while_the_others_finish(visit, monkeypatch, page, view):
    monkeypatch.setattr(base, "find_spec", lambda name: None)
    chosen = dict.fromkeys(["detectors", "candidates"], "gaussian|knn|goad")
    visitor = visit(page, view=view, **QUICK | chosen)
    assert "GOAD needs torch" in visitor.text and "undefined" not in " ".join(answers(visitor))


@pytest.mark.parametrize("check", ["0", "1"])
def test_a_sequence_whose_only_event_is_among_the_test_rows_names_no_best(visit, check):
    visitor = visit("scenarios", sequence="blood-pressure", test=check, **QUICK).unfold("goals")
    assert "Naming the best needs" in answers(visitor)[0]
    assert ("The table shows the test rows" in visitor.text) == (check == "1")


@pytest.mark.parametrize("page, view", [VIEWS[0], VIEWS[1], VIEWS[3], VIEWS[4], VIEWS[8]])
def test_without_validation_rows_nothing_is_chosen_on_the_test_rows(visit, monkeypatch, page, view):
    experiment = adlab.run("wisconsin", split="dte-paper").experiment
    monkeypatch.setattr(state, "experiment", lambda: experiment)
    text = visit(page, view=view, test="1", **QUICK).text
    assert "Naming the best needs" in text or "Too few seeds" in text


def test_detectors_that_share_a_threshold_method_are_shown_as_tuned_alike(visit):
    visitor = visit("compare", dataset="wine")
    assert visitor.widget("Both tuned").value and visitor.widget("Threshold method").value == "best-f1"
    assert answers(visitor) == answers(visitor.set("Both tuned", False))
    assert not visitor.reloaded().widget("Both tuned").value
    assert not visit("compare", dataset="wisconsin", preset="chapter").widget("Both tuned").value


def test_a_shared_contamination_moves_every_detector(visit):
    visitor = visit("compare", dataset="wine")
    visitor.set("Threshold method", "contamination")
    visitor.set("Contamination", 0.2)
    assert visitor.widget("Both tuned").value and "not a fair comparison" not in visitor.text


def test_a_scenario_writes_each_goal_in_its_own_unit(visit):
    table = visit("benchmark", view="scenarios", **QUICK).unfold("goals").markup
    assert re.search(r"<td>\d+%</td>\s*<td>\d+\.\d rows</td>", table)


def test_a_scenario_names_the_goal_that_picks_another_detector():
    table = pd.DataFrame({"roc-auc": [0.9, 0.8], "events": [1.0, 0.5], "delay": [9.0, 2.0]}, ["A", "B"])
    assert what_changes(table, ["events", "delay"]).endswith("agree on A. But the goal “Delay” picks B.")
    assert what_changes(table, ["delay", "events"]) == "ROC-AUC picks A, but “Delay” picks B."


def test_only_a_scenario_on_the_current_data_shares_the_experiment(visit):
    for sequence, is_shared in (("current", True), ("water-flow", False)):
        visitor = visit("scenarios", dataset="water-flow", sequence=sequence, **QUICK)
        assert not visitor.app.sidebar.selectbox
        assert ("dataset=water-flow" in visitor.click("Share").app.code[0].value) == is_shared
