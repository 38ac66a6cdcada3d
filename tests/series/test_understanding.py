"""Stamps, series, kinds and gaps, on logs whose truth is known because they are made here."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab import api
from adlab.core.errors import AdlabError
from adlab.new_data import model, model_file
from adlab.reading.choices import Guesses
from adlab.series.kinds import guess_kind
from adlab.sharing import link
from adlab.studies.groups import possible_groups

HOURS = pd.Series(pd.date_range("2025-09-01", periods=400, freq="h"))
EPOCH = (HOURS - pd.Timestamp(0)).dt.total_seconds().astype(int)
FORMS = {
    "iso": HOURS.astype(str),
    "digits": HOURS.dt.strftime("%Y%m%d%H"),
    "apache": HOURS.dt.strftime("%d/%b/%Y:%H:%M:%S"),
    "apache with a zone": HOURS.dt.strftime("[%d/%b/%Y:%H:%M:%S +0200]"),
    "seconds": EPOCH,
    "milliseconds": EPOCH * 1000,
    "excel": (EPOCH / 86_400 + 25_569).round(6),
    "named zone": HOURS.dt.strftime("%Y-%m-%d %H:%M:%S CET"),
    "comma": HOURS.dt.strftime("%Y-%m-%d %H:%M:%S,000"),
    "narrow space": HOURS.dt.strftime("%m/%d/%Y %I:%M\u202f%p"),
    "day first": HOURS.dt.strftime("%d.%m.%Y %H:%M"),
}


def wave(rows, seed=0):
    return np.sin(np.arange(rows) * np.pi / 12) + np.random.default_rng(seed).normal(0, 0.1, rows)


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("bad", [None, "0000-00-00", "2025-O9-01 x"])
@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_stamps_keep_their_calendar_and_order(form, bad, step):
    cells = FORMS[form].astype(str).mask(HOURS.index == 150, bad) if bad else FORMS[form]
    data = adlab.load(pd.DataFrame({"Date": cells, "load": wave(400)})[::step])
    assert data.order.tolist() == list(range(400))[::step]
    assert data.rows.clock.iloc[data.order].drop(data.order[150]).tolist() == HOURS.drop(150).tolist()
    assert (f"“{bad}” in row" in " ".join(data.notes)) == bool(bad)


def test_a_mistyped_year_is_blank():
    cells = FORMS["iso"].mask(HOURS.index == 9, "2052-09-01 09:00:00")
    data = adlab.load(pd.DataFrame({"time": cells, "load": wave(400)}))
    assert data.moments.tolist() == HOURS.tolist()
    assert not data.gaps.spans


def test_the_time_and_its_zone_can_be_named_and_travel_in_a_link():
    frame = pd.DataFrame({"sent": FORMS["iso"][::-1].to_numpy(), "at": EPOCH, "load": wave(400)})
    result = adlab.run(frame, time="at", timezone="Asia/Tokyo")
    assert result.data.rows.clock[0] == pd.Timestamp("2025-09-01 09:00")
    assert link.from_query(link.to_query(result.experiment)).file == result.data.source
    with pytest.raises(AdlabError, match="Europe/Berlin"):
        adlab.load(frame, timezone="Berlin time")


def fleet():
    frame = pd.merge(HOURS[:120].rename("time"), pd.Series([7, 8, 9], name="machine"), how="cross")
    frame = pd.merge(frame, pd.Series(["heat", "speed"], name="sensor"), how="cross")
    return frame.assign(value=np.repeat(wave(120), 6) + frame["machine"] + 50 * (frame["sensor"] == "heat"))


def test_two_keys_are_found_and_keep_their_roles():
    data = adlab.load(fleet())
    assert data.source.guesses.series == ("machine", "sensor")
    assert data.group.nunique() == 6
    assert list(data.features) == ["machine", "sensor", "value"]
    one_series = adlab.run(fleet(), detector="knn", series=[])
    assert one_series.data.group is None
    assert np.array_equal(adlab.run(fleet(), detector="knn").scores, one_series.scores)


def test_named_windows_use_only_keys_that_are_named():
    named = adlab.run(fleet(), detector="knn", steps="windows")
    assert np.array_equal(named.scores, adlab.run(fleet(), detector="knn", steps="windows", series=[]).scores)
    assert np.array_equal(named.scores, adlab.run(fleet(), experiment=named.experiment).scores)
    assert "with --within" in " ".join(named.all_notes())


def test_two_keys_can_be_named_and_reach_new_rows():
    result = adlab.run(fleet(), within=["machine", "sensor"], detector="knn")
    assert result.data.group[1] == "7 / speed"
    assert np.allclose(api.scored_rows(result, fleet())["anomaly_score"][-30:], result.scores[-30:])


def test_guesses_of_an_earlier_release_find_nothing_new():
    frame = fleet().assign(time=np.repeat(EPOCH[:120], 6).to_numpy())
    data = adlab.load(frame, guesses={"roles": {"time": "time"}})
    assert (data.group, data.kinds, data.moments.dtype.kind) == (None, {}, "f")
    assert data.source.guesses.but(decimal=None) == Guesses(roles={"time": "time"})


@pytest.mark.parametrize("seed", range(5))
def test_kinds(seed):
    random = np.random.default_rng(seed)
    use, walk = random.gamma(4, size=960), random.normal(size=960).cumsum()
    signals = {
        "total": [use.cumsum(), use.reshape(-1, 24).cumsum(axis=1).ravel(), random.poisson(0.2, 960).cumsum()],
        "angle": [(walk * 15 + np.arange(960) * 2) % 360, (np.arange(960) * 7.3) % 360 - 180],
        "switch": [np.arange(960) // 50 % 2],
        "level": [use, walk, walk + 100 + np.arange(960), random.uniform(0, 360, 960), np.arange(960) % 24],
    }
    for kind, examples in signals.items():
        assert [guess_kind("x", each.astype(float), np.arange(960) == 0) for each in examples] == [kind] * len(examples)


def test_switches_do_not_outvote_a_signal_and_a_kind_can_be_corrected():
    switches = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (400, 4)), columns=list("abcd"))
    frame = switches.assign(time=HOURS, meter=np.cumsum(2 + wave(400)))
    assert adlab.load(frame).is_series
    assert adlab.load(frame).kinds == dict.fromkeys("abcd", "switch") | {"meter": "total"}
    assert "meter" not in adlab.load(frame, kinds={"meter": "level"}).kinds


def test_nights_and_weekends_are_not_listed():
    times = pd.Series(pd.date_range("2025-09-01", periods=4 * 7 * 144, freq="10min"))
    is_open = times.dt.hour.between(8, 16) & (times.dt.day_of_week < 5)
    times = times[is_open & ~times.between("2025-09-10 10:10", "2025-09-10 13:50")]
    gaps = adlab.load(pd.DataFrame({"time": times, "load": wave(len(times))})).gaps
    assert gaps.spans == [{"start": "2025-09-10 10:00:00", "end": "2025-09-10 14:00:00"}]
    assert gaps.routine == 19


@pytest.mark.parametrize("card", ["card", "card_id", "holder"])
def test_payments_stay_payments_and_the_card_is_suggested(card):
    random = np.random.default_rng(1)
    cards, days = random.integers(0, 60, 3000), pd.to_timedelta(np.sort(random.integers(0, 200, 3000)), unit="D")
    frame = pd.DataFrame({"payment_id": np.arange(3000), "shop_id": random.integers(0, 80, 3000)})
    frame["time"], frame[card] = pd.Timestamp("2025-01-01") + days, 4_000_000 + 37 * cards
    frame["amount"] = np.exp(random.normal(3, 1, 60)[cards] + random.normal(0, 0.3, 3000)).round(2)
    data = adlab.load(frame)
    assert (data.is_series, data.group, data.kinds) == (False, None, {})
    assert possible_groups(data)[1] == card


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
@pytest.mark.parametrize("form", ["iso", "seconds", "apache with a zone"])
def test_a_model_stores_its_times_as_numbers(form, zone):
    frame = pd.DataFrame({"time": FORMS[form], "load": wave(400)})
    result = adlab.run(frame, detector="knn", steps="usual-for-time,windows", timezone=zone)
    raw = model_file.dumps(result)
    assert len(zipfile.ZipFile(io.BytesIO(raw)).read("model.json")) < 6000
    loaded = model.loads(raw)
    assert loaded.result.data.rows.clock.tolist() == result.data.rows.clock.tolist()
    assert np.allclose(loaded.result.scores, result.scores)
