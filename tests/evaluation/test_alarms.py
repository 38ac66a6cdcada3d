import runpy

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.core.errors import AdlabError
from adlab.datasets.stretches import stretch_between
from adlab.experiment.in_time import event_figures
from adlab.series.cover import Cover, days_covered
from adlab.series.events import EventFigures, Sounding, lasted
from adlab.series.rows import PlacedRows
from adlab.sharing.link import from_query, to_query
from adlab.sharing.script import script


def log(rows=1000, step="h", seed=0):
    """From 1 March, with a spike at row 300 and a shift in rows 600 to 629."""
    flow = 30 + np.sin(np.arange(rows) / 3) + np.random.default_rng(seed).normal(0, 0.1, rows)
    flow[300] += 9
    flow[600:630] += 7
    return pd.DataFrame({"time": pd.date_range("2024-03-01", periods=rows, freq=step), "Flow": flow.round(3)})


def two_pumps():
    return pd.concat([log().assign(Pump="A"), log(seed=1).assign(Pump="B")], ignore_index=True)


def rows_of(flags):
    return np.flatnonzero(flags).tolist()


def test_enough_healthy_rows_train_alone_and_a_few_join_the_others():
    data = adlab.load(log())
    alone = adlab.run(data, stretches=[stretch_between("healthy", 249, 0, data)])
    assert alone.fit.split.train.tolist() == list(range(250))
    assert alone.fit.split.validation.tolist() == list(range(250, 1000))
    joined = adlab.run(data, split="in-order", stretches=[stretch_between("healthy", 900, 919, data)]).fit.split
    assert joined.train.tolist() == [*range(600), *range(900, 920)]
    assert joined.test.tolist() == [*range(800, 900), *range(920, 1000)]


def test_a_stretch_covers_its_own_series_and_the_later_statement_holds():
    told = ["fault from 2024-03-02 to 2024-03-02 in b", ("ignore", "2024-03-02 20:00", "2024-03-03 01:00")]
    data = adlab.run(two_pumps(), roles={"Pump": "group"}, detector="gaussian", stretches=told).data
    assert rows_of(data.labels == 1) == list(range(1024, 1044))
    assert rows_of(data.left_out) == [*range(44, 50), *range(1044, 1050)]


@pytest.mark.parametrize(
    ("stretch", "message"),
    [
        ("healthy until noon", "is not a stretch"),
        ("fault from 2024-03-05 to 2024-03-02", "ends before it starts"),
        ("fault from 2020-03-01 to 2020-03-02", "No row lies"),
        ("fault from soon to later", "is not a time of this data"),
        ("ignore from 2024-01-01 to 2025-01-01", "Every row would be left out"),
        ("fault from 2024-03-01 to 2024-03-02 in C", "cannot name the series"),
    ],
)
def test_a_wrong_stretch_is_refused(stretch, message):
    with pytest.raises(AdlabError, match=message):
        adlab.run(log(), stretches=stretch)


@pytest.mark.parametrize(
    "text",
    [
        "start,end\n2024-03-02 09:00,2024-03-02 14:00\n",
        "Ticket;Begin;End;Note\n7;02.03.2024 09:00;02.03.2024 14:00;leak\n8;02.05.2023 09:00;02.05.2023 10:00;old\n",
        "From,To\n3/2/24 9:00 AM,3/2/24 2:00 PM\n",
        'opened,resolved\n"Mar 2, 2024 09:00",2 March 2024 14:00\n',
        "Date,Start time,End time\n2024-03-02,09:00,14:00\n",
        "Start date,Start time,End date,End time\n02/03/2024,09:00,02/03/2024,14:00\n",
        "start_ts,end_ts\n1709370000,1709388000\n",
        "a,b\n2024-03-02T09:00:00Z,2024-03-02T14:00:00Z\n",
        "2024-03-02 09:00,2024-03-02 11:00\n2024-03-02 12:00,2024-03-02 14:00\n",
    ],
)
def test_incidents_are_read_in_the_usual_spellings(text, tmp_path):
    (tmp_path / "incidents.csv").write_text(text)
    result = adlab.run(log(), detector="gaussian", incidents=tmp_path / "incidents.csv")
    assert rows_of(result.data.labels == 1) == list(range(33, 39))


def test_an_incident_may_name_its_machine_and_its_zone():
    data = two_pumps().assign(time=lambda table: table["time"].dt.strftime("%Y-%m-%dT%H:%M:%S+01:00"))
    incidents = pd.DataFrame({"unit": ["B", "Z"], "start": "2024-03-01T02:00Z", "end": "2024-03-01T03:00Z"})
    result = adlab.run(data, roles={"Pump": "group"}, detector="gaussian", incidents=incidents)
    assert rows_of(result.data.labels == 1) == [1003, 1004]


