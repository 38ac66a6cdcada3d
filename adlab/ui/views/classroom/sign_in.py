"""The lecturer's sign-in, for all courses and the challenge."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.hosting import PASSPHRASE, PASSPHRASE_IS_GENERATED
from adlab.teaching.passphrase import PassphraseGuard
from adlab.ui import state, widgets
from adlab.ui.state.visitor import workspace

_SIGN_IN = "challenge/sign-in"
guard = PassphraseGuard(PASSPHRASE, is_generated=PASSPHRASE_IS_GENERATED)


def is_lecturer() -> bool:
    stamp = workspace().get(_SIGN_IN)
    return stamp is not None and stamp == guard.stamp


def as_lecturer(action: Callable[..., object], *arguments: Any) -> None:
    """Runs the action only if the visitor is signed in as the lecturer.

    This is checked at the click, because another tab may have signed out since the control was drawn.
    """
    if not is_lecturer():
        raise AdlabError("You have been signed out. Sign in again.")
    action(*arguments)


def button(label: str, action: Callable[..., object], *arguments: Any, **options: Any) -> None:
    widgets.button(label, as_lecturer, action, *arguments, **options)


def confirmed(label: str, yes: str, action: Callable[..., object], *arguments: Any) -> None:
    """Draws a lecturer's button that asks for confirmation before it acts.

    Its key names what is acted on. So the question closes afterwards, and does not stay open for the next item.
    """
    with st.popover(label, type="tertiary", key=f"{label}-{[getattr(each, 'id', each) for each in arguments]}"):
        button(yes, action, *arguments, type="primary")


def _sign_in() -> None:
    guard.check(st.session_state.passphrase, str(st.context.ip_address))
    workspace().put(_SIGN_IN, guard.stamp)


def form() -> None:
    with st.form("sign-in", clear_on_submit=True, border=False):
        st.text_input("Passphrase, from the terminal", type="password", key="passphrase", width=320)
        st.form_submit_button("Sign in", on_click=state.attempt, args=[_sign_in])


def sign_out_button() -> None:
    widgets.button("Sign out", lambda: workspace().put(_SIGN_IN, None), type="tertiary")
