"""Runs callbacks, and keeps their errors and notices. The next run shows each of them once."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.ui.state import moves, url

_SECONDS_BETWEEN_UPDATES = 0.5


class _LateBar:
    """A progress bar for a callback, which runs before the page has a place for one. Quick work draws nothing."""

    def __init__(self) -> None:
        self._slot: Any = None
        self._next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    def update(self, share: float) -> None:
        if time.monotonic() >= self._next_update:
            self._next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            self._slot = self._slot or st.empty()
            self._slot.progress(min(share, 1.0), "Working on your data…")

    def clear(self) -> None:
        if self._slot:
            self._slot.empty()


def attempt(action: Callable[..., object], *arguments: Any, beside: str = "") -> None:
    """Runs a callback's action as one change of the URL. Every callback goes through here.

    If the action raises an `AdlabError`, the view stays as it was. The error is shown beside the control whose key is
    `beside`.
    """
    catch_up()
    _attempt(action, *arguments, beside=beside)


def catch_up() -> None:
    """Applies a move of the threshold that the browser's message still carries, as a history entry of its own."""
    move, inbox = moves.carried(), moves.inbox()
    # On another page, skip a move that was already applied. Writing the URL again would add a second history entry.
    if move and (inbox.is_new(move) or url.view().page == inbox.page):
        _attempt(inbox.take, move)


def _attempt(action: Callable[..., object], *arguments: Any, beside: str = "") -> None:
    if url.is_between_pages():  # the browser repeats the old page's values, and Streamlit takes them for changes
        return
    bar = _LateBar()
    try:
        with url.one_change(), progress.listening(bar.update):
            action(*arguments)
    except AdlabError as error:
        st.session_state.problem = (beside, str(error))
        take_notices()
    bar.clear()


def take_problem(beside: str | None = "") -> str:
    """Gives the error that waits for the control with this key, and forgets it. None stands for any control."""
    place, _ = st.session_state.get("problem", (None, ""))
    if place is None or beside not in (place, None):
        return ""
    return st.session_state.pop("problem")[1]


def tell(*notices: str) -> None:
    """Keeps notices for the next run to show, such as what changed although the visitor did not ask for it."""
    st.session_state.setdefault("notices", []).extend(filter(None, notices))


def take_notices() -> list[str]:
    return st.session_state.pop("notices", [])