@pytest.mark.parametrize("seed", range(5))
def test_lasting_scores_flag_what_a_counter_would(seed):
    rng = np.random.default_rng(seed)
    times, units = pd.Series(rng.permutation(200).astype(float)), pd.Series(rng.integers(0, 3, 200))
    scores, length, threshold = rng.random(200), seed + 2, rng.uniform(0.1, 0.5)
    expected, so_far = np.zeros(200, bool), dict.fromkeys(range(3), 0)
    for row in np.argsort(times):
        so_far[units[row]] = so_far[units[row]] + 1 if scores[row] > threshold else 0
        expected[row] = so_far[units[row]] >= length
    rows = PlacedRows(pd.DataFrame(index=times.index), times, times, units)
    assert np.array_equal(lasted(scores, rows, length) > threshold, expected)


def test_a_spike_passes_and_a_shift_is_flagged_once_it_has_lasted():
    recipe = {"detector": "gaussian", "steps": "none", "rule": "manual:value=2e-3"}
    assert rows_of(adlab.run(log(), **recipe).flagged) == [300, *range(600, 630)]
    result = adlab.run(log(), lasts=4, **recipe)
    assert rows_of(result.flagged) == list(range(603, 630))
    with pytest.raises(AdlabError, match="judges each row alone"):
        adlab.sql(result)
    with pytest.raises(AdlabError, match="do not form a series"):
        adlab.run("wisconsin", lasts=4)


@pytest.mark.slow
@pytest.mark.parametrize("recipe", [{}, {"detector": "gaussian"}, {"detector": "gaussian", "steps": "windows"}])
def test_stretches_and_lasting_travel(recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log().to_csv("log.csv", index=False)
    told = ["healthy from 2024-03-01 to 2024-03-11", "ignore from 2024-04-08 to 2024-04-09"]
    result = adlab.run("log.csv", stretches=told, lasts=3, **recipe)
    assert from_query(to_query(result.experiment)) == result.experiment
    (tmp_path / "again.py").write_text(script(result.experiment))
    assert np.array_equal(runpy.run_path("again.py")["result"].flagged, result.flagged)
    adlab.save_model(result, "model.adlab")
    scored = adlab.score("model.adlab", "log.csv")
    assert not any("no longer" in note for note in scored.attrs["notes"])
    assert result.flagged[:800].any()
    assert np.array_equal(scored["flagged"][:800], result.flagged[:800])


@pytest.mark.parametrize("seed", range(5))
def test_the_delay_counts_until_the_first_score_above_the_threshold_is_known(seed):
    rng, labels = np.random.default_rng(seed), np.zeros(100, int)
    labels[10:30] = labels[90:] = 1
    soundings = [Sounding(rng.random(100) - 0.3, rng.integers(0, 8, 100)) for _ in range(2)]
    scores, starts = np.maximum(*(each.scores for each in soundings)), np.arange(100) == 0
    figures = EventFigures(scores, labels, starts, 60.0 * np.arange(100), 0, soundings)
    for threshold in (-0.2, 0.3, 0.6):
        heard = [
            [min(row + s.wait[row], 99) - rows[0] for s in soundings for row in rows if s.scores[row] > threshold]
            for rows in (range(10, 30), range(90, 100))
        ]
        assert figures.summary(threshold)["delay"] == pytest.approx(60 * np.mean([min(h) for h in heard if h]))


def test_lasting_adds_to_the_delay():
    told = {"stretches": "fault from 2024-03-26 00:00 to 2024-03-27 05:00", "rule": "manual:value=1"}
    results = [adlab.run(log(), detector="patterns", lasts=lasts, **told) for lasts in (1, 6)]
    sooner, later = (event_figures(each.fit, 5).summary(1)["delay"] for each in results)
    assert 0 <= sooner < later


def test_covered_time_leaves_out_pauses_and_adds_up_runs():
    hours = pd.Series(pd.to_datetime([*range(12), *range(1000, 1012)] * 2, unit="h"))
    halves, frame, everything = pd.Series(["a"] * 24 + ["b"] * 24), pd.DataFrame(index=range(48)), np.ones(48, bool)
    assert days_covered(PlacedRows(frame, hours, hours, group=halves), everything) == 1
    assert days_covered(PlacedRows(frame, hours, hours, runs=halves), everything) == 2


@pytest.mark.parametrize(
    ("days", "sentence"),
    [
        (2.5 / 24, "2 events. 1 of 1 incident is caught, after 1 second, with 1 false alarm in 2.5 hours."),
        (14, "2 events, or 1 a week. 1 of 1 incident is caught, after 1 second, with 0.071 false alarms per day."),
    ],
)
def test_a_rate_per_day_needs_days(days, sentence):
    scores, labels, seconds = np.array([1.0, 0, 0, 1]), np.array([0, 0, 1, 1]), np.arange(4.0)
    figures = EventFigures(scores, labels, seconds == 0, seconds, 0, cover=Cover(True, days, days))
    assert figures.sentence(0.5) == sentence
    assert (figures.summary(0.5)["false_alarms_per_day"] is None) == (days < 2)
