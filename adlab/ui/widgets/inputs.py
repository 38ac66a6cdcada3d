"""Widgets that show a value kept elsewhere, in the URL or the workspace."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from inspect import signature
from typing import Any

import streamlit as st

from adlab.choosing.given_scores import key_for
from adlab.core.catalogue import Entry, Param, Value
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.ui import state
from adlab.ui.state import uploads, url
from adlab.ui.state.settings import Flag, Number, Option, Options
from adlab.ui.state.uploads import Upload
from adlab.ui.widgets import say

Widget = Callable[..., Any]
_LEADING = ("gaussian", "iforest")


def bound(widget: Widget, label: str, value: Any, apply: Callable[[Any], object], key: str, **options: Any) -> Any:
    """Draws a widget that shows `value`, and hands a change to `apply`.

    If `apply` refuses the change, the reason appears beside the widget, and the widget shows `value` again.
    """
    name = key
    if "options" in options:
        labels = _distinct({option: options.get("format_func", str)(option) for option in options["options"]})
        options |= {"options": list(labels), "format_func": labels.get}
        # The browser answers with a label, so other labels need another widget.
        key = f"{key}-{zlib.crc32(repr(labels).encode()):x}"
    # On another page the browser builds the widget anew, and must be told its value again.
    pages = st.session_state.setdefault("page-of-widget", {})
    if pages.get(key) != url.view().page or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key], pages[key] = value, url.view().page
    if widget is not st.expander:  # another default would make Streamlit take it for a new expander
        options |= _as_default(widget, value, options.get("options", []))

    def on_change() -> None:
        nonlocal value
        # A browser that lags repeats the value of a widget that was replaced since, and Streamlit calls that a change.
        if (new := st.session_state[key]) != value:
            state.attempt(apply, new, beside=name)
            value = new

    drawn = widget(label, key=key, on_change=on_change, **options)
    say.problem(name)
    return drawn


def _as_default(widget: Widget, value: Any, offered: list[Any]) -> dict[str, Any]:
    """Gives the argument that makes `value` the widget's default.

    A run that Back cuts short may never tell the browser the value, and the browser then shows the default.
    """
    name = _name_of_default(widget)
    if name == "index":
        return {name: offered.index(value) if value in offered else None}
    return {name: [each for each in value if each in offered] if isinstance(value, list) else value}


@cache
def _name_of_default(widget: Widget) -> str:
    return next(name for name in ("index", "default", "value") if name in signature(widget).parameters)


def _distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    seen: Counter[str] = Counter()
    distinct = {}
    for option, label in labels.items():
        seen[label] += 1
        distinct[option] = label if seen[label] == 1 else f"{label} ({seen[label]})"
    return distinct


def pick(
    label: str, value: Any, labels: Mapping[Any, str], apply: Callable[[Any], object], key: str, **options: Any
) -> None:
    """Draws a menu for choosing one of the labelled options, or several if `value` is a list."""
    widget: Widget = st.selectbox
    if isinstance(value, list):
        widget = st.multiselect
    bound(widget, label, value, apply, key, options=labels, format_func=labels.get, **options)


def button(label: str, action: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    """Draws a button that runs `action(*arguments)` under `state.attempt`.

    The arguments are fixed when the button is drawn. So an action that needs the latest value of a field or a store
    must read it itself.
    """
    return st.button(label, on_click=state.attempt, args=(action, *arguments), **options)


def select(setting: Option, **options: Any) -> Any:
    pick(setting.title, setting.value, setting.labels, setting.set, f"setting-{setting.key}", **options)
    return setting.value


def multiselect(setting: Options, **options: Any) -> list[Any]:
    """Draws a menu for several options, and gives those chosen. While nothing is chosen, it gives the default."""
    options = {"max_selections": setting.most} | options
    pick(setting.title, setting.value, setting.labels, setting.set, f"setting-{setting.key}", **options)
    return setting.value or setting.usual


def tabs(setting: Option) -> Any:
    """Draws tabs, and gives the open one, so that the page computes only that tab."""
    options = {"options": setting.labels, "format_func": setting.labels.get, "label_visibility": "collapsed"}
    key = f"setting-{setting.key}"
    bound(st.segmented_control, setting.title, setting.value, setting.set, key, required=True, **options)
    return setting.value


def slider(setting: Number, **options: Any) -> Any:
    options |= {"min_value": setting.low, "max_value": setting.high}
    bound(st.slider, setting.title, setting.value, setting.set, f"setting-{setting.key}", **options)
    return setting.value


def toggle(setting: Flag, **options: Any) -> bool:
    bound(st.toggle, setting.title, setting.value, setting.set, f"setting-{setting.key}", **options)
    return setting.value


def folded(label: str, key: str, expanded: bool = False) -> Any:
    """Draws an expander whose state is kept in the URL. Compute its content only if its `.open` is true."""
    setting = Flag(f"show-{key}", label, expanded)
    return bound(st.expander, label, setting.value, setting.set, setting.key, expanded=expanded)


def detector_titles(with_rules: bool = True, has_time: bool = False) -> dict[str, str]:
    """Gives the titles of the detectors for a menu, by key.

    A rule ranks nothing, so a page that studies rankings leaves the rules out. A detector for series is offered only if
    the data has a time column.
    """
    entries = (
        entry for entry in DETECTORS if (with_rules or not entry.is_rule) and (has_time or not entry.needs_series)
    )
    return in_menu_order({each.key: each.title + ("" if each.available else " (needs torch)") for each in entries})


def in_menu_order(titles: Mapping[str, str]) -> dict[str, str]:
    """Sorts detectors for a menu: the textbook's two come first, and those that are not installed come last."""
    missing = {entry.key for entry in DETECTORS if not entry.available}
    return dict(sorted(titles.items(), key=lambda item: (item[0] not in _LEADING, item[0] in missing)))


