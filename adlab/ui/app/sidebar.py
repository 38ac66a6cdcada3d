"""The experiment's controls, all drawn from catalogue entries."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS
from adlab.detectors import DETECTORS
from adlab.experiment.presets import PRESETS, portable, preset_of, with_detector
from adlab.experiment.splits import SPLITS
from adlab.preprocessing import STEPS
from adlab.ui import state, widgets
from adlab.ui.app import share
from adlab.ui.state import choosing, uploads
from adlab.ui.widgets import bound, say

_CUSTOM = "custom"


def show(page_has_own_data: bool) -> None:
    _dataset()
    with st.expander("Upload your own file", state.awaits_file(), icon=":material/upload:"):
        widgets.uploader("CSV, Excel, Parquet, ARFF, .npz or .mat", choosing.receive, "upload")
    with suppress(AdlabError):  # the page says why there is no data
        _recipe()
    with st.container(horizontal=True):
        if st.button("Share", type="primary"):
            share.dialog()
        st.button(
            "Projector", on_click=st.session_state.update, args=[{"projector": True}], help="Large text, no sidebar"
        )
    if page_has_own_data:
        say.aside("This page brings its own data. Your experiment waits here.")


def _dataset() -> None:
    experiment, own = state.experiment(), uploads.own_file()
    current = (
        experiment.dataset.key if experiment.dataset else choosing.AWAITED if state.awaits_file() else choosing.OWN
    )
    titles = {choosing.OWN: own.upload.name} if own else {}
    if experiment.file and state.awaits_file():
        titles[choosing.AWAITED] = f"{experiment.file.name} (to upload)"
    titles |= {entry.key: entry.title for entry in DATASETS if entry.key == current or entry.available}
    bound(st.selectbox, "Dataset", current, choosing.pick_dataset, "dataset", options=titles, format_func=titles.get)


def _refit(**changes: Any) -> None:
    """A threshold set by hand means nothing on the new scores, so a rule takes over."""
    state.put(portable(state.experiment().but(**changes), state.dataset()))


def _pick_steps(keys: list[str]) -> None:
    with_settings = {step.key: step for step in state.experiment().steps}
    _refit(steps=[with_settings.get(key, key) for key in keys])


def _set_step(position: int, step: object) -> None:
    steps = state.experiment().steps
    _refit(steps=[*steps[:position], step, *steps[position + 1 :]])


def _pick_detector(key: str) -> None:
    state.put(with_detector(state.experiment(), state.dataset(), key))


def _recipe() -> None:
    experiment, data = state.experiment(), state.dataset()
    preset = preset_of(experiment, data) or _CUSTOM
    titles = {entry.key: entry.title for entry in PRESETS} | ({_CUSTOM: "Your own"} if preset == _CUSTOM else {})
    about = " ".join(f"{entry.title}: {entry.summary}" for entry in PRESETS)
    bound(
        st.selectbox,
        "Recipe",
        preset,
        choosing.pick_preset,
        "preset",
        options=titles,
        format_func=titles.get,
        help=about,
    )
    bound(
        st.multiselect,
        "Steps, in order",
        list(dict.fromkeys(step.key for step in experiment.steps)),
        _pick_steps,
        "steps",
        options=STEPS.keys(),
        format_func=STEPS.title,
        placeholder="None: raw values",
        help="\n\n".join(f"**{entry.title}.** {entry.summary}" for entry in STEPS),
    )
    detector = DETECTORS[experiment.detector.key]
    bound(
        st.selectbox,
        "Detector",
        detector.key,
        _pick_detector,
        "detector",
        options=DETECTORS.keys(),
        format_func=widgets.detector_title,
    )
    say.aside(f"{detector.summary} {detector.fails}")
    if (fold := widgets.folded("Settings, split and seed", "settings-fold")).open:
        with fold:
            _settings()


def _settings() -> None:
    experiment = state.experiment()
    detector, split = experiment.detector, experiment.split
    widgets.parameters(DETECTORS[detector.key], detector.params, lambda new: _refit(detector=new), "detector")
    for position, step in enumerate(experiment.steps):
        widgets.parameters(STEPS[step.key], step.params, partial(_set_step, position), f"step-{position}")
    if dataset := experiment.dataset:
        widgets.parameters(DATASETS[dataset.key], dataset.params, lambda new: _refit(dataset=new, marks={}), "dataset")
    bound(
        st.selectbox,
        "Split",
        split.key,
        lambda key: state.change(split=key),
        "split",
        options=SPLITS.keys(),
        format_func=SPLITS.title,
    )
    say.aside(SPLITS[split.key].summary)
    widgets.parameters(SPLITS[split.key], split.params, lambda new: state.change(split=new), "split")
    bound(st.number_input, "Seed", experiment.seed, lambda seed: state.change(seed=seed), "seed", step=1)
