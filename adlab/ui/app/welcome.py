"""The welcome for a new visitor: one line that says what to do, and three ways to go on."""

from contextlib import AbstractContextManager, nullcontext
from typing import Literal

import streamlit as st

from adlab.ui import state, widgets
from adlab.ui.state import choosing, url
from adlab.ui.state.settings import PLAIN, Flag
from adlab.ui.state.uploads import Upload
from adlab.ui.state.visitor import workspace
from adlab.ui.widgets import say

WELCOME = Flag("welcome", "Welcome")
_WAS_DISMISSED = "welcome/dismissed"


def begin_visit() -> None:
    """Turns the welcome on if the visit starts at the bare address. A link opens just as it was sent."""
    is_bare_start = "has_begun" not in st.session_state and url.view().page == url.FIRST_PAGE and not st.query_params
    if is_bare_start and not workspace().get(_WAS_DISMISSED):
        url.begin_with({WELCOME.key: WELCOME.text(True)})
    st.session_state.has_begun = True


def is_shown() -> bool:
    return WELCOME.value and not PLAIN.value and state.experiment().dataset == url.opening_experiment().dataset


def is_first_look() -> bool:
    """Whether the newcomer sees the welcome and has changed nothing yet. Some controls are hidden until then."""
    return is_shown() and state.experiment() == url.opening_experiment()


def after_first_look(name: str, width: Literal["stretch", "content"] = "stretch") -> AbstractContextManager[object]:
    """Gives a place for controls that `style.css` hides until the first look is over.

    They are sent at once, so that the first move of a whole class does not rerun the whole page for each student.
    """
    return st.container(key=f"waiting-{name}", width=width) if is_first_look() else nullcontext()


def first_look_key() -> str | None:
    """Gives the key of a container that shows `style.css` that the first look is over, or None while it lasts."""
    return None if is_first_look() else "first-look-over"


def caveats_wait() -> bool:
    """Whether to hold back the verdict and the warnings.

    The opening example is shown without them, until the visitor changes it or asks for more.
    """
    return state.experiment() == url.opening_experiment() and url.view().settings.keys() <= {WELCOME.key}


def _dismiss() -> None:
    workspace().put(_WAS_DISMISSED, True)
    WELCOME.set(False)


def _learn() -> None:
    state.go("lessons")


def _try_file(upload: Upload) -> None:
    WELCOME.set(False)
    choosing.receive(upload)


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="welcome"):
        say.answer("Drag the purple handle, and see what gets flagged.")
        widgets.button("Learn it", _learn, type="primary")
        with st.popover("Try your own file"):
            widgets.uploader("A table, such as a CSV or Excel file", _try_file, "first-upload")
            say.aside(workspace().storage_note)
        widgets.button("Show an expert", PLAIN.set, True)
        widgets.button("Dismiss", _dismiss, type="tertiary")
