"""The offer to use scores that come with the visitor's file."""

import streamlit as st

from adlab.choosing.changes import with_detector
from adlab.choosing.given_scores import key_for
from adlab.datasets import Dataset
from adlab.detectors import SCORES
from adlab.experiment.value import Experiment
from adlab.ui import state, widgets
from adlab.ui.state import choosing
from adlab.ui.widgets import say


def offer(experiment: Experiment, data: Dataset) -> None:
    if not data.given_scores.columns:
        return
    is_in_use = experiment.detector.key == SCORES
    column = str(experiment.detector.params["column"]) if is_in_use else data.given_scores.columns[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_in_use:
            side = experiment.detector.params["side"]
            say.text(f"The scores in “{column}” are the detector, and {side} scores are anomalous.")
            widgets.button("Set their threshold", state.go, "threshold")
        else:
            say.text(f"This file brings scores of its own, in “{column}”.")
            widgets.button("Use these scores", _use, column)


def picker(experiment: Experiment, data: Dataset) -> None:
    if not experiment.file:
        say.text("Upload a file that holds your model's scores in a column.")
        return
    names = {name: name for name in data.uninformed.features.select_dtypes("number")}
    label = "A column that holds the scores of your own model"
    widgets.pick(label, None, names, _take_as_scores, "score-column", placeholder="Choose a column", width=360)
    say.aside("It becomes the detector, and is no longer a feature. Add a second one to compare two models.")


def _take_as_scores(column: str) -> None:
    if file := state.experiment().file:
        choosing.reread(roles=file.reading.roles | {column: "score"})
        choosing.put_rescored(with_detector(state.experiment(), state.dataset(), key_for(column)))


def _use(column: str) -> None:
    choosing.put_rescored(with_detector(state.experiment(), state.dataset(), key_for(column)))
    state.go("threshold")
