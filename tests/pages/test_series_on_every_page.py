"""The pages with `patterns` as the detector, and with the steps that set a row in its group or its time."""

import re

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.live.row_map import map_panel
from adlab.sharing import link

DERIVED = re.compile(r"over \d+ rows|less the usual")
QUICK = {"detectors": "gaussian,hbos", "candidates": "gaussian,hbos", "members": "gaussian,hbos", "seeds": "3"}
VIEWS = {
    "explain": ["row", "kinds", "review"],
    "compare": ["side-by-side", "seeds", "disagreements", "objectives", "fairness"],
    "components": ["grid", "parameter", "without-labels"],
    "scenarios": ["sequences"],
    "inside": [""],
    "data": [""],
    "threshold": ["map"],
}


@pytest.fixture(scope="module")
def patterns():
    return link.to_query(adlab.run("water-flow", detector="patterns").experiment)


def charts(visitor):
    return " ".join(chart.proto.spec for chart in visitor.app.get("plotly_chart"))


@pytest.mark.slow
@pytest.mark.parametrize("page, view", [(page, view) for page, views in VIEWS.items() for view in views])
def test_each_page_works_with_patterns(visit, patterns, page, view):
    settings = QUICK | ({"detectors": "patterns,gaussian"} if page == "compare" else {})
    assert not visit(page, **patterns, **settings, view=view).refusal


def test_explain_draws_the_signal_with_its_band_and_says_when_a_row_is_provisional(visit, patterns):
    visitor = visit("explain", **patterns, row="500")
    assert "Usual range" in charts(visitor) and "provisional" not in visitor.text
    assert "provisional" in visit("explain", **patterns, row=str(len(adlab.load("water-flow")))).text


def test_new_data_and_share_work_with_patterns(visit, patterns):
    visitor = visit("new-data", **patterns).click("Try unchanged")
    assert not visitor.refusal and "flagged" in visitor.text
    visitor = visit("threshold", **patterns).unfold("sql")
    next(button for button in visitor.app.button if button.label == "Share").click()
    assert not visitor.run().refusal


def test_compare_gives_the_other_detectors_steps_in_time(visit, patterns):
    assert "Trailing windows" in visit("compare", **patterns).text


def test_patterns_is_offered_only_with_a_time_column(visit):
    assert "patterns" in visit("data", dataset="water-flow").options("Detector")
    assert "patterns" not in visit("data", dataset="wine").options("Detector")


@pytest.mark.parametrize("page, view", [("explain", "row"), ("explain", "kinds"), ("data", "before")])
@pytest.mark.parametrize(
    "dataset, steps", [("water-flow", "usual-for-time,windows,standard"), ("cards", "within-group,standard")]
)
def test_no_derived_column_is_named(visit, page, view, dataset, steps):
    folds = {f"show-{key}": "1" for key in ("weights", "others", "similar", "alert-plot", "answering")}
    visitor = visit(page, dataset=dataset, steps=steps, view=view, **folds)
    drawn = charts(visitor) + " ".join(slider.label for slider in visitor.app.slider)
    assert not visitor.refusal and not DERIVED.search(visitor.text + drawn) and "for its" not in drawn


def test_the_map_of_two_signals_works_with_patterns():
    wave = np.sin(np.arange(400) / 9)
    noise = np.random.default_rng(0).normal(0, 0.1, (2, 400))
    table = pd.DataFrame(
        {"Time": pd.date_range("2024-01-01", periods=400, freq="h"), "A": wave + noise[0], "B": wave + noise[1]}
    )
    assert map_panel(adlab.run(table, detector="patterns").fit, ("A", "B"))
