"""Detectors' surfaces side by side, each with its verdict."""

from collections.abc import Sequence

import streamlit as st

from adlab import live
from adlab.core.errors import AdlabError
from adlab.core.wording import percent
from adlab.experiment.cache import remember
from adlab.experiment.value import Experiment, detector_title
from adlab.live.surface import surface
from adlab.teaching.gallery import FALSE_ALARMS, outcome_of
from adlab.ui.widgets import say

ACROSS = 4
HOW_TO_READ = (
    f"Each threshold is set for {percent(FALSE_ALARMS)} false alarms. With two features, the purple line is the "
    "threshold, and a greyer place has a higher score. Rank 1 is more anomalous than every held-out normal row."
)
LEGEND = f"The points are the held-out rows: ◆ caught, ◇ missed, ● false alarm, ○ correctly passed. {HOW_TO_READ}"
_PICTURE = {
    "html": '<div class="control case"><div class="chart"><svg class="plane" role="img"></svg></div></div>',
    "css": live.asset("control.css"),
    "js": live.script("surface.js")
    + 'export default ({ data, parentElement }) => mountSurface(parentElement.querySelector(".case"), data);',
}


def panels(experiments: Sequence[Experiment], least_across: int = 2) -> None:
    picture = st.components.v2.component("surface", **_PICTURE)  # type: ignore[arg-type]
    columns = [
        column
        for _ in range(0, len(experiments), ACROSS)
        for column in st.columns(max(least_across, min(ACROSS, len(experiments))))
    ]
    for place, (column, experiment) in enumerate(zip(columns, experiments, strict=False)):
        with column:
            say.section(detector_title(experiment.detector))
            try:
                found = outcome_of(experiment)
            except AdlabError as error:
                say.warnings([str(error)])
                continue
            say.verdict(found.survives, found.verdict)
            picture(
                key=f"surface-{place}", data=remember(surface, found) | {"about": f"{found.title}. {found.verdict}"}
            )
