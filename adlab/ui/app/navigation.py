from pathlib import Path
from typing import Any

import streamlit as st

from adlab.core.paths import ROOT
from adlab.ui.state.url import View

# The pages of the first group are the steps of the work, and are links of their own. The others are menus.
GROUPS = {
    "": {"data": "Data", "threshold": "Threshold", "compare": "Compare", "explain": "Explain", "new-data": "New data"},
    "Learn": {"inside": "How detectors work", "failures": "Failure cases", "lessons": "Lessons", "class": "Class"},
    "Research": {"components": "Components", "scenarios": "Scenarios", "benchmark": "Benchmark"},
}
# Released paths that are now part of another page, with the settings that open that part.
MOVED = {"room": ("class", {"tab": "now"}), "challenge": ("class", {"tab": "challenge"})}
WITH_PLAIN_WORDS = ("threshold", "explain")
TITLES = {name: title for group in GROUPS.values() for name, title in group.items()}


def has_own_data(view: View) -> bool:
    """Whether the sidebar's experiment plays no part in this view."""
    if view.page == "class":
        return view.settings.get("tab") != "challenge"
    return view.page in ("failures", "benchmark", "lessons")


def script(name: str) -> Path:
    return ROOT / "pages" / f"{name.replace('-', '_')}.py"


def page(name: str) -> Any:
    return st.Page(script(name), title=TITLES[name], url_path=name, default=name == "threshold")


def current_page() -> Any:
    groups = {title: [page(name) for name in group] for title, group in GROUPS.items()}
    for old, (new, _) in MOVED.items():
        groups[""].append(st.Page(lambda: None, title=TITLES[new], url_path=old, visibility="hidden"))
    return st.navigation(groups, position="top")
