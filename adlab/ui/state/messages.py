"""What a callback has to say. The next run shows it once."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.ui.state import url


def attempt(action: Callable[..., object], *arguments: Any, beside: str = "") -> None:
    """Every callback goes through here. A refusal changes nothing, and is shown beside the control with that key."""
    try:
        with url.one_change():
            action(*arguments)
    except AdlabError as error:
        st.session_state.problem = (beside, str(error))
        take_notices()


def take_problem(beside: str | None = "") -> str:
    """With None, whichever control it belongs to."""
    place, _ = st.session_state.get("problem", (None, ""))
    if place is None or beside not in (place, None):
        return ""
    return st.session_state.pop("problem")[1]


def tell(*notices: str) -> None:
    """For what changed although the visitor did not ask for it."""
    st.session_state.setdefault("notices", []).extend(filter(None, notices))


def take_notices() -> list[str]:
    return st.session_state.pop("notices", [])
