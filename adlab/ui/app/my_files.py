"""The visitor's files in the sidebar: adding, opening and removing them."""

from datetime import UTC, datetime, timedelta

import streamlit as st

from adlab.ui import downloads, state, widgets
from adlab.ui.state import choosing, new_data, visitor
from adlab.ui.state.messages import tell
from adlab.ui.state.visitor import workspace
from adlab.ui.widgets import say
from adlab.workspace.workspace import StoredFile


def uploader() -> None:
    with st.expander("Upload your own file", state.awaits_file(), icon=":material/upload:"):
        widgets.uploader("CSV, Excel, Parquet, JSON and more", choosing.receive, "upload", accept_multiple_files=True)
        say.aside("Several files at once are read as runs of one machine.", workspace().storage_note)


def listing() -> None:
    files = workspace().files()
    with st.expander("My files", bool(files), icon=":material/folder:"):
        say.warnings([workspace().problem])
        for file in files:
            _entry(file)
        if not files:
            say.aside("You have no files on this server.")
        with st.popover("Remove my data", key="remove-all", on_change="rerun"):
            say.text("This deletes your files, marks, answers and settings from the server. It cannot be undone.")
            widgets.button("Yes, remove it all", _remove_everything, type="primary")


def _entry(file: StoredFile) -> None:
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center", key=f"file-{file.digest}"):
            name = say.literal(file.name)
            widgets.button(name, new_data.open_stored, file.digest, file.name, key=file.digest, type="tertiary")
            with st.popover("Remove", key=f"remove-{file.digest}", type="tertiary"):
                say.text(f"This deletes {file.name}, with its marks, comments and settings. It cannot be undone.")
                widgets.button("Yes, delete this file", _remove, file.digest, key=f"yes-{file.digest}", type="primary")
        say.aside(f"{_date(file.uploaded)} · {_size(file.size)}")


def _date(seconds: float) -> str:
    """Writes a moment as a date and a time, in the browser's time zone."""
    local = datetime.fromtimestamp(seconds, UTC) - timedelta(minutes=st.context.timezone_offset or 0)
    return f"{local.day} {local:%b %Y, %H:%M}"


def _size(size: int) -> str:
    if size < 1024:
        return f"{size:,} bytes"
    return f"{size / 1024:,.1f} kB" if size < 1024**2 else f"{size / 1024**2:,.1f} MB"


def _remove(digest: str) -> None:
    downloads.forget(visitor.cookie())
    new_data.remove(digest)
    tell(workspace().removal_note)


def _remove_everything() -> None:
    downloads.forget(visitor.cookie())
    choosing.remove_everything()
    new_data.drop_removed()
    st.session_state["remove-all"] = False
