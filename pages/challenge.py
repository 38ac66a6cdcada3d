from collections.abc import Callable
from functools import partial

import streamlit as st

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import count
from adlab.experiment.value import detector_title, steps_title
from adlab.reading.choices import Reading
from adlab.teaching import names
from adlab.teaching.challenge import board, practice, task
from adlab.teaching.challenge.practice import PRACTICE, PracticeStore
from adlab.teaching.challenge.store import Round, Store
from adlab.ui import state, widgets
from adlab.ui.state import choosing
from adlab.ui.state.settings import Option
from adlab.ui.state.uploads import Upload
from adlab.ui.state.visitor import workspace
from adlab.ui.views.classroom import member, rounds
from adlab.ui.widgets import say
from adlab.ui.widgets.running import progress_shown, refusals_shown
from adlab.workspace import host

ROUND = Option("round", "Round")


def store_of(round_id: int) -> Store:
    return PracticeStore(workspace()) if round_id == PRACTICE else rounds.shared_store()


def show_round(round_id: int) -> None:
    """Names even the newest round, so that the link still leads to it when another has been opened."""
    state.go("challenge", round=round_id)


def start_practice() -> None:
    practice.start(workspace())
    show_round(PRACTICE)


def use_training_rows(rows: task.RoundRows, round_: Round) -> None:
    choosing.receive(
        Upload(csv_bytes(rows.train), f"round-{round_.id}-train.csv"), Reading(roles={task.LABEL: "label"})
    )
    state.go("threshold")


def newest_round() -> int:
    return max((each.id for each in rounds.shared_store().rounds().values() if not each.closed), default=0)


def enter(round_: Round, method: str, scores: Callable[[], Floats]) -> None:
    """`scores` runs only if the entry can be accepted."""
    store, student = store_of(round_.id), member.student()
    if store.is_shared and newest_round() > newest_when_drawn:
        raise AdlabError(
            "The lecturer has just opened a new round. No entry was spent. Choose a round, and submit again."
        )
    student.take_name(student.name if student.member else st.session_state.get("nickname", student.name))
    store.entries_left(round_.id, student.name, student.code)
    store.enter(round_.id, student.name, student.code, method, scores())


def name_field(store: Store, round_: Round) -> None:
    student = member.student()
    own = store.entries_of(round_.id, names.digest(student.code))
    if student.member or len(own):
        say.text(f"Your nickname is {own['Nickname'].iloc[0] if len(own) else student.name}.")
    else:
        limits = {"max_chars": names.LONGEST_NAME, "width": 300}
        widgets.bound(st.text_input, "Nickname", student.name, student.take_name, "nickname", **limits)
    if len(own):
        left = count(round_.entry_limit - len(own), "entry", "entries")
        area = own["Public"].iloc[-1]
        advice = "" if area > 0.5 else " Guessing gives 0.5, so try other steps or another detector."
        say.verdict(area > 0.5 or None, f"Recorded: ROC-AUC {area:.4f} on the public rows. {left} left.{advice}")


def sidebar_method() -> str:
    experiment = state.experiment()
    parts = [detector_title(experiment.detector)]
    if not experiment.is_rule:
        parts.append(steps_title(experiment.steps_text))
    if not experiment.knowledge.but(marks={}, causes=()).is_empty:
        parts.append("with knowledge of the data")
    return "; ".join(parts)


def enter_experiment(round_: Round, rows: task.RoundRows) -> None:
    with progress_shown(st.empty()):
        enter(round_, sidebar_method(), partial(task.scores_by_experiment, rows, state.experiment()))


