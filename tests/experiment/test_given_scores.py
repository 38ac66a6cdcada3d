import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

import adlab
from adlab import AdlabError
from adlab.sharing import link
from adlab.sharing.script import script


def scored(seed=0, rows=600):
    rng = np.random.default_rng(seed)
    label = (rng.random(rows) < 0.1) * 1
    columns = {"age": rng.normal(50, 9, rows), "amount": rng.normal(20, 4, rows) + 3 * label}
    columns |= {"model: A": rng.normal(2 * label), "trust": rng.normal(-3 * label)}
    return pd.DataFrame(columns).round(3).assign(label=label)


@pytest.mark.parametrize(("column", "sign"), [("model: A", 1), ("trust", -1)])
def test_a_score_and_a_label_give_scikit_learns_counts(column, sign):
    frame = scored()[[column, "label"]].rename(columns={column: "score"})
    result = adlab.run(frame).at(0.5)
    counts = result.validation
    assert result.threshold == 0.5
    assert [[counts.tn, counts.fp], [counts.fn, counts.tp]] == confusion_matrix(
        frame["label"], sign * frame["score"] > sign * 0.5
    ).tolist()
    assert counts.roc_auc == pytest.approx(roc_auc_score(frame["label"], sign * frame["score"]))
    assert "cannot know which rows trained" in " ".join(result.notes)
    assert "alone" not in result.verdict().text


def test_a_column_and_an_array_agree_and_the_side_can_be_given():
    frame = scored()
    by_name = adlab.run(frame, scores="TRUST")
    by_array = adlab.run(frame.drop(columns="trust"), scores=frame["trust"])
    assert "trust" not in by_name.data.features
    assert by_name.flagged.tolist() == by_array.flagged.tolist() == (frame["trust"] < by_name.threshold).tolist()
    assert adlab.run(frame, scores="trust", scores_side="high").test.roc_auc < 0.1


@pytest.mark.parametrize("columns", [["age", "amount", "model: A", "label"], ["model: A", "label"], ["model: A"]])
def test_it_travels_and_its_threshold_applies_to_new_scores(tmp_path, monkeypatch, columns):
    monkeypatch.chdir(tmp_path)
    scored()[columns].to_csv("old.csv", index=False)
    result, new = adlab.run("old.csv", scores="model: A", scores_side="high"), scored(1)[columns]
    assert link.from_query(link.to_query(result.experiment)) == result.experiment
    adlab.save_model(result, "model.adlab")
    expected = (new["model: A"] > result.threshold).tolist()
    assert adlab.score("model.adlab", new)["flagged"].tolist() == expected
    assert "not the model behind them" in adlab.report(result)
    (tmp_path / "again.py").write_text(script(result.experiment))
    runpy.run_path("again.py")
    assert pd.read_csv("scored.csv")["flagged"].tolist() == result.flagged.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scores": "nothing"}, "no column"),
        ({"scores": [1, 2]}, "600 numbers"),
        ({"scores": "trust", "detector": "knn"}, "not both"),
        ({"scores": "trust", "scores_side": "up"}, "high, low"),
    ],
)
def test_what_cannot_be_a_score_is_refused(arguments, message):
    with pytest.raises(AdlabError, match=message):
        adlab.run(scored(), **arguments)


def test_a_shift_of_the_scores_is_named():
    result, new = adlab.run(scored(), scores="trust"), scored(1)
    assert adlab.scored_rows(result, new).attrs["summary"]["shifted"] == []
    assert adlab.scored_rows(result, new.assign(trust=new["trust"] - 1)).attrs["summary"]["shifted"] == ["trust"]


def test_decimal_commas_become_numbers_in_parquet(tmp_path):
    scored().to_csv(tmp_path / "in.csv", sep=";", decimal=",", index=False, float_format="%.3f")
    adlab.save_rows(adlab.scored_rows(adlab.run(tmp_path / "in.csv", scores="trust")), tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["amount"].tolist() == scored()["amount"].tolist()