def score_titles(data: Dataset) -> dict[str, str]:
    return {key_for(column): f"Column {column}" for column in data.given_scores.columns}


def parameter(param: Param, value: Value, apply: Callable[[Any], object], key: str) -> None:
    key, about = f"{key}-{param.key}", param.help or None
    if param.choices:
        shown = list(value) if isinstance(value, tuple) else value
        pick(param.title, shown, {choice: choice for choice in param.choices}, apply, key, help=about)
    elif param.low is not None:
        # The range is left to our own check, whose message says what is allowed.
        steps = {"format": "%g", "step": 0.05} if isinstance(value, float) else {"step": 1}
        bound(st.number_input, param.title, value, apply, key, help=about, **steps)
    else:
        bound(st.checkbox, param.title, value, apply, key, help=about)


def parameters(
    entry: Entry[Any], values: Mapping[str, Value], apply: Callable[[dict[str, Any]], object], key: str
) -> None:
    for param in (each for each in entry.params if not each.is_optional):

        def change(new: Any, name: str = param.key) -> None:
            apply({"key": entry.key, "params": {**values, name: new}})

        parameter(param, values[param.key], change, f"{key}-{entry.key}")


def used_once(key: str) -> str:
    """The key of a widget that is empty again after `use_up`, such as an uploader or a table's selection."""
    return f"{key}-{st.session_state.get(f'{key}-uses', 0)}"


def use_up(key: str) -> Any:
    value = st.session_state[used_once(key)]
    st.session_state[f"{key}-uses"] = st.session_state.get(f"{key}-uses", 0) + 1
    return value


def uploader(label: str, receive: Callable[[Upload], object], key: str, **options: Any) -> None:
    def arrived() -> None:
        if st.session_state.get(used_once(key)):
            files = use_up(key)
            taken = [uploads.take(file) for file in (files if isinstance(files, list) else [files])]
            state.attempt(lambda: receive(uploads.as_one(taken)), beside=key)

    st.file_uploader(label, key=used_once(key), on_change=arrived, **options)
    say.problem(key)
