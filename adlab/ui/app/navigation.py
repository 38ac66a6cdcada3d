from pathlib import Path
from typing import Any

import streamlit as st

from adlab.core.paths import ROOT

# The pages of the first group are the steps of the work, and are links of their own. The others are menus.
GROUPS = {
    "": {"data": "Data", "threshold": "Threshold", "compare": "Compare", "explain": "Explain", "new-data": "New data"},
    "Learn": {
        "inside": "How detectors work",
        "failures": "Failure cases",
        "lessons": "Lessons",
        "challenge": "Challenge",
        "room": "Room",
    },
    "Research": {"components": "Components", "scenarios": "Scenarios", "benchmark": "Benchmark"},
}
WITH_OWN_DATA = ("failures", "benchmark", "lessons", "room")
WITH_PLAIN_WORDS = ("threshold", "explain")
TITLES = {name: title for group in GROUPS.values() for name, title in group.items()}


def script(name: str) -> Path:
    return ROOT / "pages" / f"{name.replace('-', '_')}.py"


def page(name: str) -> Any:
    return st.Page(script(name), title=TITLES[name], url_path=name, default=name == "threshold")


def current_page() -> Any:
    return st.navigation({title: [page(name) for name in group] for title, group in GROUPS.items()}, position="top")
