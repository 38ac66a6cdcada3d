"""Detectors' surfaces side by side, each with its verdict."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from adlab import live
from adlab.core.errors import AdlabError
from adlab.core.wording import count, percent
from adlab.experiment.cache import remember
from adlab.experiment.value import Experiment, detector_title
from adlab.live.surface import surface
from adlab.teaching.gallery import FALSE_ALARMS, Outcome, Point, outcome_of
from adlab.ui import state
from adlab.ui.widgets import say

ACROSS = 4
LEGEND = (
    "The points are the held-out rows: ◆ caught, ◇ missed, ● false alarm, ○ correctly passed. "
    f"Each threshold is set for {percent(FALSE_ALARMS)} false alarms. With two features, the purple line is the "
    "threshold, and a greyer place has a higher score. Rank 1 is more anomalous than every held-out normal row."
)
_PICTURE = {
    "html": '<div class="control case"><div class="chart"><svg class="plane" role="img"></svg></div></div>',
    "css": live.asset("control.css"),
    "js": live.script("surface.js")
    + """export default ({ data, parentElement, setTriggerValue }) =>
           mountSurface(parentElement.querySelector(".case"), data, (point) => setTriggerValue("point", point));""",
}


def panels(
    experiments: Sequence[Experiment],
    probe: Point | None = None,
    added: tuple[Point, ...] = (),
    on_click: Callable[[Point], None] | None = None,
    least_across: int = 2,
) -> list[Outcome]:
    def clicked(key: str) -> None:
        if on_click:
            x, y = (float(f"{value:.3g}") for value in st.session_state[key]["point"])
            state.attempt(on_click, (x, y))

    picture = st.components.v2.component("surface", **_PICTURE)  # type: ignore[arg-type]
    outcomes: list[Outcome] = []
    columns = [
        column
        for _ in range(0, len(experiments), ACROSS)
        for column in st.columns(max(least_across, min(ACROSS, len(experiments))))
    ]
    for place, (column, experiment) in enumerate(zip(columns, experiments, strict=False)):
        with column:
            say.section(detector_title(experiment.detector))
            try:
                outcomes.append(found := outcome_of(experiment, added))
            except AdlabError as error:
                say.warnings([str(error)])
                continue
            say.verdict(found.survives, found.verdict)
            marks = {"probes": [probe] if probe else [], "added": added, "takesClicks": bool(on_click)}
            data = remember(surface, found) | marks | {"about": f"{found.title}. {found.verdict}"}
            key = f"surface-{place}"
            picture(key=key, data=data, on_point_change=partial(clicked, key))
            if probe:
                say.text(f"Probe ✕: {found.probe(probe)}")
    if outcomes and (hidden := outcomes[0].data.features.shape[1] - 2) and (probe or added):
        say.aside(_about_hidden_features(hidden, bool(probe), bool(added)))
    return outcomes


def _about_hidden_features(hidden: int, has_probe: bool, has_added: bool) -> str:
    sentences = [f"The pictures hide {count(hidden, 'more feature')}."]
    if has_probe:
        sentences.append("The probe copies its hidden values from the nearest point.")
    if has_added:
        sentences.append("An added row has the median of each hidden feature.")
    return " ".join(sentences)
