"""The alerts, grouped by what makes them odd."""

import numpy as np

from adlab.charts import basic
from adlab.core.arrays import Ints, sample_rows
from adlab.core.wording import count, percent
from adlab.experiment.result import Result
from adlab.explanation.kinds import diverse, kinds, weightiest
from adlab.explanation.reasons import Reason
from adlab.explanation.remembered import alert_reasons
from adlab.ui import widgets
from adlab.ui.state.settings import Option
from adlab.ui.widgets import rows, say

MOST_PLOTTED = 1000


def show(result: Result, labels: Ints, listed: Option) -> None:
    reasons = alert_reasons(result)
    if not reasons:
        say.answer("Nothing is flagged at this threshold.")
        return
    groups = kinds(reasons)
    commonest, its_rows = next(iter(groups.items()))
    alerts = len(result.alerts)
    which = f"The top {len(reasons):,} of {alerts:,} alerts" if len(reasons) < alerts else "The alerts"
    say.answer(
        f"{which} are of {count(len(groups), 'kind')}. The most common kind is “{commonest}”, "
        f"with {percent(len(its_rows) / len(reasons))} of them."
    )

    def why(shown: Ints) -> dict[str, list[object]]:
        return {
            "Kind": [reasons[row].kind for row in shown],
            "Alerts of this kind": [len(groups[reasons[row].kind]) for row in shown],
            "Reason": [reasons[row].sentence for row in shown],
        }

    choices = {
        "examples": [group[0] for group in groups.values()],
        "diverse": diverse(reasons, 10),
        "top": list(reasons)[:10],
    }
    chosen = widgets.tabs(listed)
    rows.row_table(result.data, choices[chosen], listed.labels[chosen], "kinds", why, with_labels=False)
    _scatter(result, reasons, labels)


def _scatter(result: Result, reasons: dict[int, Reason], labels: Ints) -> None:
    columns = weightiest(reasons, ~result.fit.preparation.is_category)[:2]
    if len(columns) < 2:
        return
    plotted = np.union1d(list(reasons), sample_rows(np.arange(len(result.data)), MOST_PLOTTED))
    x, y = result.fit.prepared.coded[plotted][:, columns].T
    names = [result.fit.preparation.columns[column] for column in columns]
    figure = basic.scatter(basic.class_points(x, y, labels[plotted], plotted), *names)
    rows.row_scatter(figure, "Rows on the two columns that matter most", "alerts")
