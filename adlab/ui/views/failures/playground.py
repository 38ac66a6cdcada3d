"""The large plot with the small ones beside it, and the workings of the point's score."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from adlab import live
from adlab.core.errors import AdlabError
from adlab.datasets.painting import MOST_PAINTED, Point
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate
from adlab.experiment.value import detector_title
from adlab.live.playground import blank_plot, plot, reading
from adlab.teaching.gallery import Outcome
from adlab.teaching.playground import Scene
from adlab.ui import state
from adlab.ui.views.explain import inside
from adlab.ui.views.failures.case_settings import TOOL, CaseSettings
from adlab.ui.widgets import say

_ACK = "playground-ack"
_MOUNT = """
export default ({ data, parentElement, setTriggerValue }) =>
  mountPlayground(parentElement.querySelector(".playground"), data, (moves) => setTriggerValue("moves", { moves }));
"""
_PARTS = {
    "html": live.asset("playground.html"),
    "css": live.asset("control.css") + live.asset("playground.css"),
    "js": live.script("playground.js") + _MOUNT,
}
Outcomes = Mapping[str, Outcome | str]  # by detector; a text says why there is none


def outcomes(scene: Scene, detectors: list[str]) -> Outcomes:
    def outcome(detector: str) -> Outcome | str:
        try:
            return "It needs more normal rows" if scene.is_blank else scene.outcome(detector)
        except AdlabError as error:
            return str(error)

    return {detector: outcome(detector) for detector in detectors}


def workings(outcome: Outcome, point: Point) -> dict[str, Any]:
    """Draws how the detector scores the point, and gives the lines and the contour to add to the large plot."""
    say.section(f"How {outcome.title} scores the point at x = {point[0]:g}, y = {point[1]:g}")
    result = evaluate(outcome.as_seen, outcome.data).result
    try:
        lines, level = inside.workings(result, outcome.rows_at(np.array([point]))[0], remember(plot, outcome)["axes"])
    except AdlabError as error:
        say.error(str(error))
        return {}
    return {"lines": lines, "level": None if level is None else outcome.past_line(level)} if outcome.surface else {}


def _plot(scene: Scene, detector: str, found: Outcome | str, point: Point) -> dict[str, Any]:
    names = {"key": detector, "title": detector_title(detector)}
    if isinstance(found, str):
        return blank_plot(scene.corners, found) | names | {"exact": None}
    return remember(plot, found) | names | {"exact": reading(found, point)}


def _apply(settings: CaseSettings, move: Mapping[str, Any]) -> None:
    if "large" in move:
        settings.large.set(move["large"])
    elif points := [(float(f"{x:.4g}"), float(f"{y:.4g}")) for x, y in move["points"]]:
        settings.use(move["tool"], points)


def plots(settings: CaseSettings, scene: Scene, found: Outcomes, point: Point, lines: Mapping[str, Any]) -> None:
    key = f"playground-{scene.case.key}"

    def receive() -> None:
        # A message repeats every move that has no answer yet, because a newer message replaces one that still waits.
        moves = (st.session_state[key].get("moves") or {}).get("moves", [])
        ids, last = [move["id"] for move in moves], st.session_state.get(_ACK)
        for move in moves[ids.index(last) + 1 if last in ids else 0 :]:
            st.session_state[_ACK] = move["id"]
            state.attempt(_apply, settings, move)

    data = {
        "plots": [_plot(scene, detector, outcome, point) for detector, outcome in found.items()],
        "large": settings.large.value,
        "tool": TOOL.value,
        "point": point,
        "painted": {"add": scene.painting.normal, "anomaly": scene.painting.anomalies},
        "room": MOST_PAINTED - len(scene.painting),
        "lines": [],
        "level": None,
        "ack": st.session_state.get(_ACK),
    }
    component = st.components.v2.component("playground", **_PARTS)  # type: ignore[arg-type]
    component(key=key, data=data | dict(lines), on_moves_change=receive)
