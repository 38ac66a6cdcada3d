import html
import runpy

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab import AdlabError
from adlab.choosing.other_data import on_other_data
from adlab.choosing.telling import effect, told
from adlab.detectors import DETECTORS
from adlab.experiment.evaluate import evaluate
from adlab.explanation.dials import Dials
from adlab.explanation.remembered import clearing_row, explainer_of
from adlab.sharing import link, saved
from adlab.sharing.script import script

KNOWN = {"columns": ["Power = Torque * Speed"], "where": "Phase is not start", "only_high": ["Temperature"]}


def machines(seed=0, rows=900):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Time": pd.date_range("2024-01-01", periods=rows, freq="h").strftime("%Y-%m-%d %H:%M"),
            "Phase": rng.choice(["run", "idle", "start"], rows, p=[0.6, 0.3, 0.1]),
            "Torque": rng.normal(40, 8, rows).round(1),
            "Speed": rng.normal(100, 15, rows).round(),
            "Temperature": rng.normal(60, 3, rows).round(1),
        }
    )
    frame["Fault"] = (frame.Torque * frame.Speed > 5600).astype(int)
    frame.loc[frame.Phase == "start", "Speed"] = 1e4
    return frame


def test_a_formula_equals_the_same_column_in_the_file():
    frame = machines()
    by_hand = adlab.run(frame.assign(Power=frame.Torque * frame.Speed), label="Fault", detector="knn")
    typed = adlab.run(frame, label="Fault", detector="knn", columns="Power = torque * speed")
    np.testing.assert_allclose(typed.scores, by_hand.scores)
    assert adlab.scored_rows(typed)["Power"].equals(frame.Torque * frame.Speed)


def test_rows_that_are_left_out_change_nothing_and_stay_in_the_export():
    frame, other = machines(), machines()
    starting = (frame.Phase == "start").to_numpy()
    other.loc[starting, "Torque"] = -1e9
    one, two = (adlab.run(each, label="Fault", detector="gaussian", **KNOWN) for each in (frame, other))
    np.testing.assert_allclose(one.scores, two.scores)
    assert not any(starting[rows].any() for rows in one.fit.split.named.values())
    exported = adlab.scored_rows(adlab.run(frame, label="Fault", rule="manual:value=1e9", **KNOWN))
    assert exported["flagged"].tolist() == (~starting).tolist()
    whole = adlab.run(frame, label="Fault", detector="gaussian")
    assert set(one.fit.split.test) == set(whole.fit.split.test) - set(np.flatnonzero(starting))


@pytest.mark.parametrize("key", [e.key for e in DETECTORS if not (e.neural or e.supervised or not e.takes_steps)])
def test_the_harmless_side_scores_as_the_usual_value_does(key):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["a", "b"])
    frame.iloc[:3] = [[-9, 0.1], [-1, 0.1], [9, 0.1]]
    scores = adlab.run(frame, detector=key, only_high=["A"]).scores
    assert scores[0] == scores[1] < scores[2]
    scores = adlab.run(frame.assign(a=-frame.a), detector=key, only_low=["a"]).scores
    assert scores[0] == scores[1] < scores[2]


@pytest.mark.parametrize(
    "recipe", [{"within": "Phase"}, {"steps": "usual-for-time,windows,standard"}, {"preset": "auto"}]
)
def test_the_harmless_side_holds_in_groups_and_in_time(recipe):
    frame = machines().drop(columns=["Fault", "Speed"])
    frame.loc[[400, 700], "Temperature"] = 5, 115
    assert adlab.run(frame, **recipe).flagged[[400, 700]].tolist() == [True, True]
    assert adlab.run(frame, only_high="Temperature", **recipe).flagged[[400, 700]].tolist() == [False, True]


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ({"columns": "Leak = Fault * 2"}, "tells the answer"),
        ({"where": "fault = 0"}, "tells the answer"),
        ({"flag_when": "Fault = 1"}, "tells the answer"),
        ({"columns": "Speed = Torque * 2"}, "already"),
        ({"columns": "Torque * 2"}, "a name"),
        ({"where": "Torque > 1000"}, "Every row"),
        ({"only_high": "Phase"}, "no harmful side"),
        ({"only_high": "Temprature"}, "Did you mean “Temperature”"),
        ({"only_high": "Speed", "only_low": "speed"}, "Both sides"),
        ({"causes": "Torque"}, "0 and 1"),
        ({"flag_when": "Torque > 1", "detector": "knn"}, "not both"),
    ],
)
def test_what_cannot_be_used_is_refused(known, message):
    with pytest.raises(AdlabError, match=message):
        adlab.run(machines(rows=100), label="Fault", **known)


