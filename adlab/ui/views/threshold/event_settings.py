"""The two settings that turn flagged rows into events."""

import streamlit as st

from adlab.experiment.result import Result
from adlab.experiment.value import LONGEST_GAP, LONGEST_LASTING
from adlab.ui import state, widgets

_LASTS_HELP = "A row is flagged only if the score has been above the threshold for this many rows without a break."


def show(result: Result) -> None:
    experiment = result.experiment
    with st.container(horizontal=True):
        limits = {"min_value": 0, "max_value": LONGEST_GAP, "width": 280}
        label = "Longest gap inside one event, in rows"
        widgets.bound(st.number_input, label, experiment.gap, lambda new: state.change(gap=new), "gap", **limits)
        if not experiment.is_rule:
            limits |= {"min_value": 1, "max_value": LONGEST_LASTING}
            label, change = "Only after it has lasted, in rows", lambda new: state.change(lasts=new)
            widgets.bound(st.number_input, label, experiment.lasts, change, "lasts", help=_LASTS_HELP, **limits)
