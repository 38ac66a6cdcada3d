import streamlit as st

from adlab.core.wording import decimal
from adlab.experiment.result import Result
from adlab.ui import state, widgets
from adlab.ui.app import sidebar
from adlab.ui.views import series, verdict
from adlab.ui.widgets import rows, say
from adlab.ui.widgets.control import payload_of, threshold_control


def test_rows(result: Result) -> None:
    say.answer(result.test_in_words)
    if not result.why_no_test:
        say.aside(
            f"F1 on the rows that you tuned on is {decimal(result.validation.f1)}. Report the test figure, and look "
            "at it once: a threshold moved to improve it is tuned on the test rows too.",
            f"Whatever the threshold, ROC-AUC is {decimal(result.test.roc_auc, 3)} and average precision is "
            f"{decimal(result.test.average_precision, 3)}.",
        )
        on_test_rows = verdict.verdict_on(result, with_test=True)
        verdict.sentence(on_test_rows)
        verdict.table(on_test_rows)


def listed_rows(result: Result) -> None:
    fit = result.fit
    listed = result.mistakes(fit.tuning_rows) if fit.tunes_with_labels else result.alerts
    if len(listed):
        rows.row_table(result.data, listed, "Rows by score", "listed", result.describe_rows)
    else:
        say.text("There are none at this threshold.")


def live_part() -> None:
    result = state.result()
    panel = series.timeline(result) if result.fit.is_series else None
    threshold_control(
        result, state.put, "threshold", after=lambda: sidebar.redraw_recipe_with("live_part"), panel=panel
    )
    judged = verdict.verdict_on(result, with_test=False)
    with st.container():
        verdict.sentence(judged)
        say.warnings([*result.notes, result.data.label_situation])
    with st.container():
        verdict.details(result, judged)
    if result.fit.is_series:
        series.events(result)
    if result.data.labelled and (fold := widgets.folded("Check on the held-out test rows", "test-rows")).open:
        with fold:
            test_rows(result)
    title = "The rows it gets wrong" if result.fit.tunes_with_labels else "The flagged rows"
    if (fold := widgets.folded(title, "listed-rows")).open:
        with fold:
            listed_rows(result)


say.heading("Threshold", "Where should the line go? Drag it and see.")
payload_of(state.result())  # the slow work, done where the progress bar has its place
widgets.fragment(live_part, is_quick=True)()
