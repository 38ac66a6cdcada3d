"""What is kept, and where: the URL for what is on screen, and the workspace for what is the visitor's."""

import io

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.detectors import DETECTORS
from adlab.reading.table import read
from adlab.sharing import link
from adlab.ui.state.settings import Options

NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)).round(3), columns=list("abc"))
CSV = NUMBERS.to_csv(index=False).encode()


def with_threshold(visitor, value):
    """As a release of the slider leaves the URL."""
    return visitor.go_to("threshold", link.to_query(visitor.experiment.but(rule=f"manual:value={value}")))


def marked_values(visitor, raw):
    file = visitor.experiment.file
    table = read(raw, file.name, file.reading)
    return {table.values.iloc[row, 0]: mark for row, mark in visitor.experiment.marks.items()}


def test_a_link_gives_no_access_to_another_visitors_file(visit, hostile_file):
    owner = visit().upload(hostile_file.name, hostile_file.read_bytes()).open("threshold")
    assert not owner.reloaded().refusal
    stranger = visit(**owner.query)
    assert "Upload it" in stranger.refusal and stranger.experiment == owner.experiment
    assert not stranger.upload("renamed.csv", hostile_file.read_bytes()).refusal
    assert "other content" in visit(**owner.query).upload("other.csv", CSV).text


def test_bad_input_loses_nothing(visit):
    visitor = visit().set("Detector", "knn")
    before = visitor.experiment
    assert "web page" in visitor.upload("a.mat", b"<html>").refusal and visitor.experiment == before
    assert "You have no files" in visitor.text
    for label, value, message in [("Neighbours", 0, "from 1 to 200"), ("Seed", -1, "“seed” must be at least 0")]:
        visitor.unfold().widget(label).set_value(value)
        assert message in visitor.unfold().refusal and visitor.experiment == before
        assert visitor.widget(label).value > 0
    assert "could not be opened" in visit(v="1", dataset="wis").refusal


def test_the_controls_stay_when_the_data_or_a_step_is_refused(visit):
    visitor = visit(dataset="units").set("Steps", ["chapter-log"])
    assert "needs values above -12" in visitor.refusal
    assert not visitor.set("Steps", []).refusal
    too_large = link.to_query(visitor.experiment.but(dataset="irrelevant:rows=1000000"))
    assert "at most 12,000,000 cells" in visitor.go_to("threshold", too_large).unfold().refusal
    assert visitor.widget("Normal rows").value == 1_000_000


def test_only_splits_that_can_work_are_offered(visit):
    assert "As given" not in visit().unfold().widget("Split").options
    assert "Normal only" not in visit().upload("a.csv", CSV).unfold().widget("Split").options


def test_one_click_accepts_a_missing_code(visit):
    raw = "a,b\n" + "".join(f"{-200 if row % 7 == 0 else row % 5 + 0.5},{row * 37 % 11}\n" for row in range(60))
    visitor = visit().upload("a.csv", raw.encode()).click("Read as missing")
    assert visitor.experiment.file.reading.missing_in == {"a": (-200,)} and "in 9 cells" in visitor.text


def test_own_choices_follow_to_other_data_and_the_chapters_steps_do_not(visit):
    chosen = {"split": "normal-only", "detector": "knn", "detector.neighbours": "9", "rule": "target-recall"}
    visitor = visit(**chosen)
    before, after = visitor.experiment, visitor.set("Dataset", "hypothyroid").experiment
    assert (after.split, after.detector, after.rule) == (before.split, before.detector, before.rule)
    assert after.steps_text == "standard" and "usual steps: “Standardise”" in visitor.text
    unlabelled = visitor.upload("a.csv", CSV)
    assert unlabelled.experiment.detector == before.detector and not unlabelled.refusal
    assert "needs rows labelled normal" in unlabelled.text and "“Target recall” needs" in unlabelled.text


def test_a_file_is_as_it_was_left_after_other_data_and_after_a_second_upload(visit):
    visitor = visit().upload("a.csv", CSV).set("Header row", 0)
    left = with_threshold(visitor, "0.002").experiment
    assert visitor.set("Dataset", "wine").click("a.csv").experiment == left
    assert visitor.upload("b.csv", CSV + b"1,2,3\n").experiment.file.name == "b.csv" and not visitor.refusal
    assert visitor.upload("a.csv", CSV).experiment == left


def test_a_recipes_name_is_true_and_choosing_it_resets(visit):
    visitor = visit()
    chapter = visitor.experiment
    visitor.set("Steps", ["chapter-log"]).set("Steps", ["chapter-log", "row-minmax"])
    assert visitor.experiment != chapter and "Chapter, changed" in visitor.widget("Recipe").options
    assert visitor.set("Recipe", "chapter").experiment == chapter


@pytest.mark.lowest
def test_marks_outlast_pages_a_reload_and_other_data(visit):
    visitor = visit().set("Dataset", "wine").set("Detector", "lof").open("explain").set("View", "review")
    marks = visitor.click("Anomaly").click("Normal").click("Unsure").click("Undo").open("data").experiment.marks
    assert list(marks.values()) == ["anomaly", "normal"] and visitor.reloaded().experiment.marks == marks
    assert not visitor.set("Dataset", "blob").experiment.marks
    assert visitor.set("Dataset", "wine").experiment.marks == marks


