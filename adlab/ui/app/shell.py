"""What surrounds every page."""

from contextlib import suppress
from functools import cache
from importlib.resources import files

import streamlit as st

from adlab import live
from adlab.core.errors import AdlabError
from adlab.experiment.evaluate import dataset, evaluate
from adlab.teaching.lessons import library
from adlab.teaching.lessons.step_run import StepRun
from adlab.ui import state, widgets
from adlab.ui.app import navigation, share, sidebar, welcome
from adlab.ui.state import messages, new_data, screen, url, wording
from adlab.ui.state.settings import PROJECTOR
from adlab.ui.state.visitor import workspace
from adlab.ui.views.classroom import member, steering
from adlab.ui.views.data import preview
from adlab.ui.widgets import running, say
from adlab.ui.widgets.control import payload_of

_PROJECTOR_STYLE = "html { font-size: 20px !important; }"


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def show() -> None:
    st.set_page_config(page_icon=_asset("icon.svg"), layout="wide", initial_sidebar_state=270)
    messages.catch_up()  # while the browser is still on the page where the move was made
    page = navigation.current_page()
    name = page.url_path or url.FIRST_PAGE
    st.set_page_config(page_title=f"{page.title} · adlab")
    if place := navigation.MOVED.get(name):
        url.forward(place.page, place.query(st.query_params.to_dict()))
        return
    link_problem, is_leaving = url.read(name), url.is_leaving()
    welcome.begin_visit()
    styles = _asset("style.css") + live.asset("lesson.css")
    st.html(f"<style>{styles}{_PROJECTOR_STYLE if PROJECTOR.value else ''}</style>")
    has_sidebar = _has_sidebar(name)
    with st.container(key="floating"):
        url.update_address_bar(complete=not link_problem)
        screen.mount()
        with suppress(AdlabError):  # the page itself says what is wrong with the database
            member.follow()
        progress_slot = st.empty()
        _corner_buttons(has_sidebar)
    if is_leaving:
        return
    with running.progress_shown(progress_slot):
        if has_sidebar:
            with st.sidebar, running.refusals_shown():
                sidebar.show()
        top = st.empty()  # always one place, so that what follows is not rebuilt
        with suppress(AdlabError):
            workspace().note_use()
        with top:
            say.messages(link_problem or messages.take_problem() or workspace().disk_warning, messages.take_notices())
        with running.refusals_shown():
            preview.draft()
            page.run()
    if problem := messages.take_problem(beside=None):  # its control is no longer on screen
        with top:
            say.error(problem)


def _has_sidebar(name: str) -> bool:
    if navigation.has_own_data(url.view()) or new_data.uses_model_file() or PROJECTOR.value:
        return False
    goes_without = name == "benchmark" or wording.is_plain()
    return not goes_without or state.awaits_file()  # a file that a link names is uploaded in the sidebar


def _corner_buttons(has_sidebar: bool) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        if not has_sidebar:
            steering.send_button("tertiary")
        if PROJECTOR.value:
            widgets.button("Leave projector mode", PROJECTOR.set, False)
            return
        with welcome.after_first_look("projector", "content"):
            widgets.button("Projector", PROJECTOR.set, True, type="tertiary", help="Shows large text and no sidebar.")
        share.button(type="tertiary")


def warm(lessons: bool) -> None:
    """Computes the first page and, for a class, every lesson step before anyone asks."""
    experiment = url.opening_experiment()
    assert experiment.dataset
    # The verdict is left to the page. It needs `scipy.stats`, whose import would hold up the first control.
    payload_of(evaluate(experiment, dataset(experiment.dataset)).result)
    if lessons:
        found, mistakes = library.lessons()
        for step in (step for lesson in found.values() for step in lesson.steps):
            with suppress(AdlabError):  # the step's own page says what is wrong
                StepRun(step).facts()
        print(*mistakes, "The lessons are ready.", sep="\n", flush=True)
