"""Every kind of download is read back, and compared with what Python gives."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

import adlab
from benchmarks.harness import settle
from tests.browser.steps import go, open_tab, press, saved_by, upload

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parents[1] / "samples"


def tables(page, noun):
    as_csv = pd.read_csv(saved_by(page, f"{noun}, CSV"), sep=";", decimal=",")  # as in the file
    return as_csv, pd.read_excel(saved_by(page, f"{noun}, Excel"), engine="openpyxl")


def check_rows(found, expected):
    assert list(found) == list(expected) and found["flagged"].tolist() == expected["flagged"].tolist()
    assert found["anomaly_score"].to_numpy() == pytest.approx(expected["anomaly_score"].to_numpy())


def test_all_that_share_and_new_data_offer(open_page, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pumps = Path(shutil.copy(SAMPLES / "pumps.csv", tmp_path))
    result, page = adlab.run(pumps), open_page(server.url)
    upload(page, pumps)
    press(page, "Share")
    for table in tables(page, "Rows"):
        check_rows(table, adlab.scored_rows(result))
    assert adlab.run(pumps, experiment=saved_by(page, "Experiment")).scores == pytest.approx(result.scores)
    assert runpy.run_path(str(saved_by(page, "Python script")))["result"].scores == pytest.approx(result.scores)
    check_rows(adlab.score(saved_by(page, "Model"), pumps), adlab.scored_rows(result, pumps))
    report = open_page(Path(shutil.copy(saved_by(page, "Live report"), tmp_path / "report.html")).as_uri())
    expect(report.get_by_test_id("adlab-typed")).to_have_value(result.line.text)

    page.goto(page.url.replace("/data?", "/new-data?"))
    (april := tmp_path / "april.csv").write_bytes(b"".join(pumps.read_bytes().splitlines(keepends=True)[:41]))
    page.get_by_test_id("stMain").locator("input[type=file]").first.set_input_files(april)
    for table in tables(page, "New rows"):
        check_rows(table, adlab.scored_rows(result, april))


def test_the_events_and_the_table_behind_a_chart(open_page, server):
    page = open_page(f"{server.url}/?dataset=sensor-stream&show-events=1")
    events, expected = (
        pd.read_csv(saved_by(page, re.compile(r"All \d+ events"))),
        adlab.events(adlab.run("sensor-stream")),
    )
    assert events[["rows", "reason"]].to_numpy().tolist() == expected[["rows", "reason"]].to_numpy().tolist()

    page = open_page(f"{server.url}/benchmark")
    page.get_by_text("The table behind this chart").first.click()
    saved, shown = pd.read_csv(saved_by(page, "CSV")), page.locator("details[open] .adlab-table tbody tr")
    assert saved.iloc[:, 0].tolist() == shown.locator("td:first-child").all_inner_texts()


def test_a_benchmarks_results_come_back_whole(open_page, server):
    page = open_page(f"{server.url}/benchmark?view=own")
    page.locator("input[type=file]").set_input_files(SAMPLES / "results-1.csv")
    expect(page.get_by_text("Remove these results")).to_be_visible()
    settle(page)
    saved, given = pd.read_csv(saved_by(page, "These results")), pd.read_csv(SAMPLES / "results-1.csv")
    pd.testing.assert_frame_equal(saved[["detector", "roc_auc"]], given[["detector", "roc_auc"]])
    assert list(map(json.loads, saved["experiment"])) == list(map(json.loads, given["experiment"]))


def test_a_students_answers_and_a_rounds_files(open_page, server, tmp_path):
    page = open_page(f"{server.url}/lessons?lesson=1-accuracy")
    press(page, "Under 50%")
    press(page, "Reveal the answer")
    expect(page.get_by_text("The answer:")).to_be_visible()
    answers = pd.read_csv(saved_by(page, "My answers"))
    assert answers[["Prediction", "Answer"]].to_numpy().tolist() == [["Under 50%", "Over 90%"]]

    go(page, "class")
    open_tab(page, "Challenge")
    press(page, "Play a practice round")
    train, test = (pd.read_csv(saved_by(page, re.compile(f"{name}$"))) for name in ("Training", "Test"))
    assert list(train)[:-1] == list(test)[1:]
    scores = test[["Row ID"]].assign(score=test.select_dtypes("float").iloc[:, 0].fillna(0))
    scores[::-1].to_csv(tmp_path / "scores.csv", index=False)
    page.get_by_label("Nickname").fill("Team one")
    page.keyboard.press("Tab")
    settle(page)
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(tmp_path / "scores.csv")
    expect(page.get_by_text("4 entries left")).to_be_visible()
    press(page, "Close it and reveal the result")
    labelled, entries = (pd.read_csv(saved_by(page, name)) for name in ("Test rows with labels", "All entries"))
    for board, rows in labelled.groupby("Board"):
        area = roc_auc_score(rows["Is anomaly"], scores["score"][rows.index])
        assert entries[board.capitalize()].tolist() == pytest.approx([area])
