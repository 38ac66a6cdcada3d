"""The sidebar, with the experiment's controls.

They are all drawn from catalogue entries, and they stay on screen when the page shows an error.
"""

from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from adlab.choosing.building import PRESETS, with_picked_detector
from adlab.choosing.given_scores import listed_as
from adlab.choosing.origin import is_unchanged, with_origin
from adlab.datasets import DATASETS, MENU, Dataset
from adlab.detectors import DETECTORS, TYPED_RULE
from adlab.experiment.cache import remember
from adlab.experiment.splits import SPLITS, possible_splits
from adlab.experiment.step_order import in_running_order, order_note
from adlab.experiment.value import choose
from adlab.preprocessing import STEPS
from adlab.ui import state, widgets
from adlab.ui.app import my_files, welcome
from adlab.ui.state import choosing, current, new_data
from adlab.ui.state.settings import PROJECTOR
from adlab.ui.state.visitor import workspace
from adlab.ui.views.classroom import steering
from adlab.ui.views.data import telling
from adlab.ui.widgets import say

_OWN_RECIPE = "own"


def show() -> None:
    _dataset()
    my_files.uploader()
    data = state.dataset_if_any()
    if not state.awaits_file():
        if DETECTORS[state.experiment().detector.key].takes_steps:
            _steps()
        _detector(data)
        with (fold := st.expander("Recipe and settings", key="settings-fold", on_change="rerun")):
            if data is not None:
                _preset(data)
            if fold.open:
                _settings(data)
    steering.send_button()
    has_something_to_say = workspace().files() or workspace().problem
    with nullcontext() if has_something_to_say else welcome.after_first_look("files"):
        my_files.listing()


def redraw_recipe_with(fragment: str) -> None:
    """Reruns the recipe picker together with this fragment, if the recipe's name has changed.

    Call it from a fragment's callback that changed the experiment. With a whole class connected, a run of the whole
    page costs too much.
    """
    shown = st.session_state.get("recipe-shown")
    if shown is not None and not PROJECTOR.value and shown != _recipe_name(state.dataset()):
        st.rerun([fragment, "recipe"])


def _dataset() -> None:
    experiment = state.experiment()
    subject = current.subject_of(experiment)
    files = new_data.names(models=False)
    awaited = {subject: f"{experiment.file.name} (to upload)"} if experiment.file and subject not in files else {}
    bundled = {key: title for key, title in MENU.items() if key == subject or DATASETS[key].available}

    def pick(chosen: str) -> None:
        if chosen in files:
            choosing.pick_file(chosen, files[chosen])
        else:
            choosing.pick_dataset(chosen)

    widgets.pick("Dataset", subject, awaited | files | bundled, pick, "dataset")


def _recipe_name(data: Dataset) -> tuple[str, str]:
    """Gives the key and the title that the recipe picker shows.

    A preset that was changed gets another name, so that choosing the preset again always resets it.
    """
    experiment = with_origin(state.experiment(), data)
    preset = PRESETS[str(experiment.preset)]
    return (preset.key, preset.title) if is_unchanged(experiment, data) else (_OWN_RECIPE, f"{preset.title}, changed")


def _pick_preset(key: str) -> None:
    st.session_state["recipe-picked"] = True
    choosing.pick_preset(key)


@st.fragment(key="recipe")
def _preset(data: Dataset) -> None:
    if st.session_state.pop("recipe-picked", False):
        st.rerun()
    key, title = st.session_state["recipe-shown"] = _recipe_name(data)
    titles = {entry.key: entry.title for entry in PRESETS} | {key: title}
    about = "\n\n".join(f"**{entry.title}.** {entry.summary}" for entry in PRESETS)
    widgets.pick("Recipe", key, titles, _pick_preset, "preset", help=about)


def _rescore(field: str, value: Any) -> None:
    choosing.rescore(state.experiment().but(**{field: value}))


def _pick_steps(keys: list[str]) -> None:
    with_settings = {step.key: step for step in state.experiment().steps}
    steps = [with_settings.get(key) or choose(STEPS, key) for key in keys]
    _rescore("steps", in_running_order(steps))
    state.tell(order_note(steps))


def _set_step(position: int, step: object) -> None:
    steps = state.experiment().steps
    _rescore("steps", [*steps[:position], step, *steps[position + 1 :]])


def _pick_detector(key: str) -> None:
    choosing.put_rescored(with_picked_detector(state.experiment(), state.dataset(), key))


def _steps() -> None:
    keys = list(dict.fromkeys(step.key for step in state.experiment().steps))
    titles = {entry.key: entry.title for entry in STEPS}
    with st.container(gap="xxsmall", key="preprocessing"):
        say.text("Preprocessing")
        with st.popover(", ".join(titles[key] for key in keys) or "None: raw values", width="stretch", key="steps-box"):
            widgets.pick("Steps, in order", keys, titles, _pick_steps, "steps", placeholder="Add a step", width=420)
            with st.container(width=420):
                say.aside(*(f"{titles[key]}: {STEPS[key].summary}" for key in keys))


def _detector(data: Dataset | None) -> None:
    experiment = state.experiment()
    detector = DETECTORS[experiment.detector.key]
    has_time = data is not None and data.time is not None
    titles = widgets.detector_titles(has_time=has_time) | {TYPED_RULE: DETECTORS.title(TYPED_RULE)}
    titles |= {} if data is None else widgets.score_titles(data)
    titles.setdefault(listed_as(experiment.detector), detector.title)
    titles = widgets.in_menu_order(titles)
    widgets.pick("Detector", listed_as(experiment.detector), titles, _pick_detector, "detector")
    if detector.key == TYPED_RULE and data is not None:
        telling.rule_field(experiment, data)
    elif detector.is_given:
        widgets.parameters(detector, experiment.detector.params, partial(_rescore, "detector"), "scores")
    elif not experiment.auto:
        with welcome.after_first_look("summary"):
            say.aside(f"{detector.summary} {detector.fails}")
    if experiment.auto:
        say.aside(experiment.auto.in_one_line)
    if experiment.auto and not detector.scale.density:
        widgets.button("Use the Gaussian and its ε", choosing.pick_preset, "recommended", "gaussian")


def _settings(data: Dataset | None) -> None:
    experiment = state.experiment()
    detector, split = experiment.detector, experiment.split
    if not DETECTORS[detector.key].is_given:
        widgets.parameters(DETECTORS[detector.key], detector.params, partial(_rescore, "detector"), "detector")
    for position, step in enumerate(experiment.running_steps):
        widgets.parameters(STEPS[step.key], step.params, partial(_set_step, position), f"step-{position}")
    if dataset := experiment.dataset:
        widgets.parameters(DATASETS[dataset.key], dataset.params, lambda new: choosing.change_data(dataset=new), "data")
    possible = SPLITS.keys() if data is None else remember(possible_splits, data)
    titles = {entry.key: entry.title for entry in SPLITS if entry.key in possible} | {
        split.key: SPLITS.title(split.key)
    }
    widgets.pick("Split", split.key, titles, lambda key: state.change(split=key), "split")
    say.aside(SPLITS[split.key].summary)
    widgets.parameters(SPLITS[split.key], split.params, lambda new: state.change(split=new), "split")
    widgets.bound(st.number_input, "Seed", experiment.seed, lambda seed: state.change(seed=seed), "seed", step=1)
