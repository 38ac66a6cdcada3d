"""Moves of the threshold, each applied once, whichever message brings it.

A busy server may never finish the run for a move, because the visitor's next click cuts it short. So the browser hands
an unanswered move to the address component, which is on every page, and every later message carries it too.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from adlab.core.errors import AdlabError

CARRIER = "address"
Move = Mapping[str, Any]


@dataclass
class Inbox:
    """Records which moves this session has applied, and who receives the next one.

    `receiver` and `page` belong to the control that was drawn last. `dropped` is a move from before Back or Forward,
    which is ignored.
    """

    session: str = field(default_factory=lambda: secrets.token_hex(8))
    receiver: Callable[[Move], None] = lambda move: None
    page: str = ""
    seen: set[str] = field(default_factory=set)
    last: str | None = None
    dropped: Move | None = None

    @property
    def ack(self) -> str:
        """The id of the last move that was handled, which tells the browser to stop waiting for it.

        A new session starts with an id of its own, so that the browser also stops waiting for the old session.
        """
        return self.last or self.session

    def is_new(self, move: Move) -> bool:
        return "id" in move and move["id"] not in self.seen

    def take(self, move: Move) -> None:
        """Hands a new move to the receiver, and notes it as seen. Call it under `attempt`.

        A run that is cut short leaves the move new, for the next run to take.
        """
        if not self.is_new(move):
            return
        try:
            self.receiver(move)
        except AdlabError:
            self._note(move)
            raise
        self._note(move)

    def _note(self, move: Move) -> None:
        self.seen.update([move["id"], *move.get("replaces", [])])
        self.last = move["id"]


def inbox() -> Inbox:
    return st.session_state.setdefault("inbox", Inbox())


def carried() -> Move | None:
    """The move that this message carries. The message's own URL may be from before that move."""
    parcel = st.session_state.get(CARRIER, {}).get("carried") or {}
    if parcel.get("session") != inbox().session:
        return None
    if (run := get_script_run_ctx()) and run.is_history_navigation:
        inbox().dropped = parcel["move"]
    return None if parcel["move"] == inbox().dropped else parcel["move"]


def redraw_whole_page() -> None:
    """A move and a quick click may share one message, which then asks only for the fragment of the move."""
    if (run := get_script_run_ctx()) and run.fragment_ids_this_run:
        st.rerun()
