"""Detectors' surfaces side by side, each with its verdict."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from adlab.charts.surfaces import surface
from adlab.core.errors import AdlabError
from adlab.core.wording import percent
from adlab.experiment.cache import remember
from adlab.experiment.value import Experiment, detector_title
from adlab.teaching.gallery import FALSE_ALARMS, Outcome, Point, outcome_of
from adlab.ui import state, widgets
from adlab.ui.widgets import say

ACROSS = 4
LEGEND = (
    "The points are the held-out rows: ◆ caught, ◇ missed, ● false alarm, ○ correctly passed. "
    f"Each threshold is set for {percent(FALSE_ALARMS)} false alarms. With two features, the purple line shows it and "
    "greyer places are more anomalous. Rank 1 is more anomalous than every held-out normal row."
)


def panels(
    experiments: Sequence[Experiment],
    probe: Point | None = None,
    added: tuple[Point, ...] = (),
    on_click: Callable[[Point], None] | None = None,
) -> list[Outcome]:
    def clicked(key: str) -> None:
        if on_click and (points := st.session_state[key].selection.points):
            state.attempt(on_click, (float(f"{points[-1]['x']:.3g}"), float(f"{points[-1]['y']:.3g}")))

    outcomes: list[Outcome] = []
    columns = [
        column
        for _ in range(0, len(experiments), ACROSS)
        for column in st.columns(max(2, min(ACROSS, len(experiments))))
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
            figure = remember(surface, found, probe, added)
            key = f"surface-{place}"
            clicks = {"on_select": partial(clicked, key), "selection_mode": "points"} if on_click else {}
            widgets.chart(figure, f"{found.title}. {found.verdict}", key, **clicks)  # type: ignore[arg-type]
            if probe:
                say.text(f"Probe ✕: {found.probe(probe)}")
    return outcomes
