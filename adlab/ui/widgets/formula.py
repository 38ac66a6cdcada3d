"""A field for a formula or a rule, which offers the columns' names."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from adlab import live
from adlab.datasets import Dataset
from adlab.experiment.cache import remember
from adlab.language.columns import Columns
from adlab.language.writing import category_text, name_text
from adlab.ui import state
from adlab.ui.widgets import say

MOST_CATEGORIES = 50
_MOUNT = """
export default ({ data, parentElement, setTriggerValue }) =>
  mountFormula(parentElement.querySelector("form"), data, (text) => setTriggerValue("submitted", { text }));
"""


def offers(data: Dataset) -> list[dict[str, Any]]:
    columns = Columns(data)
    found: list[dict[str, Any]] = []
    for name in columns:
        found.append({"name": name, "text": name_text(name, columns)})
        if name in data.features and columns.column(name).kind == "category":
            commonest = columns[name].value_counts().index[:MOST_CATEGORIES]
            found[-1]["categories"] = [{"name": each, "text": category_text(each)} for each in commonest]
    return found


def formula_field(
    label: str,
    data: Dataset,
    apply: Callable[[str], object],
    key: str,
    *,
    button: str,
    value: str = "",
    example: str = "",
    is_compact: bool = False,
) -> None:
    """Draws the field, and hands its text to `apply`. A refused text stays in the field, with the reason below it."""
    accepted = f"{key}-accepted"

    def take(text: str) -> None:
        apply(text)
        st.session_state[accepted] = st.session_state.get(accepted, 0) + 1

    def on_submit() -> None:
        if isinstance(submitted := st.session_state[key].get("submitted"), dict):
            state.attempt(take, str(submitted.get("text", "")), beside=key)

    script = live.script("formula.js") + _MOUNT
    component = st.components.v2.component(
        "formula", html=live.asset("formula.html"), css=live.asset("formula.css"), js=script
    )
    field = {"label": label, "button": button, "example": example, "value": value, "isCompact": is_compact}
    revision = f"{st.session_state.get(accepted, 0)} {value}"
    component(
        key=key, data=field | {"revision": revision, "columns": remember(offers, data)}, on_submitted_change=on_submit
    )
    say.problem(key)
