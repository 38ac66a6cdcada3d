"""The live control for a rule's limits, mounted in a page."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from adlab import live
from adlab.choosing.changes import with_rule
from adlab.core.errors import AdlabError
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.live.rule_payload import outline_of, rule_payload
from adlab.ui.state import moves

_MOUNT = """
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".control");
  mountRuleControl(root, data, (move) => setStateValue("move", move));
  return watchLeaving(root, root.control);
}
"""
_IN_THE_BROWSER = "rule-table-in-the-browser"


def component() -> Any:
    script = live.script("rule_control.js") + live.script("leaving.js") + _MOUNT
    css = live.asset("control.css") + live.asset("rule_control.css")
    return st.components.v2.component("rule", html=live.asset("rule_control.html"), css=css, js=script)


def with_limits(result: Result, move: moves.Move) -> Experiment:
    """Gives the experiment with the rule's limits moved. A rule that was learnt becomes the user's own."""
    outline, limits = outline_of(result.fit), move.get("limits")
    fits = isinstance(limits, list) and len(limits) == len(outline.limits)
    if not (fits and all(isinstance(limit, int | float) and math.isfinite(limit) for limit in move["limits"])):
        raise AdlabError("These limits do not fit the rule. Load the page again.")
    text = outline.text_with(move["limits"])
    return with_rule(result.experiment, result.data.uninformed, text, bool(move.get("countsAll")))


def payload_and_receiver(
    result: Result, keep: Callable[[Experiment], None], plain: bool
) -> tuple[dict[str, Any], Callable[[moves.Move], None]]:
    payload = rule_payload(result, plain)
    # The table can weigh megabytes, and the browser keeps the one on which it made its last move.
    if st.session_state.get(_IN_THE_BROWSER) == payload["version"]:
        del payload["fixed"]

    def receive(move: moves.Move) -> None:
        st.session_state[_IN_THE_BROWSER] = move.get("version")
        if move.get("key") == payload["key"]:  # otherwise it was made on an earlier rule
            keep(with_limits(result, move))

    return payload, receive
