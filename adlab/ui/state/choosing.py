"""What happens to the rest of the experiment when the visitor picks other data."""

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.presets import default_preset, from_preset, preset_of
from adlab.experiment.value import Choice, Experiment, choose
from adlab.reading.choices import Reading
from adlab.ui import runs, state
from adlab.ui.state import uploads
from adlab.ui.state.uploads import OwnFile, Upload

OWN, AWAITED = "own file", "awaited file"


def _on(data: Dataset, dataset: Choice | None) -> Experiment:
    """The data's usual recipe, with the visitor's detector and seed, and any steps that they chose themselves."""
    old = state.experiment()
    usual = from_preset(default_preset(dataset), data, dataset, old.detector.key).but(seed=old.seed, costs=old.costs)
    try:
        is_custom = preset_of(old, state.dataset()) is None
    except AdlabError:
        is_custom = False
    return usual.but(steps=old.steps, detector=old.detector) if is_custom else usual


def pick_dataset(key: str) -> None:
    if key != OWN:
        choice = choose(DATASETS, key)
        state.put(state.earlier_marks(_on(runs.dataset(choice), choice)))
    elif own := uploads.own_file():
        state.put(state.earlier_marks(_on(own.data, None)))


def pick_preset(preset: str) -> None:
    old = state.experiment()
    new = from_preset(preset, state.dataset(), old.dataset, old.detector.key)
    state.put(new.but(seed=old.seed, costs=old.costs, marks=old.marks))


def receive(upload: Upload, reading: Reading | None = None) -> None:
    """A file that cannot be read is kept as a draft, so that the Data page can offer other ways to read it."""
    awaited = state.experiment().file if state.awaits_file() else None
    is_awaited = awaited and awaited.digest == upload.digest
    st.session_state.go_to = None if is_awaited else "data"
    uploads.shelf().put("draft", upload)
    own = OwnFile.read(upload, reading or (awaited.reading if awaited and is_awaited else Reading()))
    uploads.shelf().put("draft", None)
    uploads.shelf().put("own", own)
    if is_awaited:
        state.put(state.experiment())
    elif awaited:
        raise AdlabError(f"That is not the same content as {awaited.name}. To start afresh, pick it under Dataset.")
    else:
        pick_dataset(OWN)


def reread(**changes: object) -> None:
    """The recipe follows if the labels change what the preset would do."""
    old, own = state.experiment(), uploads.own_file()
    if own is None:
        return
    new = OwnFile.read(own.upload, own.table.reading.but(**changes))
    uploads.shelf().put("own", new)
    marks = old.marks if len(new.data) == len(own.data) else {}
    before, after = (from_preset("recommended", data, None) for data in (own.data, new.data))
    following = {
        name: getattr(after, name) for name in ("split", "rule") if getattr(before, name) != getattr(after, name)
    }
    state.change(file=new.table.source, marks=marks, **following)
