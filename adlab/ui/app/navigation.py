from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from adlab.core.paths import ROOT
from adlab.ui.state.url import View
from adlab.ui.views.benchmark import scenarios

TITLES = {
    "data": "Data",
    "threshold": "Threshold",
    "compare": "Compare",
    "explain": "Explain",
    "new-data": "New data",
    "failures": "Failure cases",
    "lessons": "Lessons",
    "class": "Class",
    "benchmark": "Benchmark",
}


@dataclass(frozen=True)
class NewPlace:
    """The page and the settings to which an old path now leads.

    `renamed` gives an old setting its new key, or None to drop it.
    """

    page: str
    opening: Mapping[str, str]
    renamed: Mapping[str, str | None] = field(default_factory=dict)

    def query(self, old: Mapping[str, str]) -> dict[str, str]:
        kept = {new_key: text for key, text in old.items() if (new_key := self.renamed.get(key, key))}
        return {**self.opening, **kept}


MOVED = {
    "room": NewPlace("class", {"tab": "now"}),
    "challenge": NewPlace("class", {"tab": "challenge"}),
    "inside": NewPlace("explain", {"view": "inside"}, {"view": None, "plain": None}),
    "components": NewPlace("compare", {"view": "grid"}),
    "scenarios": NewPlace("benchmark", {"view": "scenarios"}, {"view": "scenario"}),
}


def has_own_data(view: View) -> bool:
    """Whether the sidebar's experiment plays no part in this view."""
    if view.page == "class":
        return view.settings.get("tab") != "challenge"
    if view.page == "benchmark":
        return not (view.settings.get("view") == "scenarios" and scenarios.uses_current_data())
    return view.page in ("failures", "lessons")


def script(name: str) -> Path:
    return ROOT / "pages" / f"{name.replace('-', '_')}.py"


def page(name: str) -> Any:
    return st.Page(script(name), title=TITLES[name], url_path=name, default=name == "threshold")


def current_page() -> Any:
    old_paths = [
        st.Page(lambda: None, title=TITLES[place.page], url_path=old, visibility="hidden")
        for old, place in MOVED.items()
    ]
    return st.navigation([*map(page, TITLES), *old_paths], position="top")
