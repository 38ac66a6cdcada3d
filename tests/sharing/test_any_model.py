"""What adlab writes, adlab opens: models of awkward tables, with settings drawn at random."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.core.errors import AdlabError
from adlab.new_data import model_file

ZONES = [None, "UTC", "Europe/Berlin", dt.timezone(dt.timedelta(hours=5, minutes=30)), "dateutil/Europe/Paris"]
KNOWLEDGE = [
    {},
    {"columns": ["Power = Flow * Heat"]},
    {"where": "Heat below 4"},
    {"leave_out": ["Flow above 9"], "only_high": ["Heat"]},
    {"stretches": ["ignore from 2024-03-02 to 2024-03-03"]},
    {"stretches": ["healthy from 2024-03-01 to 2024-03-05"]},
    {"lasts": 3},
    {"within": ["Site"]},
    {"within": ["Site", "Line"]},
]
RECIPES = [
    {"detector": "knn"},
    {"detector": "gaussian", "preset": "chapter"},
    {"detector": "knn", "preset": "recommended", "split": "in-order"},
    {"detector": "patterns"},
    {"flag_when": "Flow above 7 and Site is north"},
]


def log(seed, zone=None, rows=240):
    rng = np.random.default_rng(seed)
    odd = np.arange(rows) % 17 == 0
    return pd.DataFrame(
        {
            "Time": pd.date_range("2024-03-01", periods=rows, freq="h", tz=zone),
            "Flow": rng.normal(5, 1, rows) + 4 * odd,
            "Heat": rng.lognormal(size=rows),
            "Site": np.tile(["north", "south"], rows // 2),
            "Line": np.repeat(['é"a', "b"], rows // 2),
            "Fault": np.where(odd, "yes", "no"),
        }
    )


def check_opens(result, new, folder):
    adlab.save_model(result, folder / "m.adlab")
    scored, expected = adlab.score(folder / "m.adlab", new), adlab.scored_rows(result, new)
    np.testing.assert_allclose(scored["anomaly_score"], expected["anomaly_score"])
    assert scored["flagged"].tolist() == expected["flagged"].tolist()
    assert not any("no longer" in note for note in scored.attrs["notes"])


def draw(seed):
    """A table and settings that adlab accepts."""
    rng = np.random.default_rng(seed)
    while True:
        zone, known, recipe = (options[rng.integers(len(options))] for options in (ZONES, KNOWLEDGE, RECIPES))
        dropped = ["Fault"] if rng.random() < 0.4 else []
        try:
            result = adlab.run(log(seed, zone).drop(columns=dropped), **known, **recipe)
        except AdlabError:
            continue
        print(zone, known, recipe, dropped)
        return result, log(seed + 1, zone, 60)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 50))])
def test_a_model_with_random_settings_opens_and_scores_the_same(seed, tmp_path):
    check_opens(*draw(seed), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("zone", ZONES[3:], ids=["offset", "dateutil"])
def test_a_zone_without_a_common_name(zone, tmp_path):
    check_opens(adlab.run(log(0, zone), detector="patterns"), log(1, zone), tmp_path)


def test_runs_of_one_machine(tmp_path):
    paths = [tmp_path / f"{'run ' * 50}{seed}.csv" for seed in range(3)]
    for seed, path in enumerate(paths):
        log(seed).drop(columns=["Site", "Line"]).to_csv(path, index=False)
    for detector in ("knn", "patterns"):
        check_opens(adlab.run(paths, detector=detector), log(4), tmp_path)


@pytest.mark.parametrize("rows", [8, 14, 24])
@pytest.mark.parametrize("detector", ["knn", "lof:neighbours=5", "gaussian"])
def test_few_training_rows(detector, rows, tmp_path):
    old, new = (log(seed, rows=rows).drop(columns=["Time", "Fault"]) for seed in (0, 1))
    check_opens(adlab.run(old, detector=detector), new, tmp_path)


def test_long_names(tmp_path):
    names = {"Flow": "F" * 900, "Fault": "label " + "x" * 900}
    old, new = (log(seed).drop(columns="Time").rename(columns=names) for seed in (0, 1))
    check_opens(adlab.run(old, detector="knn"), new, tmp_path)


def test_categories_too_long_to_open_are_refused_when_saving(monkeypatch):
    result = adlab.run(log(0).drop(columns="Time").replace({"north": "n" * 9000}), detector="knn")
    monkeypatch.setattr(model_file, "MAX_DESCRIPTION_BYTES", 9000)
    with pytest.raises(AdlabError, match="Site"):
        model_file.dumps(result)


@pytest.mark.parametrize("rule", ["manual:value=0", "manual:value=1e300"])
def test_a_threshold_beyond_every_score(rule, tmp_path):
    old, new = (log(seed).drop(columns="Time") for seed in (0, 1))
    check_opens(adlab.run(old, preset="chapter", detector="gaussian", rule=rule), new, tmp_path)


def test_a_long_title(tmp_path):
    data = replace(adlab.load(log(0).drop(columns="Time")), title="pumps " * 100)
    check_opens(adlab.run(data, detector="knn"), log(1), tmp_path)
