"""The Share dialog, which offers links and downloads, and opens a saved experiment."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import urljoin

import pandas as pd
import streamlit as st

from adlab.core.spreadsheet import guard_note
from adlab.experiment.cache import remember
from adlab.experiment.queue import ORDINARY, WorkQueue, queue_for
from adlab.experiment.result import Result
from adlab.experiment.value import LONGEST_NOTE
from adlab.new_data import model_file
from adlab.new_data.examples import EXAMPLES
from adlab.sharing import rows, saved
from adlab.sharing.link import with_query
from adlab.sharing.report import report
from adlab.sharing.script import model_script, script
from adlab.sharing.writing import FORMATS, Format
from adlab.ui import state, widgets
from adlab.ui.app import navigation, share_sql
from adlab.ui.app.welcome import WELCOME
from adlab.ui.state import choosing, marks, new_data, url
from adlab.ui.state.settings import PLAIN
from adlab.ui.state.uploads import Upload
from adlab.ui.views.threshold import verdict
from adlab.ui.widgets import running, say

_SAME_VIEW = "This link shows the page as you see it."


def button(**options: Any) -> None:
    # The wish is kept in the session, because the run that the click started may be replaced by another.
    widgets.button("Share", lambda: st.session_state.update(wants_share=True), **options)
    if st.session_state.pop("wants_share", False):
        _dialog()


def _open_saved(upload: Upload) -> None:
    choosing.open_saved(saved.loads(upload.raw))
    st.session_state.opened_saved = True


def _link(query: Mapping[str, str]) -> None:
    address = urljoin(st.context.url or "", url.view().path)
    st.code(with_query(address, query), None)


@st.dialog("Share", width="medium")
def _dialog() -> None:
    if st.session_state.pop("opened_saved", False):
        st.rerun()
    view = url.view()
    if navigation.has_own_data(view):
        say.text(_SAME_VIEW)
        _link(view.settings)
    elif view.page == new_data.PAGE:
        _of_new_data()
    else:
        _of_experiment()


def _with_purpose(
    purpose: str, label: str, make: Callable[[], bytes | str], name: str, queue: WorkQueue = ORDINARY
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"purpose-{name}"):
        widgets.download(label, make, name, queue, width=160)
        say.aside(purpose)


def _of_experiment() -> None:
    experiment = state.experiment()
    privacy = " It holds none of your rows, and will ask for the file." if experiment.file else ""
    say.section("Show it to someone")
    say.aside(_SAME_VIEW + privacy)
    _link({key: text for key, text in url.view().query.items() if key != WELCOME.key})
    with running.refusals_shown():
        _results(marks.commented(state.result()))
    say.section("Repeat it")
    _with_purpose("It gives the same result in Python.", "Python script", lambda: script(experiment), "experiment.py")
    _experiment_file()


def _experiment_file() -> None:
    purpose = "It holds your settings and marks, but none of your rows."
    _with_purpose(purpose, "Experiment", partial(saved.dumps, marks.commented_experiment()), "experiment.json")
    widgets.uploader("Open a saved experiment", _open_saved, "saved")


def _note_field(note: str) -> None:
    with st.expander("Your note for the report", expanded=bool(note)), st.form("note", border=False):
        st.text_area("Your note", note, max_chars=LONGEST_NOTE, key="note-text", label_visibility="collapsed")
        st.form_submit_button("Put it in the report", on_click=state.attempt, args=[_keep_note])


def _keep_note() -> None:
    state.change(note=st.session_state["note-text"].strip())


def _of_new_data() -> None:
    """Fills the dialog on the New data page, with the new rows and what scored them.

    The training rows are not on this page, so they are not offered.
    """
    view, experiment, has_model_file = url.view(), state.experiment(), new_data.uses_model_file()
    is_own_file = new_data.chosen(new_data.FILE) not in ("", *EXAMPLES)
    privacy = " It holds none of your rows, so whoever opens it needs the same files."
    say.text(_SAME_VIEW + (privacy if is_own_file or has_model_file or experiment.file else ""))
    _link(view.settings if has_model_file else view.query)
    with running.refusals_shown():
        if new_data.chosen(new_data.FILE):
            _new_rows(with_script=is_own_file)
    if not has_model_file:
        with running.refusals_shown():
            _model(state.result())
        _experiment_file()


def _new_rows(with_script: bool) -> None:
    new, name, corrections = new_data.scored(new_data.scorer()), new_data.new_file().name, new_data.corrections()
    say.text(f"{name}: {new.answer}")
    with st.container(horizontal=True):
        row_downloads(lambda: new.table, len(new.table), "new rows", ORDINARY, where="share")
        if with_script and new_data.uses_model_file():
            make = partial(model_script, new_data.stored(new_data.MODEL).name, name, corrections)
            widgets.download("Python script", make, "score.py")
        elif with_script:
            widgets.download("Python script", partial(script, state.experiment(), name, corrections), "score.py")
    say.aside(new.guard_note)


def _guard_note(result: Result) -> str:
    data = result.data
    return guard_note(data.uninformed.table if data.saved is None else data.saved)


def _results(result: Result) -> None:
    queue = queue_for([result.experiment], result.data)
    is_plain = PLAIN.value
    against = verdict.RULE.value if verdict.typed_rule(result)[0] else ""
    purpose = "It is one page that opens in any browser, and its threshold can still be dragged."
    _with_purpose(purpose, "Live report", lambda: report(result, against, is_plain), "report.html", queue)
    _note_field(result.experiment.note)
    say.section("Work with the flags")
    limit = "" if result.experiment.is_rule else f" A row is flagged above the score {result.line.score:.6g}."
    say.aside(f"These files have every row, with its score and its flag.{limit}")
    with st.container(horizontal=True):
        row_downloads(partial(rows.scored_rows, result), len(result.data), "rows", queue)
    if result.experiment.file:
        say.aside(remember(_guard_note, result))
    _model(result)
    share_sql.draw(result)


def _model(result: Result) -> None:
    purpose = f"It scores new rows later, on the page New data. {model_file.HOLDS_ROWS}"
    queue = queue_for([result.experiment], result.data)
    _with_purpose(purpose, "Model", lambda: model_file.dumps(result), f"model{model_file.SUFFIX}", queue)


def row_downloads(make: Callable[[], pd.DataFrame], size: int, noun: str, queue: WorkQueue, where: str = "") -> None:
    """Draws a download button for each file format that can hold this many rows.

    `where` tells apart two sets of the same buttons that are on screen together.
    """
    name, title = f"scored-{noun.replace(' ', '-')}", noun.capitalize()

    def write(kind: Format) -> bytes:
        return kind.to_bytes(make())

    for ending, kind in FORMATS.items():
        if size <= kind.most_rows:
            key = f"{name}-{ending[1:]}{where}"
            widgets.download(f"{title}, {kind.title}", partial(write, kind), name + ending, queue, key=key)
