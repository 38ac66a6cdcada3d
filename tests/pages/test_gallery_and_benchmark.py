from pathlib import Path

import pytest

import adlab
from adlab.benchmarking import remembered, results
from adlab.detectors import DETECTORS
from adlab.experiment.queue import WorkQueue
from adlab.live.surface import surface
from adlab.teaching import gallery

SAMPLE = (Path(__file__).parents[1] / "samples" / "results-1.csv").read_bytes()


def test_a_case_opens_on_the_other_pages(visit):
    visitor = visit("failures", case="gap", **{"gap-distance": "9.0"}).click("Open this case")
    assert "<h1>Threshold" in visitor.markup
    assert (visitor.experiment.dataset.key, visitor.experiment.dataset.params["distance"]) == ("gap", 9)


def test_the_annulus_opens_as_it_was_seen(visit):
    visitor = visit("failures", **{"annulus-detectors": "knn", "annulus-added": "1,1|2,2"}).click("Open this case")
    seen = gallery.outcome_of(gallery.CASES["annulus"].experiment("knn"), [(1, 1), (2, 2)])
    opened = adlab.run(experiment=visitor.experiment)
    assert opened.data.features.tail(2).to_numpy().tolist() == [[1, 1], [2, 2]]
    assert (opened.validation.tp, opened.validation.fn, opened.validation.fp) == (1, 0, seen.false_alarms)


@pytest.mark.parametrize("case", gallery.CASES.values(), ids=gallery.CASES)
@pytest.mark.parametrize("is_every_detector", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_pictures_marks_equal_its_verdict(case, is_every_detector):
    entries = [entry for entry in DETECTORS if not (entry.supervised or not entry.takes_steps)]
    every = [f"{entry.key}:epochs=2" if entry.neural else entry.key for entry in entries]
    for detector in every if is_every_detector else case.detectors:
        outcome = gallery.outcome(case, detector)
        marks = {name: len(points) for name, points in surface(outcome)["rows"].items()}
        anomalies = marks["caught"] + marks["missed"]
        opening = (
            f"Catches {marks['caught']} of {anomalies}," if anomalies > 1 else ("Misses", "Catches")[marks["caught"]]
        )
        assert outcome.verdict.startswith(opening) and f"with {marks['false alarm']} false alarm" in outcome.verdict


@pytest.mark.slow
@pytest.mark.parametrize("case", gallery.CASES)
def test_every_case_draws(visit, case):
    visitor = visit("failures", case=case)
    assert "Fooled: " in visitor.text and not visitor.refusal


@pytest.mark.slow
def test_the_overview_names_the_best_detector(visit):
    assert f"of {len(gallery.CASES)}, by " in visit("failures", case="all").text


def test_added_rows_in_a_link_train_the_detector(visit):
    link = {"annulus-detectors": "knn", "click": "add"}
    assert "Not fooled: kNN" in visit("failures", **link).text
    visitor = visit("failures", **link, **{"annulus-added": "|".join(f"0.0{step},0.01" for step in range(6))})
    assert "Fooled: kNN" in visitor.text
    assert visitor.click("Add a training row").query["annulus-added"].count("|") == 6
    assert "Not fooled: kNN" in visitor.click("Clear").text


def test_an_added_row_moves_no_other_row():
    experiment = gallery.CASES["contaminated"].experiment("knn")
    plain, added = gallery.outcome_of(experiment).fit, gallery.outcome_of(experiment, [(1.0, 2.0)]).fit
    for part, extra in (("train", [[1, 2]]), ("validation", []), ("test", [])):
        before, after = (fit.data.features.to_numpy()[fit.split.named[part]].tolist() for fit in (plain, added))
        assert after == before + extra


def test_a_slice_is_in_the_link(visit):
    visitor = visit("benchmark").set("View", "slices")
    whole = visitor.text
    visitor.set("Metric", "average_precision").set("Slice by", "Size")
    assert visitor.text != whole and visit("benchmark", **visitor.query).text == visitor.text


@pytest.mark.slow
def test_a_small_benchmark_runs_in_the_page_and_outlives_a_reload(visit):
    visitor = visit("benchmark", view="own").set("Datasets", ["wine", "blob"]).click("Run on")
    assert "On 2 datasets" in visitor.text and "too few datasets" in visitor.text
    assert "On 2 datasets" not in visit("benchmark", **visitor.query).text
    visitor = visitor.reloaded()
    assert "On 2 datasets" in visitor.text
    assert "On 2 datasets" not in visitor.click("Remove these").reloaded().text


def test_results_that_are_too_large_leave_the_earlier_ones(visit, monkeypatch):
    visitor = visit("benchmark", view="own").upload("runs.csv", SAMPLE, "A results file")
    monkeypatch.setattr(remembered, "MOST_RUNS", 10)
    visitor.upload("more.csv", results.stored().head(11).to_csv(index=False).encode(), "A results file")
    assert "too large" in visitor.refusal and "1 of 2 runs failed" in visitor.text


def test_a_full_queue_refuses_in_the_page(visit, monkeypatch):
    monkeypatch.setattr(remembered, "SLOW", WorkQueue(at_once=0, waiting=0))
    visitor = visit("benchmark", view="own").click("Run on")
    assert "queue for slow work is full" in visitor.refusal and visitor.widget("Run on")
