import streamlit as st

from adlab.studies.features import without_test_labels
from adlab.ui import state, widgets
from adlab.ui.state import wording
from adlab.ui.state.settings import Flag, Option
from adlab.ui.views import plain_words
from adlab.ui.views.explain import alerts, how_it_works, one_row, reviewing
from adlab.ui.widgets import say

VIEW = Option("view", "View")
LISTED = Option(
    "list",
    "List",
    options={"examples": "An example of each kind", "diverse": "Diverse top ten", "top": "Plain top ten"},
)
TEST_LABELS = Flag("test", "Show the labels of test rows")


words = wording.words()
views = {"row": say.literal(f"One {words.row}"), "kinds": "Kinds of alert", "review": "Review"}
views |= {} if words.is_plain else {"inside": "How detectors work"}
revealing = TEST_LABELS.but(
    title=words.either(TEST_LABELS.title, say.literal(f"Show answers for the {words.test_rows}"))
)
with plain_words.heading("Explain", f"Why was this {words.row} flagged?"):
    plain_words.switch()
result = state.result()
with st.container(horizontal=True, vertical_alignment="center"):
    view = widgets.tabs(VIEW.but(options=views))
    row = one_row.pick(result) if view in ("row", "inside") else 0
    labels = without_test_labels(result.fit.prepared)
    if view == "inside":
        how_it_works.point_buttons(result)
    elif view != "review" and not result.why_no_test and widgets.toggle(revealing):
        labels = result.data.labels
if view == "row":
    one_row.show(result, row, labels)
elif view == "inside":
    how_it_works.show(result, row)
elif view == "kinds":
    alerts.show(result, labels, LISTED)
else:
    reviewing.show(result)
if not words.is_plain:
    say.aside(result.data.label_situation)
