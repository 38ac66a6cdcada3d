import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.new_data import model_file
from adlab.sharing import saved
from adlab.ui import widgets
from tests.scoring import score_frame

UPLOADER = "A new table"


def pumps(seed, temp=20):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"temp": rng.normal(temp, 1, 300), "flow": rng.normal(5, 1, 300)}).round(2)


def csv(table):
    return table.to_csv(index=False).encode()


def test_the_examples_show_a_steady_and_a_shifted_file(visit):
    steady = visit("new-data").click("Try unchanged")
    assert "No column shows a clear shift" in steady.text and "precision is" in steady.text
    assert visit("new-data").click("Try them with").text.count("has shifted") == 1


def test_a_link_to_an_example_works_for_another_visitor_and_follows_the_dataset(visit):
    first = visit("new-data").click("Try them with")
    second = visit("new-data", **first.query)
    assert "Clump thickness has shifted" in second.text and "You have no files" in first.text
    assert "Alcohol has shifted" in second.set("Dataset", "wine").text


def test_a_model_file_scores_a_new_file_and_both_outlast_a_reload(visit):
    result = adlab.run(pumps(0), detector="knn")
    flagged = adlab.scored_rows(result, pumps(1, 24))["flagged"].sum()
    tab = visit("new-data").upload("renamed.zip", model_file.dumps(result), UPLOADER)
    tab = tab.upload("april.csv", csv(pumps(1, 24)), UPLOADER).reloaded()
    assert f"{flagged} of 300 rows are flagged" in tab.text and "temp has shifted" in tab.text
    assert "not among your files" in visit("new-data", **tab.query).refusal
    saved_model = tab.query["model"]
    tab.click("Train again on this file")
    assert (tab.page, tab.experiment.file.name, tab.experiment.detector.key) == ("data", "april.csv", "knn")
    assert saved_model not in tab.options("Dataset")


def test_a_damaged_model_and_a_file_with_other_columns_are_refused(visit):
    tab = visit("new-data").upload("cut.adlab", b"PK nothing", UPLOADER)
    assert "model file" in tab.refusal and "model" not in tab.query
    assert "lacks" in tab.upload("april.csv", csv(pumps(1)), UPLOADER).refusal


def test_a_correction_outlasts_a_reload_and_can_be_undone(visit):
    tab = visit("new-data").click("Try unchanged").unfold("reading").set("Label column", "").reloaded()
    assert re.search(r"rows are flagged", tab.text) and "precision is" not in tab.text
    assert "precision is" in tab.click("Undo my corrections").text


def labelled(seed, odd_value="fail"):
    rows = pumps(seed).assign(label="ok")
    rows.loc[:29, ["temp", "label"]] = [30.0, odd_value]
    return rows


@pytest.mark.parametrize("answer, figures", [("Count them as anomalies", "30 caught"), ("Count them as n", "0 caught")])
def test_an_unseen_label_value_waits_for_one_click(visit, answer, figures):
    tab = visit("new-data").upload("m.adlab", model_file.dumps(adlab.run(labelled(0), detector="gaussian")), UPLOADER)
    tab.upload("april.csv", csv(labelled(1, "leak")), UPLOADER)
    assert "“leak” (30 rows)" in tab.text and "On 270 labelled" in tab.text and tab.widget("Train again").disabled
    tab = tab.click(answer).reloaded()
    assert "On 300 labelled" in tab.text and f": {figures}" in tab.text and "counted as" in tab.text


@pytest.mark.parametrize("with_model_file", [False, True])
def test_share_gives_the_new_rows_and_a_script_that_scores_them(visit, monkeypatch, tmp_path, with_model_file):
    monkeypatch.chdir(tmp_path)
    Path("march.csv").write_bytes(csv(labelled(0)))
    Path("april.csv").write_bytes(csv(april := labelled(1, "leak").head(70)))
    tab = visit("data").upload("march.csv", Path("march.csv").read_bytes()).open("new-data")
    result = adlab.run("march.csv", experiment=tab.experiment)
    if with_model_file:
        adlab.save_model(result, "m.adlab")
        tab.upload("m.adlab", Path("m.adlab").read_bytes(), UPLOADER)
    tab.upload("april.csv", csv(april), UPLOADER).click("Count them as anomalies")
    offered = []
    monkeypatch.setattr(widgets, "download", lambda label, make, *_, **__: offered.append((label, make)))
    tab.click("Share")
    tables = [pd.read_csv(io.BytesIO(make())) for label, make in offered if label.endswith("CSV")]
    script = dict(offered)["Python script"]()
    exec(script, {})
    assert len(tables) == 2 and "Live report" not in dict(offered) and "'leak'" in script
    for table in (*tables, pd.read_csv("scored.csv")):
        assert table["flow"].tolist() == april["flow"].tolist()
        assert table["anomaly_score"].to_numpy() == pytest.approx(score_frame(result.fit, april))


def test_a_renamed_column_is_matched_on_the_page(visit):
    result = adlab.run(pumps(0), detector="knn")
    flagged = adlab.scored_rows(result, pumps(1, 24))["flagged"].sum()
    tab = visit("new-data").upload("m.adlab", model_file.dumps(result), UPLOADER)
    tab = tab.upload("april.csv", csv(pumps(1, 24).rename(columns={"temp": "Celsius"})), UPLOADER)
    assert "lacks temp" in tab.refusal
    tab = tab.set("New name of temp", "Celsius").reloaded()
    assert f"{flagged} of 300 rows are flagged" in tab.text and "Celsius is read as temp" in tab.text


def test_a_refused_upload_is_not_kept(visit):
    tab = visit("new-data").upload("april.xlsx", b"PK\x03\x04 cut off", UPLOADER)
    assert tab.refusal and "new" not in tab.query and "You have no files" in tab.text


def test_the_main_uploader_opens_a_model_and_an_experiment(visit):
    result = adlab.run("wine", detector="lof")
    tab = visit("data").upload("saved.json", saved.dumps(result.experiment).encode())
    assert tab.experiment.detector.key == "lof" and tab.experiment.dataset.key == "wine"
    tab = visit("data").upload("m.adlab", model_file.dumps(result))
    assert tab.page == "new-data" and "Ready to score" in tab.text and tab.query["model"]
