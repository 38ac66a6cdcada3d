"""Next month's file has another name for a column, or another spelling for a code."""

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.cli import experiments
from adlab.new_data.names import respelled
from tests.sharing.test_any_model import log


def no_fit(*_, **__):
    raise AssertionError("The columns must be checked before any fit.")


@pytest.mark.parametrize(
    "settings",
    [{"detector": "knn", "within": ["Site"]}, {"detector": "patterns"}, {"flag_when": "Flow above 7"}],
    ids=str,
)
def test_matched_columns_score_as_under_their_old_names(settings, tmp_path):
    result = adlab.run(log(0), columns=["Power = Flow * Heat"], **settings)
    adlab.save_model(result, tmp_path / "m.adlab")
    match = {"Flow": "Heat", "Heat": "Warmth", "Site": "Plant", "Time": "When", "Fault": "Outcome"}
    expected, scored = (
        adlab.scored_rows(result, log(1)),
        adlab.score(tmp_path / "m.adlab", log(1).rename(columns=match), match=match),
    )
    np.testing.assert_allclose(scored["anomaly_score"], expected["anomaly_score"])
    assert scored.attrs["summary"]["recall"] == expected.attrs["summary"]["recall"] is not None
    assert "Warmth" in scored and "The column Warmth is read as Heat." in scored.attrs["notes"]


def test_the_command_line_finds_it_before_any_fit(tmp_path, monkeypatch, capsys):
    old, new, saved = (tmp_path / name for name in ("march.csv", "april.csv", "m.adlab"))
    log(0).to_csv(old, index=False)
    log(1).rename(columns={"Flow": "Flow rate"}).assign(Phone="+49 30 1").to_csv(new, index=False)
    experiments.run([str(old)], detector="knn", model=saved, apply=new, match=["Flow=Flow rate"])
    experiments.score(saved, new, match=["flow=Flow rate"], out=tmp_path / "out.csv")
    printed = capsys.readouterr().out
    assert printed.count("Flow rate is read as Flow") == 2 and "240 cells of Phone" in printed
    monkeypatch.setattr("adlab.api.results.refit", no_fit)
    monkeypatch.setattr(adlab.api, "run", no_fit)
    for command in (lambda: experiments.score(saved, new), lambda: experiments.run([str(old)], apply=new)):
        with pytest.raises(adlab.AdlabError, match='--match "Flow=Flow rate"'):
            command()


@pytest.mark.parametrize(
    ("match", "cause"),
    [
        ({"x": "Flow"}, "no training column"),
        ({"Flow": "x"}, "no column"),
        ({"Flow": "Heat", "Heat": "Heat"}, "two"),
        ("a", "such as"),
    ],
)
def test_a_wrong_match_is_refused(match, cause):
    with pytest.raises(adlab.AdlabError, match=cause):
        adlab.scored_rows(adlab.run(log(0), detector="knn"), log(1), match=match)


def test_a_code_written_as_a_decimal_is_the_known_code(tmp_path):
    result = adlab.run(log(0).drop(columns="Time").assign(Line=["1", "2", "A"] * 80), detector="knn")
    scores = []
    for code in ("1", "1.0"):
        log(1).assign(Line=code).to_csv(tmp_path / "new.csv", index=False)
        scores.append(adlab.scored_rows(result, tmp_path / "new.csv")["anomaly_score"].tolist())
    assert scores[0] == scores[1]


def test_only_a_sure_spelling_is_changed():
    cells = pd.Series(["1.0", "2", "3.00", "1.000", "1.5", "4,0", None], dtype="str")
    found = respelled(cells, ["1", "2.0", "3", "3.0", "4"]).fillna("").tolist()
    assert found == ["1", "2.0", "3.00", "1.000", "1.5", "4", ""]
