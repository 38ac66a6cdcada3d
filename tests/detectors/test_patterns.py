import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import adlab
from adlab import AdlabError
from adlab.detectors.patterns import windows
from adlab.detectors.patterns.log import Log
from adlab.new_data import model, model_file

ROWS, TRAINING = 2400, 1200
EARLY_ROWS_TRAIN = f"in-order:train={TRAINING / ROWS}:validation=0"


def plant(seed, rows=ROWS, faults=True):
    """Two signals that follow the day and each other, and one that wanders."""
    rng, hours = np.random.default_rng(seed), np.arange(rows)
    load = 50 + 20 * np.sin(hours * 2 * np.pi / 24) + np.convolve(rng.normal(size=rows), np.ones(5), "same")
    frame = pd.DataFrame(
        {
            "time": pd.date_range("2024-01-01", periods=rows, freq="h").strftime("%Y-%m-%d %H:%M"),
            "load": load + rng.normal(0, 0.3, rows),
            "heat": 2 * load + rng.normal(0, 0.6, rows),
            "level": rng.normal(size=rows).cumsum(),
        }
    ).round(2)
    for start in rng.integers(TRAINING, rows - 40, 6 * faults):
        frame.loc[start : start + rng.integers(30), rng.choice(["load", "heat", "level"])] = rng.choice([np.nan, 0, 90])
    return frame


@pytest.mark.slow
@pytest.mark.parametrize("hindsight", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_score_never_depends_on_rows_beyond_the_hindsight(seed, hindsight):
    frame, cut = plant(seed), int(np.random.default_rng(seed).integers(TRAINING + 300, ROWS - 100))
    other = pd.concat([frame[:cut], plant(seed + 10)[cut:]])
    recipe = {"detector": f"patterns:hindsight={hindsight}", "split": EARLY_ROWS_TRAIN}
    one, two = (adlab.run(each, **recipe) for each in (frame, other))
    sure = cut - one.fit.patterns.hindsight
    assert (one.fit.patterns.hindsight > 0) == hindsight
    np.testing.assert_allclose(one.scores[:sure], two.scores[:sure], atol=1e-9)
    assert not np.allclose(one.scores[sure:], two.scores[sure:])


@pytest.mark.slow
@pytest.mark.parametrize("hindsight", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_file_in_two_pieces_agrees_with_the_whole_apart_from_provisional_rows(tmp_path, seed, hindsight):
    frame, cut = plant(seed, 3000), 1800 + 37 * seed
    result = adlab.run(frame[:TRAINING], detector=f"patterns:hindsight={hindsight}")
    adlab.save_model(result, tmp_path / "model.adlab")
    whole = adlab.scored_rows(result, frame[TRAINING:])
    pieces = pd.concat([adlab.score(tmp_path / "model.adlab", piece) for piece in (frame[TRAINING:cut], frame[cut:])])
    sure = ~pieces["provisional"].to_numpy()
    assert sure.mean() > 0.6
    assert whole["flagged"].any()
    np.testing.assert_allclose(pieces["anomaly_score"][sure], whole["anomaly_score"][sure], atol=1e-9)
    assert pieces["flagged"][sure].tolist() == whole["flagged"][sure].tolist()


@pytest.mark.parametrize("length", [1, 3, 10, 40])
def test_the_flags_lie_on_the_oddity_and_not_beside_it(length):
    frame = plant(0, faults=False)[["time", "load"]]
    frame.loc[1000 : 999 + length, "load"] += 40
    assert np.flatnonzero(adlab.run(frame).flagged).tolist() == list(range(1000, 1000 + length))


def test_an_odd_shape_is_found_although_its_values_are_usual():
    rng = np.random.default_rng(0)
    phase = rng.uniform(0.1, 0.2, 6000).cumsum()
    wave = np.sin(phase)
    wave[3000:3060] = np.sin(3 * phase[3000:3060])
    result = adlab.run(pd.DataFrame({"step": np.arange(6000), "wave": wave + rng.normal(0, 0.05, 6000)}))
    assert result.flagged[3000:3060].mean() > 0.8
    assert not np.delete(result.flagged, range(2995, 3065)).any()


def test_the_highest_scores_of_a_pure_season_gather_at_no_hour():
    rng, times = np.random.default_rng(0), pd.date_range("2024-01-01", periods=96 * 120, freq="15min")
    level = 30 * np.sin(np.arange(len(times)) * 2 * np.pi / 96) + rng.normal(size=len(times))
    result = adlab.run(pd.DataFrame({"time": times, "level": level}), preset="auto", rule="contamination:share=0.03")
    assert times[result.flagged].hour.value_counts(normalize=True).max() < 3 / 24


def test_a_sensor_that_drifted_in_training_may_go_on_but_may_not_jump():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"step": np.arange(ROWS), "heat": 0.01 * np.arange(ROWS) + rng.normal(0, 0.3, ROWS)})
    assert not adlab.run(frame, split=EARLY_ROWS_TRAIN).flagged.any()
    frame.loc[1400:1500, "heat"] += 30
    assert adlab.run(frame, split=EARLY_ROWS_TRAIN).flagged[1400:1500].all()