def test_a_mark_stays_with_its_record(visit):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        NUMBERS.to_excel(writer, sheet_name="First", index=False)
        (NUMBERS + 100).to_excel(writer, sheet_name="Second", index=False)
    visitor = visit().upload("a.xlsx", book.getvalue()).open("explain", view="review").click("Anomaly").click("Normal")
    marked = marked_values(visitor.open("data"), book.getvalue())
    assert len(marked) == 2 and marked_values(visitor.set("Header row", 2), book.getvalue()) == marked
    assert not visitor.set("Sheet", "Second").experiment.marks
    assert marked_values(visitor.set("Sheet", "First"), book.getvalue()) == marked


def test_a_page_is_as_it_was_left_but_a_row_does_not_follow_to_other_data(visit):
    visitor = visit("explain").set("Any row", 7)
    assert "Row 7 is" in visitor.open("data").open("explain").text
    assert visitor.set("Dataset", "wine").query["row"] == visit("explain", dataset="wine").query["row"]


GAUSSIAN = {"steps": "standard", "detector": "gaussian"}  # auto chose under another split, and so saw other labels


@pytest.mark.parametrize("page, query", [("data", {}), ("explain", {"view": "kinds"}), ("explain", {})])
def test_test_labels_are_not_shown_unasked(visit, page, query):
    table = adlab.load("blob").table.assign(Class=lambda rows: (rows["Class"] == "anomaly") * 1)
    test_rows = adlab.run(table, label="Class", split="in-order").fit.split.test
    flipped = table.assign(Class=table["Class"].mask(table.index.isin(test_rows), 1 - table["Class"]))
    answers = []
    for each in (table, flipped):
        visitor = visit().upload("a.csv", each.to_csv(index=False).encode())
        shown = (
            link.to_query(visitor.experiment.but(split="in-order", **GAUSSIAN)) | query | {"row": str(test_rows[0] + 1)}
        )
        visitor.go_to(page, shown | {"show-reading": "0"})
        charts = [chart.proto.spec for chart in visitor.app.get("plotly_chart")]
        answers.append((visitor.markup.partition('adlab-answer">')[2], charts))
    assert answers[0] == answers[1]
    assert answers[0][0]


def test_guesses_are_recorded_and_made_again_after_another_header(visit):
    visitor = visit().upload("a.csv", CSV)
    guessed = visitor.experiment.file
    assert guessed.guesses.header == 1 and guessed.reading.header is None
    changed = visitor.set("Header row (0: none)", 2).experiment.file
    assert changed.reading.header == 2 and changed.guesses.header is None
    assert visitor.click("Go back to the guesses").experiment.file == guessed


@pytest.mark.lowest
def test_an_upload_starts_with_auto_and_the_gaussian_is_one_click_away(visit, hostile_file):
    visitor = visit().upload(hostile_file.name, hostile_file.read_bytes())
    assert visitor.widget("Recipe").value == "auto" and visitor.experiment.auto.in_one_line in visitor.text
    assert visitor.click("Use the Gaussian").experiment.detector.key == "gaussian"
    assert visitor.set("Recipe", "auto").set("Dataset", "wine").experiment.detector.key == "gaussian"


def test_a_detector_that_the_user_chose_follows_to_an_upload(visit, hostile_file):
    chosen = visit().set("Detector", "ecod").upload(hostile_file.name, hostile_file.read_bytes()).experiment
    assert chosen.detector.key == "ecod" and not chosen.auto


def test_a_widget_that_is_never_told_its_value_still_shows_it(visit):
    """Back can cut short the only run that tells it. The browser would then send the default as a change."""
    visitor = visit(dataset="wine", detector="knn", steps="rank-normal").run()
    detector, steps = (visitor.widget(label).proto for label in ("Detector", "Steps"))
    assert not detector.set_value and detector.options[detector.default] == "kNN"
    assert [steps.options[place] for place in steps.default] == ["Rank to normal"]


def test_a_typed_rule_follows_to_other_pages(visit):
    visitor = visit(dataset="hypothyroid", plain="1").unfold("verdict").set("A rule that you use", "TSH above 6")
    assert "Your rule catches" in visitor.text and visitor.open("explain").query["against"] == "TSH above 6"


def test_one_click_says_that_a_blank_label_is_normal(visit):
    raw = "a,b,Fraud\n" + "".join(f"{row % 9 + 0.5},{row * 37 % 11},{'x' * (row % 5 == 0)}\n" for row in range(60))
    visitor = visit().upload("a.csv", raw.encode()).click("Yes, a blank is normal")
    assert "is normal, in 48 rows" in visitor.text and "Does a blank" not in visitor.text


def test_the_textbooks_detectors_lead_the_list_and_missing_ones_come_last(visit, monkeypatch):
    missing = ("deep-svdd", "dagmm", "goad", "dte")
    monkeypatch.setattr(type(DETECTORS["dte"]), "available", property(lambda entry: entry.key not in missing))
    listed = visit().options("Detector")
    assert listed[:2] == ["gaussian", "iforest"]
    assert tuple(listed[-4:]) == missing


def test_any_row_of_a_table_with_ids_can_be_found_by_its_id(visit):
    rows = "".join(f"P{number:03},{number % 7},{number * number % 11}\n" for number in range(150))
    visitor = visit().upload("patients.csv", f"Patient ID,a,b\n{rows}".encode()).open("explain")
    assert sorted(visitor.options("An unusual")) == list(range(1, 151))


def test_a_list_in_the_url_keeps_a_name_that_holds_its_separator():
    signals = Options("signal", "Signals", options=["in|out", "in", "out"])
    assert signals.parse(signals.text(["in|out", "in"])) == ["in|out", "in"]
    assert signals.parse("in|out") == ["in", "out"]