def play(store: Store, round_: Round) -> None:
    rows = store.rows(round_.id)
    say.section("1. Get the rows")
    say.text(f"{len(rows.train):,} labelled training rows, and {len(rows.test):,} test rows whose labels are hidden.")
    with st.container(horizontal=True):
        widgets.button("Explore the training rows here", use_training_rows, rows, round_)
        widgets.download("Training", lambda: csv_bytes(rows.train), f"round-{round_.id}-train.csv")
        widgets.download("Test", lambda: csv_bytes(rows.test), f"round-{round_.id}-test.csv")
    say.section(f"2. Submit up to {count(round_.entry_limit, 'entry', 'entries')}")
    with st.container():
        name_field(store, round_)
    widgets.button("Submit the sidebar's detector and steps", enter_experiment, round_, rows, type="primary")
    say.aside(f"The sidebar has: {sidebar_method()}. They run on the round's rows, not on the sidebar's dataset.")

    def enter_file(upload: Upload) -> None:
        enter(round_, "A file of scores", partial(task.scores_from_file, upload.raw, upload.name, len(rows.test)))

    widgets.uploader(
        "Or a CSV with a score for each test row. A higher score means more anomalous",
        enter_file,
        "scores",
        max_upload_size=20,
    )
    if store.is_shared:
        member.other_device()


def live_standings(store: Store, round_: Round) -> None:
    with refusals_shown():
        if store.rounds().get(round_.id) != round_ or newest_round() != newest_when_drawn:
            st.rerun()
        standings(store, round_)


def standings(store: Store, round_: Round) -> None:
    table = board.board(store.entries(round_.id))
    say.answer(board.verdict(table, store.class_sizes(round_.id)))
    if len(table):
        widgets.table(table, "The board, by ROC-AUC", decimals=4)


def reveal(store: Store, round_: Round) -> None:
    standings(store, round_)
    secret, labelled = store.revealed(round_.id)
    with st.container(horizontal=True):
        widgets.download("Test rows with labels", lambda: csv_bytes(labelled), f"round-{round_.id}-labels.csv")
        widgets.download(
            "All entries", partial(csv_bytes, store.entries(round_.id)), f"round-{round_.id}.csv", key="all-entries"
        )
    say.aside(f"Each player is ranked by their best public entry. The secret seed was {secret}.")


def choose_round() -> int | None:
    shared = rounds.shared_store().rounds()
    titles = {key: f"{key}. {each.title} ({'closed' if each.closed else 'open'})" for key, each in shared.items()}
    if practice.exists(workspace()):
        titles[PRACTICE] = "Your practice round"
    if not titles:
        say.text("No round has been opened. You can play a practice round, which only you can see.")
        return None
    chosen = ROUND.but(options=titles).value
    widgets.pick(ROUND.title, chosen, titles, show_round, ROUND.key, width=380, label_visibility="collapsed")
    return chosen


def practice_buttons(shown: Round | None) -> None:
    if shown and shown.id == PRACTICE:
        if shown.closed:
            widgets.button("Play another practice round", start_practice)
        else:
            widgets.button("Close it and reveal the result", lambda: store_of(PRACTICE).close(PRACTICE))
        widgets.button("Delete this practice round", lambda: practice.discard(workspace()), type="tertiary")
    elif not practice.exists(workspace()):
        widgets.button("Play a practice round", start_practice, type="tertiary" if shown else "primary")


say.heading("Challenge", "Can you find anomalies whose labels you cannot see?")
if host().problem:
    say.warnings([f"{host().problem} Rounds that are opened now will be lost when the server stops."])
say.warnings([host().missing_rounds])
newest_when_drawn = newest_round()
with st.container(horizontal=True, vertical_alignment="center"):
    number = choose_round()
    store = rounds.shared_store() if number is None else store_of(number)
    current = None if number is None else store.round(number)
    practice_buttons(current)
if current and current.id < newest_when_drawn:
    with st.container(horizontal=True, vertical_alignment="center"):
        say.warnings([f"The lecturer has opened round {newest_when_drawn}. This page shows another one."])
        widgets.button("Go to the new round", show_round, newest_when_drawn, type="primary")
if current and current.closed:
    reveal(store, current)
elif current:
    left, right = st.columns(2, gap="large")
    with left:
        play(store, current)
    with right:
        say.section("Public board")
        st.fragment(live_standings, run_every=5 if store.is_shared else None)(store, current)
        say.aside("It uses two fifths of the test rows. The others decide the winner when the round closes.")
with widgets.folded("For the lecturer", "lecturer"):
    rounds.controls(current if store.is_shared else None)