def test_marks_become_labels_but_never_those_of_test_rows():
    frame = machines()
    plain = adlab.run(frame, label="Fault", detector="gaussian")
    normal_in = {name: int(rows[plain.data.labels[rows] == 0][0]) for name, rows in plain.fit.split.named.items()}
    marked = adlab.run(frame, label="Fault", detector="gaussian", marks=dict.fromkeys(normal_in.values(), "anomaly"))
    assert marked.data.labels[list(normal_in.values())].tolist() == [1, 1, 0]
    assert normal_in["train"] in marked.fit.split.validation
    assert marked.fit.split.test.tolist() == plain.fit.split.test.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    "detector",
    [
        {"detector": "knn"},
        {"detector": "short-rule"},
        {"flag_when": "Power > 5000 and hour(Time) < 12"},
        {"steps": "windows"},
    ],
)
@pytest.mark.parametrize("has_labels", [True, False])
def test_it_all_travels(tmp_path, monkeypatch, detector, has_labels):
    monkeypatch.chdir(tmp_path)
    machines().drop(columns=[] if has_labels else "Fault").to_csv("old.csv", index=False)
    result = adlab.run("old.csv", **KNOWN, **detector, note="Checked", marks={3: "anomaly", 4: "normal"})
    experiment, flags = result.experiment, result.flagged.tolist()
    assert any(flags) and result.data.features.columns[-1] == "Power"
    assert link.from_query(link.to_query(experiment)) == saved.loads(saved.dumps(experiment).encode()) == experiment
    assert adlab.run("old.csv", experiment=experiment).flagged.tolist() == flags
    adlab.save_model(result, "model.adlab")
    scored = adlab.score("model.adlab", "old.csv")
    assert scored["flagged"].tolist() == adlab.scored_rows(result, "old.csv")["flagged"].tolist() == flags
    assert not any("no longer" in note for note in scored.attrs["notes"])
    (tmp_path / "again.py").write_text(script(experiment))
    runpy.run_path("again.py")
    assert pd.read_csv("scored.csv")["flagged"].tolist() == flags
    assert adlab.score("model.adlab", "scored.csv")["flagged"].tolist() == flags


def test_a_rule_flags_what_pandas_does_and_says_why():
    frame = machines()
    result = adlab.run(frame, label="Fault", flag_when="Torque * Speed above 5600 and Phase is not start")
    expected = (frame.Torque * frame.Speed > 5600) & (frame.Phase != "start")
    assert result.flagged.tolist() == expected.tolist()
    row = frame[expected].iloc[0]
    assert adlab.explain(result, row.name) == (
        f"Torque * Speed is {row.Torque * row.Speed:,.0f}, which is above 5,600, and Phase is “{row.Phase}”."
    )
    assert result.summary()["flag_when"] == "Torque * Speed above 5600 and Phase is not start"


def test_a_change_says_what_it_did():
    data = adlab.load(machines(), label="Fault")
    before = adlab.run(data, flag_when="Speed above 120")
    changed = told(before.experiment, data, before.experiment.knowledge.but(leave_out=["Phase is start"]))
    after, frame = evaluate(changed, data).result, machines()
    lost = frame.drop(before.fit.split.test).query("Phase == 'start' and Fault == 1")
    fast = frame[frame.Speed > 120]
    assert effect(before, after) == (
        f"Alerts fell from {len(fast)} to {(fast.Phase != 'start').sum()}. "
        f"Outside the test rows, {len(lost)} real anomalies were lost."
    )


def test_on_other_data_only_what_fits_stays():
    old = adlab.run(machines(), label="Fault", flag_when="Power > 5600", **KNOWN).experiment
    same, _ = on_other_data(old, adlab.load(machines(1), label="Fault"), None)
    assert (same.knowledge, same.flag_when, same.is_rule) == (old.knowledge, old.flag_when, True)
    other, notices = on_other_data(old, adlab.load(machines(1).drop(columns="Speed"), label="Fault"), None)
    assert (other.knowledge, other.is_rule) == (old.knowledge.but(columns=()), False)
    assert "Power = Torque * Speed" in " ".join(notices)


@pytest.mark.parametrize("detector", [{"detector": "gaussian"}, {"detector": "knn"}, {"flag_when": "Power > 5600"}])
def test_in_a_what_if_a_formula_follows_its_columns(detector):
    result = adlab.run(machines(), label="Fault", **KNOWN, **detector)
    explainer = explainer_of(result.fit)
    torque, speed, power = map(explainer.names.index, ["Torque", "Speed", "Power"])
    for row in result.alerts[:10]:
        cleared, dials = clearing_row(result, row), Dials(explainer, row)
        assert cleared[power] == pytest.approx(cleared[torque] * cleared[speed])
        assert result.fit.score(cleared[None])[0] <= result.line.score
        assert power not in dials.changed(cleared)
        assert dials.coded({torque: 2.0})[power] == 2 * machines().Speed[row]


def test_the_report_opens_with_a_record_and_the_script_prints_its_figures(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    frame = machines().assign(Overload=lambda rows: rows.Fault * (rows.Torque > 50))
    frame.to_csv("old.csv", index=False)
    result = adlab.run("old.csv", label="Fault", **KNOWN, causes=["Overload"], flag_when="Power > 6000", note="<b>Ask")
    record = adlab.report(result).partition('<section class="record">')[2].partition("</section>")[0]
    overloaded = frame.query("Phase != 'start' and Overload == 1")
    assert f"<td>Overload</td><td>{len(overloaded)}</td><td>{overloaded.eval('Torque * Speed > 6000').sum()}<" in record
    assert "Low Temperature is harmless." in record
    assert "&lt;b&gt;Ask" in record
    (tmp_path / "again.py").write_text(script(result.experiment))
    runpy.run_path("again.py")
    for line in capsys.readouterr().out.splitlines()[:3]:
        assert line in html.unescape(record)


@pytest.mark.parametrize("text", ["Torque outside 30 to 50", "Torque is outside 30 and 50"])
def test_a_rule_can_name_the_outside_of_a_range(text):
    flagged = adlab.run(machines(), label="Fault", flag_when=text).flagged
    assert flagged.tolist() == (~machines().Torque.between(30, 50)).tolist()


@pytest.mark.parametrize(
    ("formula", "message"),
    [("Torque (Nm) x Speed", r"Write \* for"), ("Torque (Nm) by Speed", r"After Torque \(Nm\), write a sign")],
)
def test_a_mistake_after_a_whole_name_does_not_blame_the_name(formula, message):
    with pytest.raises(AdlabError, match=message):
        adlab.run(machines(rows=100).rename(columns={"Torque": "Torque (Nm)"}), columns=f"Power = {formula}")
