"""The alerts, grouped by what makes them odd."""

from html import escape

import numpy as np
import streamlit as st

from adlab.charts import basic
from adlab.core.arrays import Ints, sample_rows
from adlab.core.wording import count, percent
from adlab.datasets.words import capitalised
from adlab.experiment.result import Result
from adlab.explanation.kinds import Kind, diverse, main_kinds, odd_side, weightiest
from adlab.explanation.reasons import Reason
from adlab.explanation.remembered import alert_reasons, explainer_of
from adlab.studies.features import own_columns
from adlab.ui import widgets
from adlab.ui.state import wording
from adlab.ui.state.settings import Option
from adlab.ui.views.data.telling import harmless_button
from adlab.ui.widgets import rows, say

MOST_PLOTTED = 1000


def show(result: Result, labels: Ints, listed: Option) -> None:
    """Draws the alerts by kind, with examples and a plot. `labels` holds only the labels that may be shown."""
    reasons = alert_reasons(result, wording.words())
    if not reasons:
        say.answer("Nothing is flagged at this threshold.")
        return
    main, others = main_kinds(reasons, labels)
    say.answer(_summary(main[0], len(reasons), len(result.alerts)))
    lines = [*main, others] if others else main
    longest = max(len(kind.rows) for kind in lines)
    for kind in lines:
        line, action = st.columns([5, 2], vertical_alignment="center")
        line.html(_line(kind, longest))
        if kind is not others and (odd := odd_side(reasons[kind.rows[0]], explainer_of(result.fit).sources)):
            with action:
                harmless_button(*odd, key=f"harmless-{hash(kind.name)}")
    say.aside(_key_to_bars(lines, hides_labels=not np.array_equal(labels, result.data.labels)))
    _examples(result, reasons, main, listed)
    _scatter(result, reasons, labels)


def _known() -> str:
    return wording.words().either("a known label", "a known answer")


def _summary(commonest: Kind, explained: int, alerts: int) -> str:
    which = f"the top {explained:,} of {alerts:,} alerts" if explained < alerts else f"the {count(alerts, 'alert')}"
    share = percent(len(commonest.rows) / explained)
    real = ""
    if commonest.labelled:
        real = f" Of those with {_known()}, {percent(commonest.real / commonest.labelled)} are real."
    return f"The most common kind is “{commonest.name}”, with {share} of {which}.{real}"


def _share_real(kind: Kind) -> str:
    if not kind.labelled:
        return ""
    known = "" if kind.labelled == len(kind.rows) else f" with {_known()}"
    verb = "is" if kind.real == 1 else "are"
    return f"{kind.real:,} of {kind.labelled:,}{known} {verb} real ({percent(kind.real / kind.labelled)})"


def _line(kind: Kind, longest: int) -> str:
    parts = {"real": kind.real, "false": kind.labelled - kind.real, "unknown": len(kind.rows) - kind.labelled}
    bar = "".join(f'<i class="{name}" style="width: {size / longest:.2%}"></i>' for name, size in parts.items() if size)
    counts = "; ".join(filter(None, [count(len(kind.rows), "alert"), _share_real(kind)]))
    return f'<div class="adlab-kind"><b>{escape(kind.name)}</b> <span>{counts}</span><div>{bar}</div></div>'


def _key_to_bars(kinds: list[Kind], hides_labels: bool) -> str:
    words = wording.words()
    hidden = f"The {words.either('labels of', 'answers for the')} {words.test_rows} are hidden." if hides_labels else ""
    if not any(kind.labelled for kind in kinds):
        return hidden
    outlined = f", then {words.rows} with no known {words.either('label', 'answer')} in outline"
    unknown = outlined if any(k.labelled < len(k.rows) for k in kinds) else ""
    real = words.either("real anomalies", words.anomalies)
    return f"Each bar shows {real} in orange, then false alarms in blue{unknown}. {hidden}".strip()


def _examples(result: Result, reasons: dict[int, Reason], main: list[Kind], listed: Option) -> None:
    def why(shown: Ints) -> dict[str, list[object]]:
        return {"Kind": [reasons[row].kind for row in shown], "Reason": [reasons[row].sentence for row in shown]}

    choices = {"examples": [kind.rows[0] for kind in main], "diverse": diverse(reasons, 10), "top": list(reasons)[:10]}
    chosen = widgets.tabs(listed)
    rows.row_table(result.data, choices[chosen], listed.labels[chosen], "kinds", why, with_labels=False)


def _scatter(result: Result, reasons: dict[int, Reason], labels: Ints) -> None:
    names = explainer_of(result.fit).sources_of(weightiest(reasons, ~result.fit.preparation.is_category))[:2]
    words = wording.words()
    about = f"{capitalised(words.rows)} on the two columns that matter most"
    if len(names) < 2 or not (fold := widgets.folded(say.literal(about), "alert-plot")).open:
        return
    plotted = np.union1d(list(reasons), sample_rows(np.arange(len(result.data)), MOST_PLOTTED))
    preparation, coded = own_columns(result.fit.prepared, plotted)
    x, y = (coded[:, preparation.columns.index(name)] for name in names)
    figure = basic.scatter(basic.class_points(x, y, labels[plotted], plotted, words=words), *names)
    with fold:
        rows.row_scatter(figure, about, "alerts")
