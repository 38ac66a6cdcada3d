"""A student's side of a class: their name, their seat, and following the lecturer from any page."""

import streamlit as st

from adlab import live
from adlab.teaching.names import LONGEST_NAME
from adlab.teaching.student import Student
from adlab.ui import state, widgets
from adlab.ui.seat import Seat
from adlab.ui.state import url, visitor
from adlab.ui.state.messages import tell
from adlab.ui.widgets import say
from adlab.workspace import host

_FOLLOWER = {
    "html": "<button hidden>Back to the class</button>",
    "css": """button { position: fixed; right: 1rem; bottom: 1rem; padding: 0.6rem 1rem; border: 0; border-radius: 2rem;
                       background: #6d3fc0; color: white; font: inherit; cursor: pointer; }""",
    "js": live.script("following.js")
    + "export default ({ data, parentElement }) => mountFollower(parentElement, data);",
}
_SEAT = {
    "html": live.asset("seat.html").replace("<!-- control -->", live.asset("control.html")),
    "css": live.asset("control.css") + live.asset("seat.css"),
    "js": live.script("seat.js")
    + """export default ({ data, parentElement, setStateValue }) =>
           mountSeat(parentElement.querySelector(".seat"), data, () => setStateValue("changed", Date.now()));""",
}


def student() -> Student:
    return Student(visitor.workspace(), host().database)


def follow() -> None:
    if student().member:
        st.components.v2.component("follower", **_FOLLOWER)(key="follower", data=url.base_path())  # type: ignore[arg-type]


def seat() -> None:
    data = {"base": url.base_path(), "state": Seat(visitor.cookie()).state()}
    st.components.v2.component("seat", **_SEAT)(key="seat", data=data, on_changed_change=lambda: None)  # type: ignore[arg-type]


def join_form() -> None:
    if not visitor.cookie():
        say.error("This browser keeps no cookie, so the room cannot tell who you are. Allow cookies, and reload.")
        return
    say.answer("A room is open, and you are not in it. Give your name to join.")
    with st.form("join", border=False):
        st.text_input("Your name", student().name, LONGEST_NAME, "joining-name", width=320)
        st.form_submit_button(
            "Join",
            on_click=state.attempt,
            args=[lambda: student().join(st.session_state["joining-name"])],
            type="primary",
        )
    say.aside("The lecturer sees your name and your answers, and keeps them until they delete the room.")


def _move_here() -> None:
    student().move_here(st.session_state["moved-name"], st.session_state["moved-code"])
    tell(f"You are now {student().name} on this device too.")


def other_device() -> None:
    if not (fold := widgets.folded("Use my name on another device", "device")).open:
        return
    with fold:
        if code := student().code:
            say.text(f"Your name is {student().name}, and your code is {code}. Type both on the other device.")
        with (
            st.form("move", clear_on_submit=True, border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.text_input("Name from your first device", key="moved-name", autocomplete="off")
            st.text_input("Its code", key="moved-code", autocomplete="off")
            st.form_submit_button("Move it here", on_click=state.attempt, args=[_move_here])
