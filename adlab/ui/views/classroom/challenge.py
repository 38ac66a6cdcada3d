"""The challenge: choosing a round, and its board."""

import pandas as pd
import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.spreadsheet import csv_bytes
from adlab.teaching import names
from adlab.teaching.challenge import board, practice
from adlab.teaching.challenge.practice import PRACTICE, PracticeStore
from adlab.teaching.challenge.store import Round, Store
from adlab.teaching.course.store import Courses
from adlab.ui import widgets
from adlab.ui.state.settings import Option
from adlab.ui.state.visitor import workspace
from adlab.ui.views.classroom import entering, member, rounds, sign_in
from adlab.ui.widgets import say
from adlab.ui.widgets.running import refusals_shown
from adlab.workspace import host

ROUND = Option("round", "Round")


def _visible_rounds() -> dict[int, Round]:
    """Gives the rounds with a board that are for everyone, or for the visitor's courses. The lecturer sees them all."""
    courses = {None, *(each.course for each in member.student().memberships)}
    with_board = (each for each in rounds.shared_store().rounds().values() if each.has_board)
    is_lecturer = sign_in.is_lecturer()
    return {each.id: each for each in with_board if is_lecturer or each.course in courses}


def _newest_round() -> int:
    """Gives the ID of the newest open round, or 0. Homework does not count, because it has its own due date."""
    every = rounds.shared_store().rounds().values()
    return max((each.id for each in every if not (each.closed or each.course)), default=0)


def _start_practice() -> None:
    practice.start(workspace())
    rounds.show_round(PRACTICE)


def _entries(store: Store, round_: Round) -> pd.DataFrame:
    entries = store.entries(round_.id)
    if not round_.course or sign_in.is_lecturer():
        return entries
    own = store.entries_of(round_.id, names.digest(member.student().code))
    return board.anonymous(entries, next(iter(own["Nickname"]), ""))


def _standings(store: Store, round_: Round) -> None:
    table = board.board(_entries(store, round_))
    say.answer(board.verdict(table, store.class_sizes(round_.id)))
    if len(table):
        widgets.table(table, "The board, by ROC-AUC", decimals=4)


def _live_standings(store: Store, round_: Round, newest_when_drawn: int) -> None:
    with refusals_shown():
        if store.rounds().get(round_.id) != round_ or _newest_round() != newest_when_drawn:
            st.rerun()
        _standings(store, round_)


def _reveal(store: Store, round_: Round) -> None:
    _standings(store, round_)
    (secret, labelled), entries = store.revealed(round_.id), _entries(store, round_)
    with st.container(horizontal=True):
        widgets.download("Test rows with labels", lambda: csv_bytes(labelled), f"round-{round_.id}-labels.csv")
        widgets.download("All entries", lambda: csv_bytes(entries), f"round-{round_.id}.csv", key="all-entries")
    say.aside(f"Each player is ranked by their best public entry. The secret seed was {secret}.")


def _choose_round() -> int | None:
    shared = _visible_rounds()
    titles = {key: f"{key}. {each.title} ({'closed' if each.closed else 'open'})" for key, each in shared.items()}
    if practice.exists(workspace()):
        titles[PRACTICE] = "Your practice round"
    if not titles:
        say.text("No round has been opened. You can play a practice round, which only you can see.")
        return None
    chosen = ROUND.but(options=titles).value
    widgets.pick(ROUND.title, chosen, titles, rounds.show_round, ROUND.key, width=380, label_visibility="collapsed")
    return chosen


def _practice_buttons(shown: Round | None) -> None:
    if shown and shown.id == PRACTICE:
        if shown.closed:
            widgets.button("Play another practice round", _start_practice)
        else:
            widgets.button("Close it and reveal the result", lambda: PracticeStore(workspace()).close(PRACTICE))
        widgets.button("Delete this practice round", lambda: practice.discard(workspace()), type="tertiary")
    elif not practice.exists(workspace()):
        widgets.button("Play a practice round", _start_practice, type="tertiary" if shown else "primary")


def _open_round(store: Store, round_: Round) -> None:
    newest, can_be_replaced = _newest_round(), store.is_shared and not round_.course

    def check() -> None:
        if can_be_replaced and _newest_round() > newest:
            raise AdlabError(
                "The lecturer has just opened a new round. No entry was spent. Choose a round, and submit again."
            )

    player = entering.Player(store, round_, check)
    if work := player.homework:
        say.aside(
            f"This round is homework. It is due on {Courses(host().database).get(work.member.course).when(work.due)}."
        )
    left, right = st.columns(2, gap="large")
    with left:
        entering.play(player)
    with right:
        say.section("Public board")
        st.fragment(_live_standings, run_every=5 if store.is_shared else None)(store, round_, newest)
        say.aside("It uses two fifths of the test rows. The others decide the winner when the round closes.")


def show() -> None:
    say.warnings([host().missing_rounds])
    with st.container(horizontal=True, vertical_alignment="center"):
        number = _choose_round()
        store = PracticeStore(workspace()) if number == PRACTICE else rounds.shared_store()
        current = None if number is None else store.round(number)
        _practice_buttons(current)
    if current and not current.course and current.id < (newest := _newest_round()):
        with st.container(horizontal=True, vertical_alignment="center"):
            say.warnings([f"The lecturer has opened round {newest}. This page shows another one."])
            widgets.button("Go to the new round", rounds.show_round, newest, type="primary")
    if current and current.closed:
        _reveal(store, current)
    elif current:
        _open_round(store, current)
    if sign_in.is_lecturer():
        with widgets.folded("For the lecturer", "lecturer"):
            rounds.controls(current if store.is_shared else None)
