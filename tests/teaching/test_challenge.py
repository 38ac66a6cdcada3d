import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

import adlab
from adlab import AdlabError
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.teaching.challenge import board, task
from adlab.teaching.challenge.store import Store
from adlab.teaching.passphrase import PassphraseGuard
from adlab.workspace import Database

SCORES = np.random.default_rng(0).random(315)


@pytest.fixture
def path(tmp_path):
    Store(Database(tmp_path / "rounds.sqlite")).open_round("Blob", choose(DATASETS, "blob"), 2)
    return tmp_path / "rounds.sqlite"


def test_nothing_hidden_shows_until_the_round_closes(path):
    store = Store(Database(path))
    public, left = store.enter(1, "Ada", "code", "guess", SCORES)
    assert list(store.rows(1).test) == [task.ROW, "x", "y"] and "Private" not in store.entries(1) and left == 1
    with pytest.raises(AdlabError, match="still open"):
        store.revealed(1)
    store.close(1)
    secret, rows = store.revealed(1)
    areas = [
        roc_auc_score(rows[task.LABEL][part], SCORES[part])
        for part in (rows["Board"] == name for name in ("public", "private"))
    ]
    assert [public, store.entries(1)["Private"][0]] == pytest.approx(areas)
    assert set(rows["x"]) < set(adlab.load(f"blob:twin={secret}").features["x"])
    with pytest.raises(AdlabError, match="closed"):
        store.enter(1, "Ada", "code", "late", SCORES)


def test_the_order_of_a_sorted_file_gives_nothing_away():
    _, answers = task.deal(adlab.load("hypothyroid"), secret=1)
    assert abs(roc_auc_score(answers.anomalous, np.arange(len(answers.anomalous))) - 0.5) < 0.1


@pytest.mark.parametrize("lookalike", ["Ada", " ADA ", "A\u200bda", "Ａda", "a da"])
def test_a_nickname_cannot_be_taken_over(path, lookalike):
    Store(Database(path)).enter(1, "Ada", "mine", "guess", SCORES)
    with pytest.raises(AdlabError, match="taken"):
        Store(Database(path)).enter(1, lookalike, "theirs", "guess", SCORES)


def test_sixty_entries_at_once_are_all_recorded_and_the_limit_holds(path):
    stores = [Store(Database(path)), Store(Database(path))]

    def enter(number):
        name = "Robert'); DROP TABLE x;" if number >= 60 else f"Student {number}"
        try:
            return bool(stores[number % 2].enter(1, name, name, "guess", SCORES))
        except AdlabError:
            return False

    with ThreadPoolExecutor(70) as pool:
        accepted = list(pool.map(enter, range(70)))
    assert all(accepted[:60]) and sum(accepted) == len(Store(Database(path)).entries(1)) == 62


