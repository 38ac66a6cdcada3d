import numpy as np
import streamlit as st

from adlab.charts import basic
from adlab.core.arrays import sample_rows
from adlab.core.wording import count, percent
from adlab.experiment.result import Result
from adlab.explanation.kinds import diverse, kinds, weightiest
from adlab.ui import runs, state, widgets
from adlab.ui.views import one_row, reviewing
from adlab.ui.widgets import rows, say


def pick_row(result: Result) -> int:
    top = result.by_score(np.arange(len(result.data)))[:100].tolist()
    row = (state.number_in_url("row", len(result.data)) or top[0] + 1) - 1
    options = {"label_visibility": "collapsed", "options": top if row in top else [row, *top], "width": 260}

    def title(shown: int) -> str:
        return result.data.row_name(shown) + (f", no. {top.index(shown) + 1} most unusual" if shown in top else "")

    widgets.bound(
        st.selectbox,
        "An unusual row",
        row,
        lambda new: state.write_url(row=new + 1),
        "top-row",
        format_func=title,
        **options,
    )
    limits = {"min_value": 1, "max_value": len(result.data), "width": 130, "label_visibility": "collapsed"}
    widgets.bound(
        st.number_input, "Any row, by number", row + 1, lambda new: state.write_url(row=new), "any-row", **limits
    )
    return row


def kinds_of_alert(result: Result) -> None:
    reasons = runs.alert_reasons(result)
    if not reasons:
        say.answer("Nothing is flagged at this threshold.")
        return
    groups = kinds(reasons)
    (commonest, its_rows), alerts = next(iter(groups.items())), len(result.alerts)
    which = (
        f"The {len(reasons):,} most anomalous of {alerts:,} alerts" if len(reasons) < alerts else count(alerts, "alert")
    )
    say.answer(
        f"{which}: {count(len(groups), 'kind')}. The commonest, "
        f"{percent(len(its_rows) / len(reasons))} of them: {commonest}."
    )

    def why(listed: np.ndarray) -> dict[str, list[str]]:
        return {"Kind": [reasons[row].kind for row in listed], "Reason": [reasons[row].sentence for row in listed]}

    shown = widgets.switch("Rows", ["An example of each kind", "Diverse top ten", "Plain top ten"], "alert-rows")
    if shown == "An example of each kind":
        sizes = [len(group) for group in groups.values()]
        examples = [group[0] for group in groups.values()]
        rows.row_table(
            result.data, examples, shown, "kinds", lambda listed: {"Alerts": sizes[: len(listed)]} | why(listed)
        )
    else:
        rows.row_table(
            result.data, diverse(reasons, 10) if shown == "Diverse top ten" else list(reasons)[:10], shown, "top", why
        )
    if len(columns := weightiest(reasons, ~result.fit.preparation.is_category)[:2]) == 2:
        plotted = np.union1d(list(reasons), sample_rows(np.arange(len(result.data)), 1000))
        x, y = result.fit.prepared.coded[plotted][:, columns].T
        names = [result.fit.preparation.columns[column] for column in columns]
        figure = basic.scatter(basic.class_points(x, y, result.data.labels[plotted], plotted), *names)
        rows.row_scatter(figure, "Rows on the two columns that weigh most", "alerts")


say.heading("Explain", "Why was this row flagged?")
result = state.result()
with st.container(horizontal=True):
    view = widgets.switch("View", ["One row", "Kinds of alert", "Review"], "explain-view")
    row = pick_row(result) if view == "One row" else 0
if view == "One row":
    one_row.show(result, row)
elif view == "Kinds of alert":
    kinds_of_alert(result)
else:
    reviewing.show(result)
say.aside(result.data.label_situation)
