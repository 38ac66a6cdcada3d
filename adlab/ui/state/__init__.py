"""The visitor's one experiment. The URL is written from it, and read only when a session starts."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.sharing import link
from adlab.ui import runs
from adlab.ui.state import uploads
from adlab.ui.work import remember


def opening_experiment() -> Experiment:
    return remember("opening", lambda: link.from_query({}))


def start() -> None:
    if "experiment" in st.session_state:
        return
    st.session_state.experiment = opening_experiment()
    st.session_state.projector = "projector" in st.query_params
    if query := {key: value for key, value in st.query_params.items() if link.is_ours(key)}:
        try:
            put(link.from_query(query))
        except AdlabError as error:
            st.session_state.problem = f"The link could not be opened, so this is the first example. {error}"


def write_url(**page_params: object) -> None:
    """A page's own parameters stay, unless given here. None removes one."""
    current = st.query_params.to_dict()
    others = {key: value for key, value in current.items() if not link.is_ours(key)} | page_params
    others["projector"] = 1 if st.session_state.projector else None
    wanted = {key: str(value) for key, value in others.items() if value is not None} | link.to_query(experiment())
    if wanted != current:
        st.query_params.from_dict(wanted)


def key_in_url(name: str, keys: Collection[str]) -> str:
    """The first key stands in for one that is missing or unknown."""
    return key if (key := st.query_params.get(name, "")) in keys else next(iter(keys))


def number_in_url(name: str, highest: int) -> int | None:
    text = st.query_params.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 and 1 <= int(text) <= highest else None


def experiment() -> Experiment:
    return st.session_state.experiment


def put(new: Experiment) -> None:
    """Reads the visitor's file again if the experiment wants it read another way."""
    own = uploads.own_file()
    if new.file and own and own.table.source.digest == new.file.digest:
        if own.table.reading != new.file.reading:
            uploads.shelf().put("own", own := uploads.OwnFile.read(own.upload, new.file.reading))
        new = new.but(file=own.table.source)
    old = experiment()
    st.session_state.setdefault("marks", {})[_subject(old)] = old.marks
    st.session_state.experiment = new


def earlier_marks(new: Experiment) -> Experiment:
    """With the marks made on this data before the visitor switched away from it."""
    return new.but(marks=st.session_state.get("marks", {}).get(_subject(new), {}))


def _subject(experiment: Experiment) -> str:
    return experiment.file.digest if experiment.file else str(experiment.dataset)


def change(**fields: object) -> None:
    put(experiment().but(**fields))


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    """For callbacks: a refusal is shown on the page, and leaves the experiment as it was."""
    try:
        action(*arguments)
    except AdlabError as error:
        st.session_state.problem = str(error)


def awaits_file() -> bool:
    own, file = uploads.own_file(), experiment().file
    return bool(file and not (own and own.table.source == file))


def dataset() -> Dataset:
    current, own = experiment(), uploads.own_file()
    if current.dataset:
        return runs.dataset(current.dataset)
    if own and not awaits_file():
        return own.data
    name = current.file and current.file.name
    raise AdlabError(f"This experiment was made on {name}, which the server does not keep. Upload it in the sidebar.")


def result() -> Result:
    return runs.result(experiment(), dataset())
