"""What each release stored still opens, with the results that it gave then."""

import json
import pkgutil
import shutil
import sqlite3
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.sharing import link, saved
from adlab.teaching.challenge.store import Store
from adlab.teaching.course.store import Courses
from adlab.teaching.lessons.files import read_lesson
from adlab.teaching.lessons.step_run import StepRun
from adlab.workspace import Host

SAMPLES = Path(__file__).parent / "samples"
RELEASE_2 = SAMPLES / "release-2"
RELEASE_3 = SAMPLES / "release-3"  # made from the tables of release 2
RECORDED = [
    json.loads(line) | {"folder": tables}
    for path, tables in (
        (SAMPLES / "recorded-runs-1.jsonl", SAMPLES),
        (RELEASE_2 / "recorded-runs.jsonl", RELEASE_2),
        (RELEASE_3 / "recorded-runs.jsonl", RELEASE_2),
    )
    for line in path.read_text().splitlines()
]
MODELS = {
    name: recorded | {"path": folder / f"{name}.adlab"}
    for folder in (RELEASE_2, RELEASE_3)
    for name, recorded in json.loads((folder / "recorded-models.json").read_text()).items()
}


def counts(part):
    return [part.tp, part.fp, part.fn, part.tn]


@pytest.mark.parametrize("recorded", RECORDED, ids=range(len(RECORDED)))
def test_a_link_and_a_saved_experiment_give_the_recorded_result(recorded):
    experiment = saved.loads(json.dumps(recorded["saved"]).encode())
    assert link.from_query(dict(parse_qsl(recorded["link"]))) == experiment
    result = adlab.run(experiment.file and recorded["folder"] / experiment.file.name, experiment=experiment)
    assert counts(result.validation) == recorded["validation"]
    assert counts(result.test) == recorded["test"]
    assert result.flagged.sum() == recorded["flagged"]
    assert result.line.score == pytest.approx(recorded["threshold_score"])
    assert result.scores[:5] == pytest.approx(recorded["first_scores"])
    assert result.scores.mean() == pytest.approx(recorded["mean_score"])


@pytest.mark.parametrize("name", MODELS)
def test_a_model_file_flags_the_recorded_rows(name):
    scored = adlab.score(MODELS[name]["path"], RELEASE_2 / MODELS[name]["file"])
    assert np.flatnonzero(scored["flagged"]).tolist() == MODELS[name]["flagged"]
    assert scored["anomaly_score"].mean() == pytest.approx(MODELS[name]["mean_score"])
    assert not any("no longer gives" in note for note in scored.attrs["notes"])


def test_the_rows_recorded_for_a_rule_are_those_that_meet_it():
    table = pd.read_csv(RELEASE_2 / "payments.csv")
    meets = (table["Amount"] / table["Items"] > 40) | ((table["Amount"] > 120) & (table["Shop"] == "food"))
    assert np.flatnonzero(meets).tolist() == MODELS["rule"]["flagged"]


def test_a_workspace_with_files_and_a_room_opens_whole(tmp_path):
    database = sqlite3.connect(tmp_path / "workspace.sqlite", isolation_level=None)
    database.executescript((RELEASE_2 / "workspace.sql").read_text())
    for visitor, digest, name in database.execute("SELECT visitor, digest, name FROM files"):
        (tmp_path / "files" / visitor).mkdir(parents=True, exist_ok=True)
        shutil.copy(RELEASE_2 / name, tmp_path / "files" / visitor / digest)
    host = Host(tmp_path, 100_000)
    workspace, flagged = host.workspace("sample"), {}
    for file in workspace.files():
        assert workspace.file_bytes(file.digest) == (RELEASE_2 / file.name).read_bytes()
        result = adlab.run(RELEASE_2 / file.name, experiment=workspace.last_experiment(file.digest))
        flagged[file.name] = np.flatnonzero(result.flagged).tolist(), workspace.marks(file.digest, "")
    assert flagged["flow.csv"] == (MODELS["series"]["flagged"], {})
    assert flagged["payments.csv"] == (MODELS["group"]["flagged"], {3: "normal", 7: "anomaly"})
    assert Courses(host.database).get(1).place == ("2-gaussian", 2)


def test_a_challenge_database_opens_whole(tmp_path):
    database = sqlite3.connect(tmp_path / "challenge.sqlite", isolation_level=None)
    database.executescript((SAMPLES / "challenge-1-two-rounds.sql").read_text())
    store = Store(Host(tmp_path, 7).database)
    assert [(each.title, bool(each.closed)) for each in store.rounds().values()] == [
        ("Open round", False),
        ("Closed round", True),
    ]
    assert store.entries(1)["Nickname"].tolist() == ["Team one", "Team two", "Team one"]
    assert store.entries(1)["Private"].tolist() == pytest.approx([2 / 3, 11 / 27, 2 / 3])
    assert store.entries(2)["Public"].tolist() == pytest.approx([3 / 4, 7 / 12, 1 / 6])
    assert store.entries_left(2, "Team one", "abcd") == 1
    secret, rows = store.revealed(1)
    assert secret == "5468808281693515638"
    assert np.flatnonzero(rows["Is anomaly"]).tolist() == [1, 4, 7, 9, 14]


def test_a_lesson_gives_the_recorded_answers():
    steps = read_lesson(SAMPLES / "lesson-1.toml").steps
    known = [StepRun(step).facts() for step in steps]
    answers = [step.right_choice(facts) for step, facts in zip(steps, known, strict=True)]
    assert answers == ["5% to 30%", "At the very top", "5 to 24"]
    assert steps[1].revealed(known[1]).startswith("It picks ε = 0.996, with 15 errors.")
    assert steps[2].revealed(known[2]).startswith("There are 13 false alarms, and precision is 78%.")


def test_no_module_hides_a_public_name():
    modules = {module.name for module in pkgutil.iter_modules(adlab.__path__)}
    assert not modules & set(adlab.__all__)
