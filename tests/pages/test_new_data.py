import re

import numpy as np
import pandas as pd

import adlab
from adlab.new_data import model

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
    tab = visit("new-data").upload("renamed.zip", model.dumps(result), UPLOADER)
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
