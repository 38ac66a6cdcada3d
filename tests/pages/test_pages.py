import random

import pytest

import adlab
from adlab.benchmarking.runner import CLASSIC
from adlab.datasets import DATASETS
from adlab.evaluation.rules import RULES
from adlab.experiment.splits import SPLITS
from adlab.preprocessing import STEPS
from adlab.ui import work
from adlab.ui.app.navigation import TITLES

FOLDS = ("test-rows", "listed-rows", "table", "weights", "similar", "others", "heat", "pairs", "settings-fold")


def tour(visitor, page):
    """Every view of a page with its folds open. Gives all that was said."""
    said = [visitor.open(page).unfold(*FOLDS).markup]
    for switch in visitor.app.get("button_group")[:1]:
        for option in switch.options[1:]:
            visitor.widget(switch.label).set_value(option)
            said.append(visitor.unfold(*FOLDS).markup)
    return "\n".join(said)


@pytest.mark.parametrize("page", TITLES)
def test_every_view_opens_on_a_working_example(visit, page):
    said = tour(visit(page), page)
    assert f"<h1>{TITLES[page]}</h1>" in said and 'class="adlab-error"' not in said


@pytest.mark.slow
@pytest.mark.parametrize("number", range(9))
def test_a_real_file_runs_through_every_page(visit, shared, number):
    path = sorted(path for path in (shared / "files").iterdir() if path.suffix != ".json")[number]
    visitor = visit().upload(path.name, path.read_bytes())
    assert visitor.experiment.file.name == path.name and "<h1>Data" in visitor.markup
    for page in TITLES:
        assert 'class="adlab-error"' not in tour(visitor, page), page


def test_users_text_stays_text(visit, hostile_file):
    visitor = visit().upload(hostile_file.name, hostile_file.read_bytes())
    said = "".join(tour(visitor, page) for page in ("data", "threshold", "compare", "explain"))
    assert "&lt;img src=x&gt;" in said and "<img" not in said and "<u>" not in said and not visitor.app.markdown


def test_one_visitors_upload_is_not_anothers(visit, hostile_file):
    owner = visit().upload(hostile_file.name, hostile_file.read_bytes()).open("threshold")
    stranger = visit(**owner.app.query_params)
    assert "Upload it" in stranger.refusal and stranger.experiment == owner.experiment
    assert "not the same content" in stranger.upload("other.csv", b"a,b\n1,2\n3,4\n5,7\n").refusal
    assert not stranger.upload("renamed.csv", hostile_file.read_bytes()).refusal


def test_bad_input_loses_nothing(visit):
    visitor = visit().set("Detector", "knn")
    before = visitor.experiment
    assert "web page" in visitor.upload("a.mat", b"<html>").refusal and visitor.experiment == before
    visitor.unfold("settings-fold").widget("Neighbours").set_value(0)
    assert "from 1 to 200" in visitor.unfold("settings-fold").refusal and visitor.experiment == before
    assert "could not be opened" in visit(v="1", dataset="wis").refusal


def test_one_click_accepts_a_missing_code(visit):
    raw = "a,b\n" + "".join(f"{-200 if row % 7 == 0 else row % 5 + 0.5},{row * 37 % 11}\n" for row in range(60))
    visitor = visit().upload("a.csv", raw.encode()).click("Read as missing")
    assert visitor.experiment.file.reading.missing_codes == (-200,) and "in 9 cells" in visitor.text


def test_the_experiment_and_its_marks_survive_pages_and_a_reload(visit):
    visitor = visit().set("Dataset", "wine").set("Detector", "lof").open("explain").set("View", "Review")
    visitor.click("Anomaly").click("Normal").open("data")
    assert len(visitor.experiment.marks) == 2 and visit(**visitor.app.query_params).experiment == visitor.experiment
    assert len(visitor.set("Dataset", "blob").set("Dataset", "wine").experiment.marks) == 2


def test_contamination_never_refits(visit, monkeypatch):
    visitor = visit("compare")
    monkeypatch.setattr("adlab.ui.runs.fit", None)
    assert "33  false alarms" in visitor.text and "33  false alarms" not in visitor.set("Contamination", 0.05).text
    assert "Only one split" in visitor.set("Both tuned alike", True).text


def test_a_failing_detector_gives_its_reason_while_the_rest_finish(visit, monkeypatch):
    monkeypatch.setattr("adlab.detectors.base.find_spec", lambda name: None)
    text = visit("compare").set("Detectors", ["dte", "knn"]).text
    assert 'pip install ".[deep]"' in text and "test rows: kNN" in text


def test_a_case_opens_as_the_dataset(visit):
    visitor = visit("failures", case="gap").click("Place there")
    assert "Probe ✕: flagged" in visitor.text and "Probe ✕: passed" in visitor.text
    assert visitor.click("Open this case").experiment.dataset.key == "gap" and "<h1>Threshold" in visitor.markup


def test_a_small_benchmark_runs_in_the_page(visit):
    visitor = visit("benchmark").set("View", "Your own results").set("Datasets", ["wine", "blob"]).click("Run on")
    assert "On 2 datasets" in visitor.text and "too few datasets" in visitor.text


def test_a_full_queue_refuses():
    lane = work.Lane(at_once=1, waiting=0)
    with lane.turn(print), pytest.raises(adlab.AdlabError, match="queue"), lane.turn(print):
        pass


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_shows_no_traceback_and_nothing_stale(visit, seed):
    choose, visitor = random.Random(seed), visit()
    small = [
        entry.key for entry in DATASETS if entry.available and entry.key not in ("shuttle", "irrelevant", "digits")
    ]

    def set_split():
        visitor.unfold("settings-fold").widget("Split").set_value(choose.choice(SPLITS.keys()))
        visitor.unfold("settings-fold")

    def set_rule():
        visitor.app.session_state["experiment"] = visitor.experiment.but(rule=choose.choice(RULES.keys()))

    def another_view():
        visitor.open(choose.choice([page for page in TITLES if page != "lessons"]))
        for switch in visitor.app.get("button_group")[:1]:
            switch.set_value(choose.choice(switch.options))
        visitor.unfold(*FOLDS)

    moves = [
        lambda: visitor.set("Dataset", choose.choice(small)),
        lambda: visitor.set("Detector", choose.choice([*CLASSIC, "ensemble"])),
        lambda: visitor.set("Steps", choose.sample(STEPS.keys(), choose.randrange(3))),
        lambda: visitor.set("Recipe", choose.choice(["chapter", "recommended"])),
        set_split,
        set_rule,
    ]
    for _ in range(25):
        visitor.open("threshold")
        choose.choice(moves)()
        another_view()
        visitor.open("threshold").unfold("test-rows")
        try:
            assert adlab.run(experiment=visitor.experiment).test_in_words in visitor.text
        except adlab.AdlabError as error:
            assert str(error) in visitor.refusal
