import streamlit as st

from adlab.experiment.score_fit import NO_MODEL
from adlab.live.plane import has_two_features
from adlab.ui import state, widgets
from adlab.ui.state import choosing
from adlab.ui.views.explain import inside, one_row
from adlab.ui.widgets import say


def point_buttons() -> None:
    if not has_two_features(result.fit):
        widgets.button("Switch to a toy set, and drag a point", choosing.pick_dataset, "correlated")
    elif inside.POINT.value:
        widgets.button("Put the point back on this row", inside.POINT.set, (), type="tertiary")


say.heading("How detectors work", "How is this row's score made?")
result = state.result()
with st.container(horizontal=True, vertical_alignment="center"):
    row = one_row.pick(result, "inside", point="")
    if result.fit.entry.takes_steps:
        point_buttons()
if result.flag_when:
    inside.show_rule(result, row)
elif result.fit.entry.needs_series:
    inside.show_patterns(result, row)
elif result.fit.entry.is_given:
    say.answer(f"{NO_MODEL}, so it cannot show how a score is made.")
else:
    inside.show(result, row)
say.aside("Choose another detector in the sidebar to see how it scores the same row.")
