"""Shows progress and errors while a page or a fragment runs."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import streamlit as st

from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.ui.state import url
from adlab.ui.widgets import say

_SECONDS_BETWEEN_UPDATES = 0.25


@contextmanager
def progress_shown(slot: Any) -> Iterator[None]:
    """Shows a progress bar in `slot` for the work done inside.

    Each update of the bar also lets Streamlit cancel work that the visitor has moved on from.
    """
    last_update: float | None = None

    def update(share: float) -> None:
        nonlocal last_update
        if not progress.title():
            if last_update is not None:
                slot.empty()
            last_update = None
        elif last_update is None or time.monotonic() - last_update >= _SECONDS_BETWEEN_UPDATES:
            last_update = time.monotonic()
            slot.progress(min(share, 1.0), f"{say.literal(progress.title())}…")

    with progress.listening(update):
        yield
    if last_update is not None:
        slot.empty()


@contextmanager
def refusals_shown() -> Iterator[None]:
    try:
        yield
    except AdlabError as error:
        say.error(str(error))


def fragment(part: Callable[..., None], is_quick: bool = False) -> Callable[..., None]:
    """Makes a part of a page rerun alone when one of its own widgets changes. A quick part has no progress bar."""

    @wraps(part)
    def run(*arguments: Any) -> None:
        if url.is_leaving():
            st.rerun()
        if is_quick:
            watching = progress.listening(lambda share: None)
        else:
            watching = progress_shown(st.container(key=f"floating-{part.__name__}").empty())
        with watching, refusals_shown():
            part(*arguments)

    return st.fragment(run, key=part.__name__)
