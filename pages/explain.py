import streamlit as st

from adlab.experiment.cache import remember
from adlab.experiment.result import Result
from adlab.explanation.remembered import most_unusual
from adlab.studies.features import without_test_labels
from adlab.ui import state, widgets
from adlab.ui.state.settings import Flag, Number, Option
from adlab.ui.views import alerts, one_row, reviewing
from adlab.ui.widgets import say

VIEW = Option("view", "View", options={"row": "One row", "kinds": "Kinds of alert", "review": "Review"})
ROW = Number("row", "Any row, by number", low=1)
LISTED = Option(
    "list",
    "Rows",
    options={"examples": "An example of each kind", "diverse": "Diverse top ten", "top": "Plain top ten"},
)
TEST_LABELS = Flag("test", "Show the labels of test rows")


def pick_row(result: Result) -> int:
    """Rows count from 1 on screen and in the URL, and from 0 in the code."""
    top = remember(most_unusual, result.fit, 100)
    setting = ROW.but(default=top[0] + 1, high=len(result.data))
    row = setting.value - 1

    def choose(number: int) -> None:
        state.go("explain", row=number)  # also for the default row, which another detector would change

    titles = {} if row in top else {row + 1: result.data.row_name(row)}
    titles |= {each + 1: f"{result.data.row_name(each)}, no. {place} most unusual" for place, each in enumerate(top, 1)}
    widgets.pick("An unusual row", row + 1, titles, choose, "top-row", label_visibility="collapsed", width=260)
    limits = {"min_value": 1, "max_value": len(result.data), "width": 130, "label_visibility": "collapsed"}
    widgets.bound(st.number_input, ROW.title, row + 1, choose, "any-row", **limits)
    return row


say.heading("Explain", "Why was this row flagged?")
result = state.result()
with st.container(horizontal=True, vertical_alignment="center"):
    view = widgets.tabs(VIEW)
    row = pick_row(result) if view == "row" else 0
    labels = without_test_labels(result.fit.prepared)
    if view != "review" and not result.why_no_test and widgets.toggle(TEST_LABELS):
        labels = result.data.labels
if view == "row":
    one_row.show(result, row, labels)
elif view == "kinds":
    alerts.show(result, labels, LISTED)
else:
    reviewing.show(result)
say.aside(result.data.label_situation)
