"""Settings kept in the session, for pages that do not declare theirs yet."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from adlab.ui.widgets.inputs import Widget, bound, detector_titles


def settings() -> dict[str, Any]:
    return st.session_state.setdefault("settings", {})


def kept(widget: Widget, label: str, default: Any, key: str, **options: Any) -> Any:
    value = settings().get(key, default)
    if "options" in options and not set(value if isinstance(value, list) else [value]) <= set(options["options"]):
        value = default
    bound(widget, label, value, lambda new: settings().update({key: new}), key, **options)
    return value


def switch(label: str, choices: Sequence[str], key: str) -> str:
    return kept(
        st.segmented_control, label, choices[0], key, options=choices, required=True, label_visibility="collapsed"
    )


def detectors(default: Sequence[str], key: str, most: int | None = None) -> list[str]:
    options = {"options": detector_titles(), "format_func": detector_titles().get, "max_selections": most}
    return kept(st.multiselect, "Detectors", list(default), key, **options) or list(default)
