"""The one control from which everything leaves, and by which a saved experiment comes back."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode, urljoin

import pandas as pd
import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.experiment.queue import WorkQueue, queue_for
from adlab.experiment.result import Result
from adlab.new_data import model
from adlab.sharing import rows, saved
from adlab.sharing.report import report
from adlab.sharing.script import script
from adlab.sharing.writing import EXCEL_ROWS, excel_bytes
from adlab.ui import state, widgets
from adlab.ui.app import navigation
from adlab.ui.state import choosing, new_data, url
from adlab.ui.state.settings import PLAIN
from adlab.ui.state.uploads import Upload
from adlab.ui.views.threshold import verdict
from adlab.ui.widgets import running, say


def button(**options: Any) -> None:
    # The callback does nothing but bring the URL up to date.
    if widgets.button("Share", lambda: None, **options):
        _dialog()


def _open_saved(upload: Upload) -> None:
    choosing.open_saved(saved.loads(upload.raw))
    st.session_state.opened_saved = True


def _link(query: Mapping[str, str]) -> None:
    address = urljoin(st.context.url or "", url.view().path)
    st.code(f"{address}?{urlencode(query)}".removesuffix("?"), None)


def _files_needed() -> str:
    names_file = url.view().page == new_data.PAGE and (new_data.chosen(new_data.FILE) or new_data.uses_model_file())
    return " It holds none of your rows, so whoever opens it needs the same files." if names_file else ""


@st.dialog("Share", width="medium")
def _dialog() -> None:
    if st.session_state.pop("opened_saved", False):
        st.rerun()
    view, experiment = url.view(), state.experiment()
    if view.page in navigation.WITH_OWN_DATA or new_data.uses_model_file():
        say.text(f"This link shows the page as you see it.{_files_needed()}")
        _link(view.settings)
        return
    privacy = " It holds none of your rows, and will ask for the file." if experiment.file else ""
    say.text(f"This link shows the page as you see it.{privacy or _files_needed()}")
    _link(view.query)
    with st.container(horizontal=True):
        widgets.download("Experiment", lambda: saved.dumps(experiment), "experiment.json")
        widgets.download("Python script", lambda: script(experiment), "experiment.py")
    with running.refusals_shown():
        _results(state.result())
    widgets.uploader("Open a saved experiment", _open_saved, "saved")


def _results(result: Result) -> None:
    queue = queue_for([result.experiment], result.data)
    is_plain = PLAIN.value
    against = verdict.RULE.value if verdict.typed_rule(result)[0] else ""
    with st.container(horizontal=True):
        widgets.download("Live report", lambda: report(result, against, is_plain), "report.html", queue)
        row_downloads(partial(rows.scored_rows, result), len(result.data), "rows", queue)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("Model", lambda: model.dumps(result), f"model{model.SUFFIX}", queue)
        say.aside(f"It scores new rows later, on the page New data. {model.HOLDS_ROWS}")


def row_downloads(make: Callable[[], pd.DataFrame], size: int, noun: str, queue: WorkQueue) -> None:
    name = f"scored-{noun.replace(' ', '-')}"
    widgets.download(f"{noun.capitalize()}, CSV", lambda: csv_bytes(make()), f"{name}.csv", queue)
    if size <= EXCEL_ROWS:
        widgets.download(f"{noun.capitalize()}, Excel", lambda: excel_bytes(make()), f"{name}.xlsx", queue)
