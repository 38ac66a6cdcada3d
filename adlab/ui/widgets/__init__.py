"""The small parts that pages are made of."""

from adlab.ui.widgets.inputs import (
    Widget,
    bound,
    button,
    detector_titles,
    folded,
    in_menu_order,
    multiselect,
    parameters,
    pick,
    score_titles,
    select,
    slider,
    tabs,
    toggle,
    uploader,
)
from adlab.ui.widgets.outputs import chart, download, table
from adlab.ui.widgets.running import fragment

__all__ = [
    "Widget",
    "bound",
    "button",
    "chart",
    "detector_titles",
    "download",
    "folded",
    "fragment",
    "in_menu_order",
    "multiselect",
    "parameters",
    "pick",
    "score_titles",
    "select",
    "slider",
    "table",
    "tabs",
    "toggle",
    "uploader",
]
