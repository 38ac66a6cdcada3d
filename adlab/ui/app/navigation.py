from pathlib import Path
from typing import Any

import streamlit as st

from adlab.core.paths import ROOT

GROUPS = {
    "Explore": {"threshold": "Threshold", "data": "Data", "explain": "Explain", "new-data": "New data"},
    "Judge": {
        "compare": "Compare",
        "failures": "Failure cases",
        "components": "Components",
        "scenarios": "Scenarios",
        "benchmark": "Benchmark",
    },
    "Teach": {"lessons": "Lessons", "challenge": "Challenge"},
}
WITH_OWN_DATA = ("failures", "benchmark", "lessons")
TITLES = {name: title for group in GROUPS.values() for name, title in group.items()}


def script(name: str) -> Path:
    return ROOT / "pages" / f"{name.replace('-', '_')}.py"


def page(name: str) -> Any:
    return st.Page(script(name), title=TITLES[name], url_path=name, default=name == "threshold")


def current_page() -> Any:
    return st.navigation({title: [page(name) for name in group] for title, group in GROUPS.items()}, position="top")
