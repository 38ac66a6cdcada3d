"""The visitor's files in the sidebar: adding, opening and removing them."""

import streamlit as st

from adlab.ui import state, widgets
from adlab.ui.state import choosing, new_data
from adlab.ui.state.visitor import workspace
from adlab.ui.widgets import say


def uploader() -> None:
    with st.expander("Upload your own file", state.awaits_file(), icon=":material/upload:"):
        widgets.uploader(
            "CSV, Excel, Parquet, ARFF, .npz or .mat", choosing.receive, "upload", accept_multiple_files=True
        )
        say.aside("Several files at once are read as runs of one machine.", workspace().storage_note)


def listing() -> None:
    files = workspace().files()
    with st.expander("My files", bool(files), icon=":material/folder:"):
        say.warnings([workspace().problem])
        for file in files:
            with st.container(horizontal=True, vertical_alignment="center", key=f"file-{file.digest}"):
                name = say.literal(file.name)
                widgets.button(name, new_data.open_stored, file.digest, file.name, key=file.digest, type="tertiary")
                remove = {
                    "key": f"remove-{file.digest}",
                    "type": "tertiary",
                    "help": f"Deletes {name} from the server.",
                }
                widgets.button("Remove", new_data.remove, file.digest, **remove)
        if not files:
            say.aside("You have no files on this server.")
        with st.popover("Remove my data", key="remove-all", on_change="rerun"):
            say.text("This deletes your files, marks, answers and settings from the server. It cannot be undone.")
            widgets.button("Yes, remove it all", _remove_everything, type="primary")


def _remove_everything() -> None:
    choosing.remove_everything()
    new_data.drop_removed()
    st.session_state["remove-all"] = False