def test_a_kill_loses_no_acknowledged_entry(path):
    program = f"""
import itertools, pathlib, numpy
from adlab.teaching.challenge.store import Store
from adlab.workspace import Database
store = Store(Database(pathlib.Path({str(path)!r})))
for number in itertools.count():
    store.enter(1, str(number), str(number), "guess", numpy.zeros(315))
    print(number, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as process:
        acknowledged = [process.stdout.readline().strip() for _ in range(40)]
        process.kill()
        acknowledged += process.stdout.read().split()
    assert set(acknowledged) <= set(Store(Database(path)).entries(1)["Nickname"])


def test_an_experiment_and_a_file_of_its_scores_agree(path):
    rows = Store(Database(path)).rows(1)
    scores = task.scores_by_experiment(rows, adlab.run("blob").experiment)
    shuffled = rows.test.assign(anomaly_score=scores).sample(frac=1, random_state=0)
    assert task.scores_from_file(shuffled.to_csv(index=False, sep=";").encode(), "a.csv", 315) == pytest.approx(scores)
    assert task.scores_from_file("\n".join(map(str, scores)).encode(), "a.csv", 315) == pytest.approx(scores)
    assert Store(Database(path)).enter(1, "Ada", "code", "Gaussian", scores)[0] > 0.95
    with pytest.raises(AdlabError, match="314 rows"):
        task.scores_from_file(shuffled[1:].to_csv(index=False).encode(), "a.csv", 315)


def test_an_entry_trains_on_the_normal_training_rows_alone(path):
    rows = Store(Database(path)).rows(1)
    experiment = adlab.run("blob", detector="knn:neighbours=1", steps=[]).experiment
    normal = rows.train[rows.train[task.LABEL] == 0]
    distances, _ = NearestNeighbors(n_neighbors=1).fit(normal[["x", "y"]]).kneighbors(rows.test[["x", "y"]])
    assert task.scores_by_experiment(rows, experiment) == pytest.approx(distances[:, 0])


def test_the_private_board_names_who_overfitted():
    entries = {
        "Nickname": list("aabc"),
        "Time (UTC)": "",
        "Public": [0.8, 0.95, 0.9, 0.85],
        "Private": [0.99, 0.7, 0.89, 0.85],
    }
    final = board.board(pd.DataFrame(entries))
    assert final["Nickname"].tolist() == list("bca") and board.overfitted(final, [(30, 270), (45, 405)]) == ["a"]


def test_an_anonymous_board_does_not_mix_a_student_up_with_a_number():
    entries = pd.DataFrame({"Nickname": ["Ada", "Player 1"], "Method": "kNN", "Time (UTC)": "", "Public": [0.9, 0.6]})
    table = board.board(board.anonymous(entries, "Player 1"))
    assert table[["Nickname", "Method", "Public"]].to_numpy().tolist() == [
        ["Player 1", "", 0.9],
        ["Player 1 (you)", "kNN", 0.6],
    ]
    assert board.board(board.anonymous(entries[:0], "")).empty


@pytest.mark.slow
def test_noise_alone_seldom_names_a_player_and_one_entry_never_does():
    rng, named = np.random.default_rng(0), []
    sizes = [(20, 280), (30, 420)]
    for _ in range(300):
        public, private = (
            roc_auc_score(labels, rng.normal(1.5 * labels)) for labels in (np.repeat([1, 0], size) for size in sizes)
        )
        final = pd.DataFrame({"Nickname": ["a"], "Public": public, "Private": private, "Entries": 2})
        named += board.overfitted(final, sizes)
    assert len(named) <= 0.04 * 300
    assert not board.overfitted(final.assign(Public=1.0, Private=0.5, Entries=1), sizes)


@pytest.mark.parametrize("header, first", [("row_id", 1), ("id", 1), ("ID", 0), ("", 0)])
def test_shuffled_scores_are_matched_by_their_id(header, first):
    scores = pd.Series(SCORES, np.arange(315) + first, name="score").sample(frac=1, random_state=0)
    assert task.scores_from_file(scores.to_csv(index_label=header).encode(), "a.csv", 315) == pytest.approx(SCORES)
    with pytest.raises(AdlabError, match="looks like the rows' IDs"):
        task.scores_from_file(scores.to_csv(index_label="case").encode(), "a.csv", 315)


def test_guesses_are_limited_by_address_and_time():
    now = [0]
    guard = PassphraseGuard("right", lambda: now[0])
    for guess, message in [*[("wröng", "not the passphrase")] * 5, ("right", "Too many")]:
        with pytest.raises(AdlabError, match=message):
            guard.check(guess, "student")
    guard.check("right", "lecturer")
    now[0] = 61
    guard.check("right", "student")


def test_version_1_still_opens_and_a_newer_one_is_left_alone(tmp_path):
    database = sqlite3.connect(tmp_path / "old.sqlite", isolation_level=None)
    database.executescript((Path(__file__).parents[1] / "samples" / "challenge-1.sql").read_text())
    store = Store(Database(tmp_path / "old.sqlite"))
    assert store.entries_left(1, "Team one", "abcd") == 2 and len(store.rows(1).test) == 20
    database.execute("PRAGMA user_version = 99")
    with pytest.raises(AdlabError, match="newer"):
        Store(Database(tmp_path / "old.sqlite"))
