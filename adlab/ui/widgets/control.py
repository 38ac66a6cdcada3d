"""The live threshold control, mounted in a page."""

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
from adlab.ui.state import messages, moves, url
from adlab.ui.widgets import rows, rule_control, say

_MOUNT = """
export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".control");
  const openRow = (event) => setTriggerValue("row", event.detail);
  const sendWish = (event) => setTriggerValue("wish", { ...event.detail, id: event.timeStamp });
  root.removeEventListener("wish", root.sendWish); // this runs again for all new data, and one click is one wish
  root.sendWish = sendWish;
  mountControl(root, data, (move) => setStateValue("move", move));
  root.addEventListener("row", openRow);
  root.addEventListener("wish", sendWish);
  const stopWatching = watchLeaving(root, root.control);
  return () => {
    root.removeEventListener("row", openRow);
    root.removeEventListener("wish", sendWish);
    stopWatching();
  };
}
"""


def _component() -> Any:
    script = live.script() + live.script("leaving.js") + _MOUNT
    css = live.asset("control.css") + live.asset("timeline.css")
    parts = {"html": live.asset("control.html"), "css": css, "js": script}
    return st.components.v2.component("threshold", **parts)  # type: ignore[arg-type]


def payload_of(result: Result, plain: bool = False) -> Payload:
    return remember(Payload, result.fit, result.experiment.gap, result.nouns if plain else None)


def moved(experiment: Experiment, move: Mapping[str, Any]) -> Experiment:
    rule = RULES[str(move.get("rule"))]
    # The control sets only the first parameter, so the others stay as they are.
    params = dict(experiment.rule.params) if experiment.rule.key == rule.key else {}
    if rule.params and move.get("setting") is not None:
        params[rule.params[0].key] = move["setting"]
    return experiment.but(rule={"key": rule.key, "params": params}, costs=move.get("costs") or experiment.costs)


def _payload_and_receiver(
    result: Result, keep: Callable[[Experiment], None], plain: bool
) -> tuple[dict[str, Any], Callable[[moves.Move], None]]:
    payload = payload_of(result, plain)
    experiment, fit_key = result.experiment, payload.key

    def receive(move: moves.Move) -> None:
        if move.get("key") == fit_key:  # otherwise it was made on the scores of an earlier fit
            keep(moved(experiment, move))

    return payload.current(result), receive


def threshold_control(
    result: Result,
    keep: Callable[[Experiment], None],
    key: str,
    bare: bool = False,
    after: Callable[[], None] = lambda: None,
    panel: Mapping[str, Any] | None = None,
    plain: bool = False,
    is_first_look: bool = False,
    grant: Callable[[Mapping[str, Any]], None] = lambda wish: None,
) -> None:
    """Draws the live control for the threshold, or for a rule's limits.

    When the visitor lets go, `keep` gets the experiment with its new threshold or limits. `after` runs once the URL has
    it. `grant` gets what the visitor asks of the timeline, such as a zoom.
    """
    inbox = moves.inbox()
    inbox.page = url.view().page
    if result.experiment.is_rule:
        component, key = rule_control.component(), f"{key}-rule"
        payload, inbox.receiver = rule_control.payload_and_receiver(result, keep, plain)
    else:
        component = _component()
        payload, inbox.receiver = _payload_and_receiver(result, keep, plain)

    def on_move() -> None:
        move = st.session_state[key].get("move") or {}
        messages.catch_up()
        if inbox.is_new(move):
            state.attempt(inbox.take, move, beside=key)
            after()

    def on_row() -> None:
        if isinstance(row := st.session_state[key].get("row"), int):
            state.attempt(rows.explain, row)

    def on_wish() -> None:
        wish = st.session_state[key].get("wish")
        # A message that is delivered twice must not step over an event.
        if isinstance(wish, Mapping) and wish != st.session_state.get("last-wish"):
            st.session_state["last-wish"] = dict(wish)
            grant(wish)

    data = payload | {"ack": inbox.ack, "bare": bare, "isFirstLook": is_first_look, **(panel or {})}
    component(key=key, data=data, on_move_change=on_move, on_row_change=on_row, on_wish_change=on_wish)
    say.problem(key)
