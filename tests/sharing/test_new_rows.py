from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score

import adlab
from adlab.api import read_table
from adlab.cli import app
from adlab.core.errors import AdlabError
from adlab.new_data.figures import Figures
from adlab.new_data.new_rows import NewRows
from tests.scoring import score_frame


def month(seed, rows=600, share=0.1):
    rng = np.random.default_rng(seed)
    odd = rng.random(rows) < share
    numbers = {"temp": rng.normal(20, 1, rows) + 8 * odd, "flow": rng.normal(5, 0.5, rows)}
    others = {"site": rng.choice(["north", "south"], rows), "verdict": np.where(odd, "red", "green")}
    return pd.DataFrame(numbers | others).round(3)


def trained(data=None, **options):
    return adlab.run(month(0) if data is None else data, label="verdict", **{"preset": "recommended"} | options)


def score(result, data, **choices):
    return NewRows(result, partial(read_table, data), **choices)


@pytest.mark.parametrize("detector", ["iforest", "ecod", "quantiles"])
def test_unfamiliar_values_are_named_whatever_the_detector_says(detector):
    old = month(0).assign(leaks=0)
    rows = {"temp": [20, 9000, 20, 20], "flow": 5, "site": ["north"] * 3 + ["West"], "leaks": [0, 0, 400, 0]}
    new = score(trained(old, detector=detector), pd.DataFrame(rows))
    reasons, notes = new.table["reason"], " ".join(new.notes)
    assert "training range" not in reasons[0] and "temp is outside the training range" in reasons[1]
    assert "leaks is outside the training range (always 0)" in reasons[2] and "“West”, an unseen" in reasons[3]
    assert "as far as 9,000" in notes and "as far as 400" in notes and "“West”" in notes


def test_the_expected_count_allows_for_a_split_that_trains_on_normal_rows():
    new = score(trained(month(0, 3000)), month(1, 3000))
    assert new.expected == pytest.approx(new.flagged, rel=0.15) and new.summary()["shifted"] == []
    assert new.figures.held_back == pytest.approx(0.1, abs=0.02)
    assert new.answer == f"{new.flagged} of 3,000 rows are flagged; about {round(new.expected)} were expected."


@pytest.mark.parametrize("share", [0.1, 0.8])
def test_the_label_keeps_its_meaning_even_when_anomalies_are_the_majority(share):
    rows, result = month(1, share=share), trained()
    new = score(result, rows)
    truth, flags = rows["verdict"] == "red", new.table["flagged"]
    assert new.counts.precision == pytest.approx(precision_score(truth, flags))
    assert new.counts.recall == pytest.approx(recall_score(truth, flags))
    assert (new.figures.part, new.figures.recall) == ("test", result.test.recall)


def test_a_month_without_anomalies_has_no_recall():
    new = score(trained(), month(1, share=0))
    assert new.counts.rows == 600 and new.counts.recall is None


def test_the_sheet_carries_over_where_it_fits_and_can_be_corrected(tmp_path):
    def workbook(name, **sheets):
        with pd.ExcelWriter(tmp_path / name) as writer:
            for sheet, table in sheets.items():
                table.to_excel(writer, sheet_name=sheet, index=False)
        return tmp_path / name

    result = trained(workbook("old.xlsx", A=month(0, 200), B=month(1, 100)), sheet="B")
    both = workbook("new.xlsx", A=month(2, 50), B=month(3, 30))
    assert len(score(result, both).table) == 30 and len(score(result, both, sheet="A").table) == 50
    assert len(score(result, workbook("other.xlsx", C=month(2, 40))).table) == 40


def test_a_guessed_sheet_carries_over_too(tmp_path):
    with pd.ExcelWriter(tmp_path / "old.xlsx") as old, pd.ExcelWriter(tmp_path / "new.xlsx") as new:
        month(0, 200).to_excel(old, sheet_name="B", index=False)
        pd.DataFrame({"note": ["checked"]}).to_excel(old, sheet_name="A", index=False)
        month(1, 50).to_excel(new, sheet_name="A", index=False)
        month(2, 30).to_excel(new, sheet_name="B", index=False)
    assert len(score(trained(tmp_path / "old.xlsx"), tmp_path / "new.xlsx").table) == 30


