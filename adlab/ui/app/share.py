"""The one control from which everything leaves, and by which a saved experiment comes back."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.spreadsheet import csv_bytes
from adlab.experiment.result import Result
from adlab.reading.table import read
from adlab.sharing import link, rows, saved
from adlab.sharing.report import report
from adlab.sharing.script import script
from adlab.ui import state, widgets, work
from adlab.ui.state import uploads
from adlab.ui.state.uploads import Upload
from adlab.ui.widgets import say


def _open_saved(upload: Upload) -> None:
    state.put(saved.loads(upload.raw))
    st.session_state.opened_saved = True


@st.dialog("Share", width="medium")
def dialog() -> None:
    if st.session_state.pop("opened_saved", False):
        st.rerun()
    experiment = state.experiment()
    say.problem()
    say.text(
        "A link to this experiment."
        + (" It holds none of your rows, and will ask for the file." if experiment.file else "")
    )
    st.code(f"{st.context.url or ''}?{urlencode(link.to_query(experiment))}", None)
    with st.container(horizontal=True):
        widgets.download("Experiment", lambda: saved.dumps(experiment), "experiment.json")
        widgets.download("Python script", lambda: script(experiment), "experiment.py")
    try:
        _results(state.result())
    except AdlabError as error:
        say.error(str(error))
    widgets.uploader("Open a saved experiment", _open_saved, "saved")


def _results(result: Result) -> None:
    with st.container(horizontal=True):
        widgets.download("Live report", lambda: report(result), "report.html")
        _row_downloads(partial(rows.scored_rows, result), len(result.data), "rows")
    widgets.uploader("Score a new file at this threshold", lambda upload: uploads.shelf().put("new", upload), "new")
    if isinstance(upload := uploads.shelf().items.get("new"), Upload):
        key = ("applied", upload.digest, upload.name, result.data.digest, result.experiment.fit_key, result.line.score)
        table, notes = work.remember(
            key,
            lambda: rows.apply(result, partial(read, upload.raw, upload.name)),
            "Scoring the new file",
            work.lane_for(result.data, [result.experiment.detector]),
        )
        say.text(f"{upload.name}: {table['flagged'].sum():,} of {len(table):,} rows are flagged.")
        say.aside(*notes)
        with st.container(horizontal=True):
            _row_downloads(lambda: table, len(table), "new rows")


def _row_downloads(make: Callable[[], pd.DataFrame], size: int, noun: str) -> None:
    name = f"scored-{noun.replace(' ', '-')}"
    widgets.download(f"{noun.capitalize()}, CSV", lambda: csv_bytes(make()), f"{name}.csv")
    if size <= rows.EXCEL_ROWS:
        widgets.download(f"{noun.capitalize()}, Excel", lambda: rows.excel_bytes(make()), f"{name}.xlsx")
