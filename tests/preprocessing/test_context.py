from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

import adlab
from adlab.series.rows import PlacedRows

ALL_STEPS = "within-group,usual-for-time,windows,standard"
OLDER_RECIPE = {"steps": "windows,standard", "detector": "gaussian"}


def log(rows=900, seed=0):
    rng = np.random.default_rng(seed)
    times = pd.date_range("2024-03-01", periods=rows // 2, freq="h").repeat(2)
    flow = np.tile([10, 300], rows // 2) * (2 + np.sin(times.hour / 24 * 2 * np.pi) + rng.normal(0, 0.05, rows))
    return pd.DataFrame({"Time": times, "Pump": np.tile(["a", "b"], rows // 2), "Flow": np.round(flow, 3)})


@pytest.fixture(scope="module")
def fitted():
    return adlab.run(log()[:600], within="Pump", steps=ALL_STEPS, detector="knn")


def scores(result, table):
    return adlab.scored_rows(result, table.reset_index(drop=True))["anomaly_score"].to_numpy()


@pytest.mark.slow
@settings(max_examples=8)
@given(cut=st.integers(610, 890), factor=st.floats(0.01, 50))
def test_later_rows_never_change_an_earlier_score(fitted, cut, factor):
    table = log()
    changed = table.assign(Flow=table["Flow"].where(table.index < cut, table["Flow"] * factor))
    assert scores(fitted, changed[600:])[: cut - 600] == pytest.approx(scores(fitted, table[600:])[: cut - 600])


def test_a_file_scored_whole_or_in_two_pieces_gives_the_same_scores(fitted, tmp_path):
    table = log()
    whole = scores(fitted, table)
    assert whole == pytest.approx(np.append(fitted.scores, scores(fitted, table[600:])))
    adlab.save_model(fitted, tmp_path / "pumps.adlab")
    later = adlab.score(tmp_path / "pumps.adlab", table[600:].reset_index(drop=True))
    assert later["anomaly_score"].to_numpy() == pytest.approx(whole[600:])


def test_a_window_is_pandas_rolling_mean_within_its_unit():
    table = log()
    data = adlab.load(table, roles={"Pump": "group"})
    made = adlab.run(data, steps="windows").fit.prepared.features["Flow, level over 6 rows"]
    expected = table.groupby("Pump")["Flow"].transform(lambda flow: flow.rolling(6).mean()).dropna()
    assert made[expected.index].to_numpy() == pytest.approx(expected.to_numpy())


def test_the_order_of_the_file_does_not_matter():
    table = log()
    order = np.random.default_rng(0).permutation(len(table))
    first, second = (adlab.run(each, within="Pump", steps=ALL_STEPS) for each in (table, table.iloc[order]))
    assert second.scores == pytest.approx(first.scores[order])


@pytest.mark.parametrize("recipe", [{}, OLDER_RECIPE], ids=["auto", "older steps"])
def test_a_stuck_signal_is_found_and_named(recipe):
    rng = np.random.default_rng(0)
    heat = 20 + np.sin(np.arange(1400) / 40) + rng.normal(0, 0.3, 1400)
    heat[900:960] = 20.0
    result = adlab.run(
        pd.DataFrame({"Time": pd.date_range("2024-01-01", periods=1400, freq="min"), "Heat": heat}), **recipe
    )
    assert result.flagged[925:960].all()
    assert "stuck at 20 " in adlab.explain(result, 930)


def test_the_threshold_holds_on_later_rows_of_a_steady_series():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(4000, 3))).ewm(alpha=0.2).mean().add_prefix("Sensor ")
    table = noise.assign(Time=pd.date_range("2024-01-01", periods=4000, freq="s"))
    later = adlab.scored_rows(adlab.run(table[:1500]), table[1500:].reset_index(drop=True))
    assert later["flagged"].mean() < 0.04


def test_gaps_and_a_clock_change_are_noted():
    local = pd.date_range("2024-10-20", periods=600, freq="h", tz="Europe/Berlin").tz_localize(None)
    table = pd.DataFrame({"Time": local, "Flow": np.sin(np.arange(600) / 9)}).drop(range(300, 420))
    notes = " ".join(adlab.run(table, **OLDER_RECIPE).all_notes())
    assert "1 long gap" in notes and "1 time stamp came twice" in notes


@pytest.mark.parametrize("seed", range(3))
def test_a_charge_is_odd_for_its_own_card(seed):
    rng = np.random.default_rng(seed)
    card, fraud = rng.integers(120, size=6000), rng.random(6000) < 0.01
    amount = rng.lognormal(3.5, 1.2, 120)[card] * rng.lognormal(0, 0.25, 6000) * np.where(fraud, 5, 1)
    table = pd.DataFrame({"Card": 4000 + card, "Amount": amount.round(2)})
    assert average_precision_score(fraud, adlab.run(table, within="Card").scores) >= 0.9


def test_a_new_card_is_measured_against_the_whole_table():
    result = adlab.run("cards", within="Card")
    new = PlacedRows(pd.DataFrame({"Amount": [200.0, 1e6]}), group=pd.Series(["new", "new"], name="Card"))
    ordinary, wild = result.fit.prepared.context.apply(new).features.iloc[:, 0]
    assert abs(ordinary) < 3 < wild


def test_a_time_stamp_does_not_make_a_series():
    assert not adlab.load("transactions").is_series and adlab.load("water-flow").is_series
    assert not replace(adlab.load("water-flow"), time=None).is_series
    with pytest.raises(adlab.AdlabError, match="needs a time column"):
        adlab.run("wine", steps="windows")


def test_auto_keeps_the_order_of_a_labelled_series_and_says_so():
    result = adlab.run("water-flow", preset="auto")
    split = result.fit.split
    assert split.train.max() < split.validation.min() and split.validation.max() < split.test.min()
    assert "the rows form a series" in result.experiment.auto.why and result.test.roc_auc > 0.95
