"""What surrounds every page."""

from contextlib import suppress
from functools import cache
from importlib.resources import files

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.ui import runs, state, work
from adlab.ui.app import navigation, sidebar
from adlab.ui.widgets import say

_OWN_DATA = ("failures", "benchmark")
_PROJECTOR = "html { font-size: 20px !important; } [data-testid=stSidebar] { display: none; }"


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def show() -> None:
    st.set_page_config(page_icon=_asset("icon.svg"), layout="wide", initial_sidebar_state=270)
    page = navigation.current_page()
    st.set_page_config(page_title=f"{page.title} · adlab")
    state.start()
    if (wanted := st.session_state.pop("go_to", None)) and wanted != page.url_path:
        navigation.go(wanted)
    st.html(f"<style>{_asset('style.css')}{_PROJECTOR * st.session_state.projector}</style>")
    with st.container(key="floating"):
        slot = work.progress_slot.set(st.empty())
        if st.session_state.projector:
            st.button("Leave projector mode", on_click=st.session_state.update, args=[{"projector": False}])
    try:
        if page.url_path != "lessons" and not st.session_state.projector:
            with st.sidebar:
                sidebar.show(page.url_path in _OWN_DATA)
        state.write_url()
        say.problem()
        page.run()
    except AdlabError as error:
        say.error(str(error))
    finally:
        work.progress_slot.reset(slot)


def warm(lessons: bool) -> None:
    """Computes the first page and, for a class, every lesson step before anyone asks."""
    experiment = state.opening_experiment()
    assert experiment.dataset
    runs.payload(runs.result(experiment, runs.dataset(experiment.dataset)))
    if lessons:
        from adlab.ui.views import stage

        found, mistakes = stage.lessons()
        for step in (step for lesson in found.values() for step in lesson.steps):
            with suppress(AdlabError):  # the step's own page says what is wrong
                stage.Stage(step).facts()
        print(*mistakes, "The lessons are ready.", sep="\n", flush=True)
