import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from adlab.cli import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        """What was printed, or the refusal."""
        monkeypatch.setattr(sys, "argv", ["adlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out = capsys.readouterr().out
        return ending.value.code or (json.loads(out) if "--json" in arguments else out)

    return run


@pytest.mark.parametrize("detector, counts", [("gaussian", [37, 4, 9, 81]), ("iforest", [46, 32, 0, 53])])
def test_the_chapters_counts(command, shared, detector, counts):
    found = command("run", shared / "wisconsin-648.csv", "--preset", "chapter", "--detector", detector, "--json")
    assert found["rows"] == {"train": 264, "validation": 129, "test": 131}
    assert [found["test"][name] for name in ("tp", "fp", "fn", "tn")] == counts


def test_a_saved_experiment_repeats_and_applies(command, hostile_file):
    first = command(
        "run", hostile_file, "--label", "LABEL", "--anomaly", "1", "--detector", "knn", "--save", "e.json", "--json"
    )
    assert command("run", hostile_file, "--experiment", "e.json", "--json") == first
    pd.read_csv(hostile_file).head(5).to_csv("new.csv", index=False, sep=";")
    command("run", hostile_file, "--experiment", "e.json", "--apply", "new.csv", "--out", "out.csv")
    assert pd.read_csv("out.csv", sep=";")["flagged"].tolist() == [True, False, False, False, False]
    assert "other data" in command("run", "new.csv", "--experiment", "e.json")


@pytest.mark.lowest
def test_inspect(command, hostile_file):
    found = command("inspect", hostile_file, "--ignore", ":RED[x]", "--json")
    assert (found["rows"], found["anomalies"]) == (120, 12)
    assert [column["role"] for column in found["columns"]] == [
        "id",
        "feature",
        "ignored",
        "feature",
        "feature",
        "label",
    ]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("run nothing.csv", "Cannot read nothing.csv"),
        ("run wisconsin --detector best", "There is no detector “best”"),
        ("run wisconsin --detector knn:neighbours=0", "from 1 to 200"),
        ("run wisconsin --seed -1", "seed"),
        ("run wisconsin --split dte-paper --rule best-f1", "needs labelled"),
        ("run wisconsin --out no/where.csv", "no folder"),
        ("run a.csv --out a.csv", "overwrite"),
        ("benchmark --data nowhere", "neither"),
    ],
)
@pytest.mark.lowest
def test_a_refusal_is_one_clear_line(command, arguments, message):
    refusal = command(*arguments.split())
    assert refusal.startswith("adlab: ") and message in refusal and "\n" not in refusal


def test_a_model_scores_next_months_file_and_names_the_column_that_moved(command, tmp_path):
    rng = np.random.default_rng(0)
    for name, shift in (("march.csv", 0), ("april.csv", 3)):
        pd.DataFrame({"Flow": rng.normal(shift, 1, 400), "Heat": rng.normal(size=400)}).to_csv(name, index=False)
    assert "training rows" in command("run", "march.csv", "--model", "pumps.adlab")
    (tmp_path / "march.csv").unlink()
    found = command("score", "pumps.adlab", "april.csv", "--out", "scored.csv", "--json")
    assert found["shifted"] == ["Flow"] and found["expected_flagged"] == pytest.approx(4)
    assert found["flagged"] == pd.read_csv("scored.csv")["flagged"].sum() > 40
    assert "overwrite" in command("score", "pumps.adlab", "april.csv", "--out", "pumps.adlab")


@pytest.mark.parametrize("detector", ["iforest", "ecod", "hbos", "quantiles"])
def test_the_row_and_the_summary_name_a_value_outside_the_training_range(command, detector):
    faults = Path(__file__).parents[1] / "detectors" / "faults"
    old, new = (str(faults / f"far-outside-training{end}.csv") for end in ("", "-new"))
    said = str(command("run", old, "--detector", detector, "--apply", new, "--out", "out.csv"))
    reasons = pd.read_csv("out.csv")["reason"].fillna("")
    assert "temp is outside the training range" in said and "leaks is outside the training range" in said
    assert reasons.str.contains("outside the training range").tolist() == [False, True, True]
