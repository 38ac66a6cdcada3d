"""Logs that were once misread, each run with no flag but the time zone."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import adlab
from adlab import api
from adlab.cli import app

LOGS = Path(__file__).parent / "files"


def flagged(result):
    return set(np.flatnonzero(result.flagged).tolist())


def command(*arguments):
    done = CliRunner().invoke(app, [str(LOGS / each) if each.endswith(".csv") else each for each in arguments])
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "odd", "slack", "note"),
    [
        ("invented-jumps", {801}, 0, ""),
        ("one-bad-day", {199}, 2, ""),
        ("counter", set(range(500, 512)), 1, "meter_kwh is a running total, so its increase is judged"),
        ("counter-reset", {300}, 1, "requests_total restarts at 2024-05-01 11:40"),
        ("wind-direction", {700}, 1, "wind_direction_deg is an angle"),
        ("day-of-month", {424, 500}, 0, ""),
        ("peaks-together", {622}, 0, ""),
        ("long-format", {1200, *range(751, 869, 3)}, 1, "Each sensor has a series of its own: 3"),
        ("five-machines", {1251}, 0, "Each machine_id has a series of its own: 5"),
        ("influx-annotated", {320}, 0, "annotations left out"),
    ],
)
def test_the_odd_rows_are_flagged_and_hardly_any_other(name, odd, slack, note):
    result = adlab.run(LOGS / f"{name}.csv")
    assert odd <= flagged(result)
    assert len(flagged(result) - odd) <= slack
    assert note in " ".join(result.all_notes())
    assert "clocks go back" not in " ".join(result.all_notes())


@pytest.mark.parametrize("name", ["epoch", "hour-only", "with-spaces", "as-index"])
def test_stamps_in_any_form_give_the_same_event(name):
    path = LOGS / f"stamps-{name}.csv"
    result = adlab.run(pd.read_csv(path, index_col=0, parse_dates=True) if name == "as-index" else path)
    assert flagged(result) == set(range(487, 499))
    assert api.events(result)["start"].tolist() == ["2024-03-24 07:00:00"]


def test_a_meter_has_one_count_of_flagged_rows():
    text = command("run", "counter.csv")
    counts = re.findall(r"(\d+)(?: of [\d,]+)? rows (?:are )?flagged", text) + re.findall(r"flags (\d+)", text)
    assert set(counts) == {"12"}


def test_a_gap_is_named():
    summary = json.loads(command("run", "outage.csv", "--json"))
    assert summary["gaps"] == [{"start": "2024-06-07 20:30:00", "end": "2024-06-08 08:40:00"}]
    assert "from 2024-06-07 20:30 to 2024-06-08 08:40" in " ".join(summary["notes"])


def test_reasons_within_a_group_have_the_size_of_the_values():
    result = adlab.run(LOGS / "within-sizes.csv", within="kind")
    reasons = " ".join(api.explain(result, row) for row in np.argsort(result.scores)[-10:])
    sizes = [float(size) for size in re.findall(r"(?:was|about|by|averaged|to|from) (\d+\.\d+)", reasons)]
    assert sizes
    assert max(sizes) <= result.data.features["kwh"].max() * 1.01


def test_summer_time_is_named_and_the_zone_mends_it(tmp_path):
    without = command("run", "routine-utc.csv", "--apply", "routine-utc-new.csv")
    assert "The daily pattern of load has moved by an hour: it comes earlier" in without
    assert "No column shows a clear shift" not in without
    model = str(tmp_path / "routine.adlab")
    zoned = ("--timezone", "europe/berlin", "--model", model, "--json")
    applied = json.loads(command("run", "routine-utc.csv", "--apply", "routine-utc-new.csv", *zoned))["applied"]
    assert applied["flagged"] <= 15
    assert "moved by an hour" not in " ".join(applied["notes"])
    assert json.loads(command("score", model, "routine-utc-new.csv", "--json"))["flagged"] == applied["flagged"]
