"""Opening and closing rounds."""

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.hosting import PASSPHRASE, PASSPHRASE_IS_GENERATED
from adlab.core.spreadsheet import csv_bytes
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.teaching.challenge.passphrase import PassphraseGuard
from adlab.teaching.challenge.store import USUAL_SET, Round, Store
from adlab.ui import state, widgets
from adlab.ui.state.visitor import workspace
from adlab.ui.widgets import say
from adlab.workspace import host

_OWN = "own file"
_SIGN_IN = "challenge/sign-in"
guard = PassphraseGuard(PASSPHRASE, is_generated=PASSPHRASE_IS_GENERATED)


def shared_store() -> Store:
    return Store(host().database)


def _is_signed_in() -> bool:
    stamp = workspace().get(_SIGN_IN)
    return stamp is not None and stamp == guard.stamp


def _lecturers_store() -> Store:
    """Asked at the click, because another tab may have signed out since the button was drawn."""
    if not _is_signed_in():
        raise AdlabError("You have been signed out. Sign in again.")
    return shared_store()


def _sign_in() -> None:
    guard.check(st.session_state.passphrase, str(st.context.ip_address))
    workspace().put(_SIGN_IN, guard.stamp)


def _open_round() -> None:
    store, key = _lecturers_store(), st.session_state["round-data"]
    source = state.dataset() if key == _OWN else choose(DATASETS, key)
    opened = store.open_round(st.session_state["round-title"], source, st.session_state["round-limit"])
    state.go("challenge", round=opened)


def controls(current: Round | None) -> None:
    if not _is_signed_in():
        with st.form("sign-in", clear_on_submit=True, border=False):
            st.text_input("Passphrase, from the terminal", type="password", key="passphrase", width=320)
            st.form_submit_button("Sign in", on_click=state.attempt, args=[_sign_in])
        return
    with st.container(horizontal=True):
        if current and not current.closed:
            with st.popover("Close this round"):
                widgets.button(
                    "Yes, reveal the private board", lambda: _lecturers_store().close(current.id), type="primary"
                )
        if current:
            store = shared_store()
            widgets.download("All entries", lambda: csv_bytes(store.entries(current.id)), f"round-{current.id}.csv")
        widgets.button("Sign out", lambda: workspace().put(_SIGN_IN, None), type="tertiary")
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
    say.aside(
        "Generated data gets a secret seed. To use your own labelled file, upload it in the sidebar first. "
        "The round keeps its own copy of the rows, which “Remove my data” does not delete."
    )
