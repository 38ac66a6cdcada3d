"""Finds the visitor's cookie and workspace."""

import streamlit as st

from adlab.ui.cookie import new_token, token_in
from adlab.workspace import Workspace, host


def cookie() -> str | None:
    return token_in(st.context.cookies)


def workspace() -> Workspace:
    """Gives the visitor's workspace. Without a cookie, it lasts only as long as the session."""
    if token := cookie():
        return host().workspace(token)
    return host().workspace(st.session_state.setdefault("token", new_token()), has_cookie=False)
