"""What a page says and shows is true of the experiment on screen."""

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.sharing import link
from adlab.studies import components


def test_auto_stays_on_other_data_once_it_is_chosen(visit):
    visitor = visit(dataset="wine").set("Recipe", "auto").set("Dataset", "thyroid-function")
    assert visitor.experiment == adlab.run("thyroid-function", preset="auto").experiment


def test_leaving_the_auto_of_an_upload_is_said(visit, hostile_file):
    visitor = visit().upload(hostile_file.name, hostile_file.read_bytes()).set("Dataset", "wine")
    assert "starts with the recipe “Recommended”" in visitor.text


def test_a_step_that_ends_the_chapters_sweep_says_so(visit):
    assert "“Best F1” now sets the threshold, in place of “Chapter's sweep”" in visit().set("Steps", ["log"]).text


def test_the_sidebar_lists_steps_as_they_run(visit):
    visitor = visit(dataset="cards").set("Steps", ["log", "within-group"])
    assert visitor.experiment.steps_text == "within-group,log" and "cannot run as they are listed" in visitor.text


def test_use_this_drops_autos_sentence_and_keeps_the_detectors_settings(visit, hostile_file):
    visitor = visit().upload(hostile_file.name, hostile_file.read_bytes())
    chosen, own = visitor.experiment, visitor.experiment.but(detector="knn:neighbours=9")
    cell = {"view": "grid", "preprocessing": "robust", "detectors": "knn"}
    assert "Auto chose" not in visitor.go_to("components", link.to_query(chosen) | cell).click("Use this").text
    adopted = visitor.go_to("components", link.to_query(own) | cell).click("Use this").experiment
    assert (adopted.steps_text, adopted.detector) == ("robust", own.detector)


@pytest.mark.parametrize("view", ["side-by-side", "seeds", "disagreements"])
def test_a_threshold_set_by_hand_is_named_as_an_unequal_footing(visit, view):
    query = link.to_query(adlab.run("wisconsin", preset="recommended", rule="manual:value=1e-200").experiment)
    query |= {"view": view, "seeds": "3", "detectors": "gaussian|ecod"}
    text = visit("compare", **query).text
    assert "not a fair comparison" in text and "“By hand” for Gaussian" in text and "lead is clear" not in text
    assert "not a fair comparison" not in visit("compare", alike="1", **query).text


def test_components_gives_the_whole_datas_figure_for_a_long_series(monkeypatch):
    monkeypatch.setattr(components, "MOST_ROWS", 200)
    rows = np.arange(1500)
    stuck = rows % 150 > 135
    signal = pd.Series(np.sin(rows / 3) + np.random.default_rng(0).normal(0, 0.1, 1500)).mask(stuck).ffill()
    table = pd.DataFrame({"Time": rows, "Flow": signal, "label": stuck * 1})
    result = adlab.run(table, steps="windows:longest=6,standard", detector="knn", split="in-order")
    cells = components.grid(result.experiment, result.data, [result.experiment.steps_text], ["knn"])
    [mean] = components.summarised(cells, ["steps", "detector"], "validation")["mean"]
    assert mean == pytest.approx(result.validation.roc_auc)
    assert mean > 0.8
