"""Opening and closing rounds."""

import streamlit as st

from adlab.core.hosting import PASSPHRASE
from adlab.core.spreadsheet import csv_bytes
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.teaching.challenge.door import Door
from adlab.teaching.challenge.store import Round, Store
from adlab.ui import state, widgets
from adlab.ui.widgets import say
from adlab.workspace import host

USUAL_SET = "transactions"
_OWN = "own file"
_door = Door(PASSPHRASE)


def shared_store() -> Store:
    return Store(host().database)


def _sign_in() -> None:
    _door.check(st.session_state.passphrase, str(st.context.ip_address))
    st.session_state.is_lecturer = True


def _open_round() -> None:
    key = st.session_state["round-data"]
    source = state.dataset() if key == _OWN else choose(DATASETS, key)
    widgets.settings()["round"] = shared_store().open_round(
        st.session_state["round-title"], source, st.session_state["round-limit"]
    )
    st.session_state.practice = None


def controls(current: Round | None) -> None:
    if not st.session_state.get("is_lecturer"):
        with st.form("sign-in", clear_on_submit=True, border=False):
            st.text_input("Passphrase, from the terminal", type="password", key="passphrase", width=320)
            st.form_submit_button("Sign in", on_click=state.attempt, args=[_sign_in])
        return
    if current:
        with st.container(horizontal=True):
            if not current.closed:
                sure = st.popover("Close this round")
                sure.button(
                    "Yes, reveal the private board", type="primary", on_click=shared_store().close, args=[current.id]
                )
            entries = shared_store().entries(current.id)
            widgets.download("All entries", lambda: csv_bytes(entries), f"round-{current.id}.csv")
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
        st.form_submit_button("Open the round", on_click=state.attempt, args=[_open_round])
    say.aside("Generated data gets a secret seed. To use your own labelled file, upload it in the sidebar first.")
