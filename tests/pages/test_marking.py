"""Marks, comments and “Use my marks” in the pages."""

import numpy as np
import pandas as pd

from adlab.sharing import link, saved
from adlab.ui.state import choosing, marks

NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)).round(3), columns=list("abc"))
CSV = NUMBERS.to_csv(index=False).encode()


def reviewed(visit):
    visitor = visit().upload("a.csv", CSV).open("explain", view="review")
    return visitor.click("Anomaly").set("Comment", "<i>A test run").click("Normal")


def test_use_needs_both_kinds_then_shows_before_and_after_and_back_undoes_it(visit):
    visitor = visit().upload("a.csv", CSV).open("explain", view="review").click("Anomaly")
    assert "also mark one row as normal" in visitor.text
    before = visitor.click("Normal").query
    visitor.click("Use my marks")
    assert "Alerts went from 3 to 1" in visitor.text and "Flagged before" in visitor.text
    assert "rest on 2 hand-picked rows alone" in visitor.reloaded().open("threshold", **visitor.query).text
    assert "1 mark since your marks were last used" in visitor.click("Normal").text
    assert not visitor.go_to("explain", before).experiment.knowledge.marks and "Flagged before" not in visitor.text


def test_used_marks_and_comments_follow_their_records(visit):
    visitor = reviewed(visit).click("Use my marks")
    used = visitor.experiment.knowledge.marks
    visitor.open("data").set("Header row", 0)  # the header is now a row, so every other row moves down
    assert visitor.experiment.knowledge.marks == {row + 1: mark for row, mark in used.items()}
    assert visitor.experiment.rule.key == "follow-marks"
    visitor.go_to("explain", link.to_query(visitor.experiment) | {"row": str(list(used)[1] + 2)})
    assert visitor.widget("Comment").value == "<i>A test run" and "You marked it normal" in visitor.text
    assert "test+run" not in str(visitor.query) and "test run" not in str(visitor.query)


def test_used_marks_stay_with_the_settings_of_a_generated_table(visit):
    visitor = visit("explain", dataset="blob", view="review").click("Anomaly").click("Normal").click("Normal")
    used = visitor.click("Use my marks").unfold().experiment.knowledge.marks
    rows = visitor.widget("Normal rows").value
    assert used and not visitor.set("Normal rows", rows + 50).experiment.knowledge.marks
    assert visitor.set("Normal rows", rows).experiment.knowledge.marks == used


def test_a_table_shows_the_mark_and_the_comment(visit):
    visitor = reviewed(visit)
    listed = visitor.open("threshold").unfold("listed-rows").app.dataframe[0].value
    assert listed[["Your mark", "Your comment"]].to_numpy().tolist() == [
        ["Anomaly", ""],
        ["Normal", "<i>A test run"],
        ["Mark…", ""],
    ]


def test_comments_travel_in_a_saved_experiment_that_arrives_before_its_file(visit, monkeypatch):
    texts = []
    monkeypatch.setattr(marks, "elsewhere", lambda: texts.append(saved.dumps(marks.commented_experiment())))
    row = list(reviewed(visit).experiment.marks)[1]
    experiment = saved.loads(texts[-1].encode())
    assert experiment.comments == {row: "<i>A test run"}
    monkeypatch.setattr(marks, "undo", lambda: choosing.open_saved(experiment))
    other = visit("explain", view="review").click("Normal").click("Undo").upload("a.csv", CSV)
    assert other.open("explain", view="row", row=str(row + 1)).widget("Comment").value == "<i>A test run"


def test_every_page_with_figures_says_that_they_rest_on_marks(visit):
    visitor = reviewed(visit).click("Use my marks")
    for page in ("data", "threshold", "compare", "explain"):
        assert "hand-picked" in visitor.open(page).text and not visitor.refusal, page
