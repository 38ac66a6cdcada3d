"""The two settings that turn flagged rows into events."""

import streamlit as st

from adlab.experiment.result import Result
from adlab.experiment.value import LONGEST_GAP, LONGEST_LASTING
from adlab.ui import state, widgets
from adlab.ui.state import wording
from adlab.ui.widgets import say


def show(result: Result) -> None:
    experiment, rows = result.experiment, say.literal(wording.words().rows)
    with st.container(horizontal=True):
        limits = {"min_value": 0, "max_value": LONGEST_GAP, "width": 280}
        label = f"Longest gap inside one event, in {rows}"
        widgets.bound(st.number_input, label, experiment.gap, lambda new: state.change(gap=new), "gap", **limits)
        if not experiment.is_rule:
            limits |= {"min_value": 1, "max_value": LONGEST_LASTING}
            label, change = f"Only after it has lasted, in {rows}", lambda new: state.change(lasts=new)
            about = f"An alert comes only after this many {rows} beyond the threshold, without a break."
            widgets.bound(st.number_input, label, experiment.lasts, change, "lasts", help=about, **limits)
