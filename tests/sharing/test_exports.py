import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import adlab
from adlab.sharing.script import script


@pytest.mark.lowest
def test_no_cell_becomes_a_formula_and_negative_numbers_stay_numbers(hostile_file, tmp_path):
    rows = adlab.scored_rows(adlab.run(hostile_file))
    adlab.save_rows(rows, tmp_path / "out.csv")
    adlab.save_rows(rows, tmp_path / "out.xlsx")
    text = pd.read_csv(tmp_path / "out.csv")
    assert text["'=cell"][1] == "'=1+1" and text["<img src=x>"][0] < 0
    assert not text["reason"].dropna().str.startswith("=").any()
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for row in sheet.iter_rows() for cell in row} == {"s", "n", "b"}
    assert (sheet["D1"].value, sheet["D2"].value, sheet["D3"].value) == ("=cell", "{=2*3}", "=1+1") and sheet[
        "B2"
    ].value < 0


def test_rows_keep_their_order_columns_and_marks(hostile_file):
    result = adlab.run(hostile_file)
    marked = adlab.Result(result.experiment.but(marks={2: "unsure"}), result.fit)
    rows, own = adlab.scored_rows(marked), pd.read_csv(hostile_file)
    assert (
        list(rows) == [*own, "anomaly_score", "flagged", "reason", "review"]
        and rows["id"].tolist() == own["id"].tolist()
    )
    assert rows["flagged"].equals(rows["reason"] != "") and rows["review"].dropna().to_dict() == {2: "unsure"}


def test_reasons_stop_at_the_stated_number():
    rows = adlab.scored_rows(adlab.run("blob:rows=3000", rule="contamination:share=0.5")).sort_values("anomaly_score")
    explained = rows["flagged"] & ~rows["reason"].str.startswith("Not explained")
    assert explained.sum() == 1000 and explained.tail(1000).all()


@pytest.mark.slow
def test_the_script_gives_the_same_scores_in_a_clean_folder(hostile_file):
    result = adlab.run(
        hostile_file, detector="iforest", steps="robust,pca:keep=0.9", roles={":red[x]": "ignored"}, seed=7
    )
    (hostile_file.parent / "again.py").write_text(script(result.experiment), "utf-8")
    subprocess.run([sys.executable, "again.py"], cwd=hostile_file.parent, check=True, capture_output=True)
    again = pd.read_csv(hostile_file.parent / "scored.csv")
    assert again["anomaly_score"].to_numpy() == pytest.approx(result.scores) and np.array_equal(
        again["flagged"], result.flagged
    )


def test_a_new_file_is_matched_by_name_and_scored_at_the_frozen_threshold(hostile_file):
    result, own = adlab.run(hostile_file), pd.read_csv(hostile_file)
    new = own.iloc[:12, ::-1].drop(columns="label").rename(columns=str.upper)
    new.loc[11, "=CELL"] = "unseen"
    rows = adlab.scored_rows(result, new)
    assert rows["anomaly_score"][:11].to_numpy() == pytest.approx(result.scores[:11])
    assert np.array_equal(rows["flagged"][:11], result.flagged[:11]) and "no training row" in rows.attrs["notes"][-1]
    with pytest.raises(adlab.AdlabError, match=r"lacks :red\[x\]"):
        adlab.scored_rows(result, own.drop(columns=":red[x]"))


def test_scoring_an_export_again_loses_no_column(tmp_path):
    result = adlab.run("blob")
    again = adlab.scored_rows(result, adlab.scored_rows(result))
    assert again["anomaly_score (original)"].to_numpy() == pytest.approx(again["anomaly_score"].to_numpy())
