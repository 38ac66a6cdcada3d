"""The map on the Threshold page, and the choice of its axes."""

from typing import Any

import streamlit as st

from adlab.experiment.cache import remember
from adlab.experiment.fit import Fit
from adlab.live.plane import has_two_features
from adlab.live.row_map import map_panel, numeric_features
from adlab.ui import widgets
from adlab.ui.state import wording
from adlab.ui.state.settings import Option

PROJECTION = "*"
ACROSS, UP = Option("across", "Across"), Option("up", "Up")


def panel(fit: Fit) -> dict[str, Any]:
    """Draws the pickers of the axes, and gives the panel."""
    words = wording.words()
    names, features = numeric_features(fit, words), None
    if has_two_features(fit) and len(names) == 2:
        features = names[0], names[1]
    elif len(names) >= 2:
        with st.container(horizontal=True, width="content"):
            everything = words.either("All features (projection)", "All columns together")
            options = {PROJECTION: everything} | {name: f"Across: {name}" for name in names}
            across = widgets.select(ACROSS.but(options=options), width=215, label_visibility="collapsed")
            if across != PROJECTION:
                options = {name: f"Up: {name}" for name in names if name != across}
                features = across, widgets.select(UP.but(options=options), width=170, label_visibility="collapsed")
    return {"panel": remember(map_panel, fit, features, words, title="Drawing the map")}