def test_a_small_gap_between_two_signals_is_found_if_it_lasts():
    frame = plant(0, faults=False)
    frame.loc[2000:2060, "heat"] += 3
    flagged = adlab.run(frame, split=EARLY_ROWS_TRAIN).flagged
    assert flagged[2010:2050].all()
    assert not flagged[:1990].any()


def test_the_distances_equal_a_plain_search_that_skips_overlapping_windows():
    values, width, places = np.random.default_rng(0).normal(size=500).cumsum(), 16, np.arange(500)
    log = Log(places, places * 1.0, None, 0 * places, places == 0, 1.0, 10.0, lambda name: values)
    learnt = windows.Width.learn(width, values, log, 400)
    shapes, ends = learnt.references.shapes.T, learnt.references.last
    distances = np.where(np.abs(ends[:, None] - ends) < width, np.inf, cdist(shapes, shapes))
    nearest = np.sort(distances.reshape(400, windows.PERIODS, -1).min(axis=2))[:, : windows.NEIGHBOURS]
    found = windows._distances(learnt.references, learnt.references)[1]
    np.testing.assert_allclose(found**2, nearest.mean(axis=1), rtol=1e-5)


def test_a_model_keeps_a_sample_of_rows_and_refuses_damaged_patterns():
    raw = model_file.dumps(adlab.run(plant(0, 12_000)[["time", "load"]]))
    assert len(model.loads(raw).result.data) < 6000
    whole, damaged = zipfile.ZipFile(io.BytesIO(raw)), io.BytesIO()
    with zipfile.ZipFile(damaged, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name).replace(b'"rows":8,', b'"rows":16,'))
    with pytest.raises(AdlabError, match="damaged"):
        model.loads(damaged.getvalue())


def test_it_says_what_it_needs():
    with pytest.raises(AdlabError, match="needs a time column"):
        adlab.run("wine", detector="patterns")
    with pytest.raises(AdlabError, match="lacks"):
        adlab.scored_rows(adlab.run(plant(0, 300, False)), plant(1, 100, False).drop(columns="time"))


def test_a_logged_signal_that_hardly_moves_is_a_series():
    frame = pd.DataFrame({"step": np.arange(2000), "valve": np.arange(2000) == 700}).astype(int)
    assert np.flatnonzero(adlab.run(frame).flagged).tolist() == [700]
    assert adlab.load(frame).is_series


def pumps(weeks=6):
    rng, times = np.random.default_rng(0), pd.date_range("2026-03-02", periods=168 * weeks, freq="h")
    is_on = (times.day_of_week < 5) & (times.hour >= 6) & (times.hour < 20)
    frames = [
        pd.DataFrame({"time": times, "pump": name, "flow": (is_on * rng.normal(level, 2, len(times))).round(2)})
        for name, level in (("A", 50), ("B", 60), ("C", 70))
    ]
    return pd.concat(frames, ignore_index=True).assign(kwh=lambda rows: rows.groupby("pump")["flow"].cumsum())


def test_two_whole_days_off_schedule_are_found_but_a_late_start_is_not():
    frame = pumps()[:1008].drop(columns=["pump", "kwh"])
    is_fault = frame["time"].between("2026-04-02", "2026-04-04") & (frame["flow"] > 0)
    frame.loc[is_fault | (frame["time"].dt.hour == 6) & (frame["time"].dt.day % 4 == 0), "flow"] = 0
    flagged = adlab.run(frame).flagged
    assert flagged[is_fault].mean() > 0.8
    assert not flagged[~frame["time"].between("2026-04-02", "2026-04-04")].any()


def test_a_healthy_stretch_of_one_pump_changes_nothing_for_the_others():
    frame = pumps()
    plain, told = adlab.run(frame), adlab.run(frame, stretches="healthy from 2026-03-02 to 2026-03-22 in B")
    others = frame["pump"] != "B"
    np.testing.assert_allclose(told.scores[others], plain.scores[others])


def test_a_running_total_has_not_shifted_in_the_next_week(tmp_path):
    frame = pumps(7)
    is_new = frame["time"] >= "2026-04-13"
    adlab.save_model(adlab.run(frame[~is_new]), tmp_path / "model.adlab")
    summary = adlab.score(tmp_path / "model.adlab", frame[is_new]).attrs["summary"]
    assert (summary["shifted"], summary["flagged"]) == ([], 0)
    assert "kwh" not in summary["outside_training"]
