"""The live threshold control, mounted in a page."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from adlab import live
from adlab.evaluation.rules import RULES
from adlab.experiment.cache import remember
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.live.payload import Payload
from adlab.ui import state
from adlab.ui.widgets import rows, say

_MOUNT = """
export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".control");
  const openRow = (event) => setTriggerValue("row", event.detail);
  mountControl(root, data, (move) => setStateValue("move", move));
  root.addEventListener("row", openRow);
  return () => root.removeEventListener("row", openRow);
}
"""


def _component() -> Any:
    parts = {"html": live.asset("control.html"), "css": live.asset("control.css"), "js": live.script() + _MOUNT}
    return st.components.v2.component("threshold", **parts)  # type: ignore[arg-type]


def payload_of(result: Result, plain: bool = False) -> Payload:
    return remember(Payload, result.fit, result.experiment.gap, result.nouns if plain else None)


def moved(experiment: Experiment, move: Mapping[str, Any]) -> Experiment:
    rule = RULES[str(move.get("rule"))]
    params = {param.key: move["setting"] for param in rule.params if move.get("setting") is not None}
    return experiment.but(rule={"key": rule.key, "params": params}, costs=move.get("costs") or experiment.costs)


def threshold_control(
    result: Result,
    keep: Callable[[Experiment], None],
    key: str,
    bare: bool = False,
    after: Callable[[], None] = lambda: None,
    panel: Mapping[str, Any] | None = None,
    plain: bool = False,
) -> None:
    """`keep` gets the experiment with its new threshold, on release. `after` runs once the URL has it."""
    payload = payload_of(result, plain)

    def on_move() -> None:
        move = st.session_state[key].get("move") or {}
        st.session_state[f"{key}-ack"] = move.get("id")
        if move.get("key") == payload.key:  # otherwise it was made on the scores of an earlier fit
            state.attempt(lambda: keep(moved(result.experiment, move)), beside=key)
            after()

    def on_row() -> None:
        if isinstance(row := st.session_state[key].get("row"), int):
            state.attempt(rows.explain, row)

    # A new session starts with an id of its own, which tells the browser to stop waiting for the old session.
    ack = st.session_state.setdefault(f"{key}-ack", secrets.token_hex(8))
    data = payload.current(result) | {"ack": ack, "bare": bare, **(panel or {})}
    _component()(key=key, data=data, on_move_change=on_move, on_row_change=on_row)
    say.problem(key)
