"""Opening and closing rounds."""

import time

import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.value import Choice, choose
from adlab.teaching.challenge.store import USUAL_SET, Round, Store
from adlab.ui import state, widgets
from adlab.ui.views.classroom import sign_in
from adlab.ui.widgets import say
from adlab.workspace import host

_OWN = "own file"
DOUBLE_CLICK_SECONDS = 3
ABOUT_THE_DATA = (
    "Generated data gets a secret seed. To use your own labelled file, upload it on Data first. "
    "The round keeps its own copy of the rows, which “Remove my data” does not delete."
)


def shared_store() -> Store:
    return Store(host().database)


def show_round(round_id: int) -> None:
    """Opens a round's page.

    The URL names even the newest round, so that its link still works after a newer one opens.
    """
    state.go("class", tab="challenge", round=round_id)


def data_picker(key: str) -> None:
    generated = [USUAL_SET, *(entry.key for entry in DATASETS if "twin" in entry.complete({}))]
    titles = {name: DATASETS.title(name) for name in generated}
    if own := state.experiment().file:
        titles[_OWN] = own.name
    st.selectbox("Data", titles, format_func=titles.__getitem__, key=key)


def rows_from(picked: str) -> Choice | Dataset:
    return state.dataset() if picked == _OWN else choose(DATASETS, picked)


def _open_round() -> None:
    title, key, limit = asked = tuple(st.session_state[f"round-{field}"] for field in ("title", "data", "limit"))
    # A second click can stop this run whenever it touches `st.session_state`, so the record is changed in place.
    record = st.session_state.setdefault("last-round", [None, 0, 0.0])
    last, opened, when = record
    is_still_open = any(each.id == opened and not each.closed for each in shared_store().rounds().values())
    if not (asked == last and is_still_open and time.monotonic() - when < DOUBLE_CLICK_SECONDS):
        opened = shared_store().open_round(title, rows_from(key), limit)
        record[:] = asked, opened, time.monotonic()
    show_round(opened)


def controls(current: Round | None) -> None:
    store = shared_store()
    with st.container(horizontal=True):
        if current and not current.closed:
            sign_in.confirmed("Close this round", "Yes, reveal the private board", store.close, current.id)
        if current:
            widgets.download("All entries", lambda: csv_bytes(store.entries(current.id)), f"round-{current.id}.csv")
        if current and not current.course:  # an assignment is deleted with its grades
            sign_in.confirmed("Delete this round", "Yes, delete its rows and entries", store.delete, current.id)
    with st.form("new-round", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Title of a new round", "Find the anomalies", max_chars=80, key="round-title")
        data_picker("round-data")
        st.number_input("Entries each", 1, 50, 5, key="round-limit", width=130)
        st.form_submit_button("Open the round", on_click=state.attempt, args=[sign_in.as_lecturer, _open_round])
    say.aside(f"Every visitor can play this round. For a graded round, make an assignment. {ABOUT_THE_DATA}")