@pytest.mark.parametrize("told", [{"decimal": ","}, {}])
def test_the_decimal_mark_carries_over_where_it_fits(tmp_path, told):
    month(0).to_csv(tmp_path / "old.csv", sep="\t", decimal=",", index=False)
    result, new = trained(tmp_path / "old.csv", **told), tmp_path / "new.csv"
    expected = score_frame(result.fit, pd.DataFrame({"temp": [20.125], "flow": [5.25], "site": ["north"]}))
    for row in ("20,125\t5,250", "20.125\t5.250", "20.125\t5.25"):
        new.write_text(f"temp\tflow\tsite\n{row}\tnorth\n")
        assert score(result, new).scores == pytest.approx(expected), row


def with_orange(seed=1):
    rows = month(seed)
    rows.loc[:39, ["verdict", "temp"]] = ["orange", 30.0]
    return rows


@pytest.mark.parametrize("decided", [None, ["red"], ["red", "orange"]])
def test_an_unseen_label_value_is_named_and_counts_only_once_it_is_decided(decided):
    rows = with_orange()
    new = score(trained(), rows, anomalies=decided)
    counted = rows.index if decided else rows.index[40:]
    truth, flags = rows["verdict"][counted].isin(decided or ["red"]), new.table["flagged"][counted]
    assert (new.counts.rows, new.counts.precision) == (len(counted), pytest.approx(precision_score(truth, flags)))
    assert new.summary()["unseen_labels"] == {"orange": 40} and "“orange” (40 rows" in new.notes[0]
    assert ("--anomaly red --anomaly orange" in new.notes[0]) == (decided is None)


def test_every_normal_value_of_training_is_known_and_reworded_labels_are_not_guessed():
    old = month(0)
    old.loc[(old["verdict"] == "green") & (old["site"] == "north"), "verdict"] = "blue"
    result = trained(old, anomaly="red")
    assert not score(result, old).unseen.rows
    reworded = score(result, month(1).replace({"green": "g", "red": "r"}))
    assert (set(reworded.unseen.rows), reworded.counts.rows) == ({"g", "r"}, 0)


def test_a_model_file_that_records_no_normal_values_still_names_the_unseen_one():
    result = trained()
    new = score(result, with_orange(), figures=Figures.of(result).but(normals=None))
    assert new.unseen.rows == {"orange": 40}


def test_a_decision_may_name_an_absent_anomaly_and_says_when_it_drops_a_present_one():
    result, rows = trained(), with_orange()
    assert score(result, rows.query("verdict != 'red'"), anomalies=["red", "orange"]).counts.recall == 1
    assert "“red” were anomalies in training" in " ".join(score(result, rows, anomalies=["orange"]).notes)
    with pytest.raises(AdlabError, match="no value “ornage”"):
        score(result, rows, anomalies=["ornage"])


def test_the_command_line_decides_with_the_flag(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    month(0).to_csv("old.csv", index=False)
    with_orange().to_csv("new.csv", index=False)

    def printed(command):
        app(command.split(), standalone_mode=False)
        return capsys.readouterr().out

    run = "run old.csv --label verdict --preset recommended --apply new.csv --anomaly red"
    assert "On 560 labelled" in printed(f"{run} --model m.adlab")
    assert "On 560 labelled" in printed("score m.adlab new.csv")
    assert "40 rows, counted as normal" in printed("score m.adlab new.csv --anomaly red")
    for command in (run, "score m.adlab new.csv --anomaly red"):
        text = printed(f"{command} --anomaly orange")
        assert "On 600 labelled" in text and "40 rows, counted as anomalous" in text
