"""Opening and closing rounds."""

import time

import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.teaching.challenge.store import USUAL_SET, Round, Store
from adlab.ui import state, widgets
from adlab.ui.views.classroom import sign_in
from adlab.ui.widgets import say
from adlab.workspace import host

_OWN = "own file"
DOUBLE_CLICK_SECONDS = 3


def shared_store() -> Store:
    return Store(host().database)


def _open_round() -> None:
    title, key, limit = asked = tuple(st.session_state[f"round-{field}"] for field in ("title", "data", "limit"))
    # A second click can stop this run at any use of the session, so the record is changed in place.
    record = st.session_state.setdefault("last-round", [None, 0, 0.0])
    last, opened, when = record
    is_still_open = any(each.id == opened and not each.closed for each in shared_store().rounds().values())
    if not (asked == last and is_still_open and time.monotonic() - when < DOUBLE_CLICK_SECONDS):
        source = state.dataset() if key == _OWN else choose(DATASETS, key)
        opened = shared_store().open_round(title, source, limit)
        record[:] = asked, opened, time.monotonic()
    state.go("challenge", round=opened)


def controls(current: Round | None) -> None:
    if not sign_in.is_lecturer():
        sign_in.form()
        return
    store = shared_store()
    with st.container(horizontal=True):
        if current and not current.closed:
            sign_in.confirmed("Close this round", "Yes, reveal the private board", store.close, current.id)
        if current:
            widgets.download("All entries", lambda: csv_bytes(store.entries(current.id)), f"round-{current.id}.csv")
            sign_in.confirmed("Delete this round", "Yes, delete its rows and entries", store.delete, current.id)
        sign_in.sign_out_button()
    own = state.experiment().file
    titles = {
        key: DATASETS.title(key)
        for key in [USUAL_SET, *(entry.key for entry in DATASETS if "twin" in entry.complete({}))]
    }
    titles |= {_OWN: own.name} if own else {}
    with st.form("new-round", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Title of a new round", "Find the anomalies", max_chars=80, key="round-title")
        st.selectbox("Data", titles, format_func=titles.__getitem__, key="round-data")
        st.number_input("Entries each", 1, 50, 5, key="round-limit", width=130)
        st.form_submit_button("Open the round", on_click=state.attempt, args=[sign_in.as_lecturer, _open_round])
    say.aside(
        "Generated data gets a secret seed. To use your own labelled file, upload it in the sidebar first. "
        "The round keeps its own copy of the rows, which “Remove my data” does not delete."
    )
