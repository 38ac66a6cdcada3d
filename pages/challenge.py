from collections.abc import Callable
from functools import partial

import streamlit as st

from adlab.core.arrays import Floats
from adlab.core.hosting import readable_secret
from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import count
from adlab.datasets import DATASETS
from adlab.experiment.value import choose, detector_title, steps_title
from adlab.reading.choices import Reading
from adlab.teaching.challenge import board, task
from adlab.teaching.challenge.store import LONGEST_NICKNAME, Round, Store
from adlab.ui import state, widgets, work
from adlab.ui.state import choosing
from adlab.ui.state.uploads import Upload
from adlab.ui.views import lecturer
from adlab.ui.widgets import say
from adlab.workspace import Database

me = st.session_state.setdefault("player", {"nickname": "", "code": readable_secret(3), "receipts": {}})


def start_practice() -> None:
    st.session_state.practice = Store(Database())
    st.session_state.practice.open_round("Practice round", choose(DATASETS, lecturer.USUAL_SET), 5)
    me["receipts"].pop((True, 1), None)


def use_training_rows(rows: task.Rows, round_: Round) -> None:
    choosing.receive(
        Upload(csv_bytes(rows.train), f"round-{round_.id}-train.csv"), Reading(roles={task.LABEL: "label"})
    )
    state.go("threshold")


def enter(round_: Round, method: str, scores: Callable[[], Floats]) -> None:
    code = widgets.settings().get("entry-code") or me["code"]
    store.entries_left(round_.id, me["nickname"], code)
    public, left = store.enter(round_.id, me["nickname"], code, method, scores())
    me["code"] = code
    me["receipts"][is_practice, round_.id] = (
        f"Recorded: ROC-AUC {public:.4f} on the public rows. {count(left, 'entry', 'entries')} left. "
        f"Your entry code is {code}; you need it after a reload."
    )


def enter_experiment(round_: Round, rows: task.Rows, method: str) -> None:
    def scores() -> Floats:
        experiment = state.experiment()
        with work.showing("Scoring your entry") as status, work.lane_for(None, [experiment.detector]).turn(status):
            return task.scores_by_experiment(rows, experiment)

    enter(round_, method, scores)


def play(round_: Round) -> None:
    rows = store.rows(round_.id)
    say.section("1. Get the rows")
    say.text(f"{len(rows.train):,} labelled training rows, and {len(rows.test):,} test rows whose labels are hidden.")
    with st.container(horizontal=True):
        st.button("Explore the training rows here", on_click=state.attempt, args=[use_training_rows, rows, round_])
        widgets.download("Training", lambda: csv_bytes(rows.train), f"round-{round_.id}-train.csv")
        widgets.download("Test", lambda: csv_bytes(rows.test), f"round-{round_.id}-test.csv")
    say.section(f"2. Enter, up to {count(round_.entry_limit, 'time')}")
    with st.container(horizontal=True):
        widgets.bound(
            st.text_input,
            "Nickname",
            me["nickname"],
            lambda name: me.update(nickname=name),
            "nickname",
            max_chars=LONGEST_NICKNAME,
        )
        widgets.kept(st.text_input, "Entry code, only after a reload", "", "entry-code", type="password")
    experiment = state.experiment()
    method = f"{detector_title(experiment.detector)}; {steps_title(experiment.steps_text)}"
    st.button(
        "Enter the sidebar's detector and steps",
        type="primary",
        on_click=state.attempt,
        args=[enter_experiment, round_, rows, method],
    )
    say.aside(f"Now: {method}.")
    if receipt := me["receipts"].get((is_practice, round_.id)):
        say.verdict(True, receipt)

    def enter_file(upload: Upload) -> None:
        enter(round_, "A file of scores", partial(task.scores_from_file, upload.raw, upload.name, len(rows.test)))

    widgets.uploader(
        "Or a CSV with a score for each test row; higher is more anomalous", enter_file, "scores", max_upload_size=20
    )


def standings(round_: Round) -> None:
    if store.rounds()[round_.id] != round_:
        st.rerun()
    table = board.board(store.entries(round_.id))
    say.answer(board.verdict(table))
    if len(table):
        widgets.table(table, "The board, by ROC-AUC", decimals=4)


def reveal(round_: Round) -> None:
    standings(round_)
    secret, labelled = store.revealed(round_.id)
    with st.container(horizontal=True):
        widgets.download("Test rows with labels", lambda: csv_bytes(labelled), f"round-{round_.id}-labels.csv")
        widgets.download(
            "All entries", partial(csv_bytes, store.entries(round_.id)), f"round-{round_.id}.csv", key="all-entries"
        )
    say.aside(f"Everyone stands on their best public entry. The secret seed was {secret}.")


say.heading("Challenge", "Can you find anomalies whose labels you cannot see?")
is_practice = st.session_state.get("practice") is not None
store: Store = st.session_state.practice if is_practice else lecturer.shared_store()
rounds, current = store.rounds(), None
with st.container(horizontal=True, vertical_alignment="center"):
    if rounds:
        titles = {key: f"{key}. {each.title} ({'closed' if each.closed else 'open'})" for key, each in rounds.items()}
        options = {"options": titles, "format_func": titles.get, "width": 380, "label_visibility": "collapsed"}
        current = rounds[widgets.kept(st.selectbox, "Round", next(iter(rounds)), "round", **options)]
    else:
        say.text("No round has been opened. On your own? Play one that only you can see.")
    if is_practice:
        st.button("Close it and reveal the result", on_click=store.close, args=[1], disabled=rounds[1].closed)
        st.button("Leave practice", on_click=st.session_state.update, args=[{"practice": None}], type="tertiary")
    else:
        st.button("Play a practice round", on_click=start_practice, type="tertiary" if rounds else "primary")
if current and current.closed:
    reveal(current)
elif current:
    left, right = st.columns(2, gap="large")
    with left:
        play(current)
    with right:
        say.section("Public board")
        st.fragment(standings, run_every=None if is_practice else 5)(current)
        say.aside("It uses two fifths of the test rows. The others decide the winner when the round closes.")
with st.expander("For the lecturer"):
    lecturer.controls(None if is_practice else current)
