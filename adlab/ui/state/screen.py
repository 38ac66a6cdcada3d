"""The visitor's screen. Plotly cannot wrap a row of charts by itself, so the browser says when it is narrow."""

import streamlit as st

from adlab import live

_MOUNT = """
export default ({ data, setStateValue }) => mountPage(data, (isNarrow) => setStateValue("narrow", isNarrow));
"""


def _remember() -> None:
    st.session_state.is_narrow = bool(st.session_state.screen.get("narrow"))


def mount() -> None:
    """Adds the script that reports whether the screen is narrow. It also gives each chart its buttons for saving."""
    component = st.components.v2.component("screen", js=live.script("page.js") + _MOUNT)
    component(key="screen", data=is_narrow(), on_narrow_change=_remember)


def is_narrow() -> bool:
    return st.session_state.get("is_narrow", False)


def charts_across() -> int:
    return 1 if is_narrow() else 3
