"""The explanation of a single row."""

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts import basic
from adlab.charts.histograms import histograms
from adlab.core.arrays import ANOMALY, NORMAL, Floats, Ints
from adlab.core.scale import flagged
from adlab.core.wording import listing
from adlab.experiment.cache import remember
from adlab.experiment.result import Result
from adlab.explanation.reasons import Reason
from adlab.explanation.remembered import clearing_row, explainer_of, reason_for, similar_rows
from adlab.explanation.what_if import changed_columns
from adlab.studies.features import column_profiles
from adlab.ui import widgets
from adlab.ui.widgets import rows, say

NEIGHBOURS = 5
MOST_COLUMNS = 30
_LABELS = {NORMAL: "Its label says that it is normal.", ANOMALY: "Its label says that it is an anomaly."}


def show(result: Result, row: int, labels: Ints) -> None:
    """`labels` holds those that may be shown."""
    explainer, coded = explainer_of(result.fit), result.fit.prepared.coded[row]
    reason = reason_for(result, row)
    is_flagged = bool(result.flagged[row])
    verdict = "is flagged." if is_flagged else "is not flagged. What is least usual about it:"
    say.answer(f"{result.data.row_name(row)} {verdict} {reason.sentence}")
    label = _LABELS.get(labels[row], "")
    if labels[row] != result.data.labels[row]:
        label = "It is a test row, so its label is hidden."
    say.text(f"{_clearing(result, row) if is_flagged else ''} {label}")
    say.warnings([explainer.range_warning(coded)])
    _pictures(result, row)
    _histograms(result, row, reason.columns[:3], "weightiest")
    say.section("What if the values were different?")
    _what_if(result, row, reason)
    if (fold := widgets.folded("How much each column weighs", "weights")).open:
        with fold:
            _weights(result, coded, reason)
    if (fold := widgets.folded(f"The most similar {explainer.usual.noun}", "similar")).open:
        with fold:
            rows.row_table(
                result.data,
                [row, *similar_rows(result.fit, row, NEIGHBOURS)],
                "This row, then those most like it",
                "nearest",
                lambda listed: {"Flagged": result.flagged[listed]},
                with_labels=False,
            )
    if len(reason.columns) > 3 and (fold := widgets.folded("This row on the other histograms", "others")).open:
        with fold:
            _histograms(result, row, reason.columns[3:MOST_COLUMNS], "remaining")


def _clearing(result: Result, row: int) -> str:
    explainer, coded = explainer_of(result.fit), result.fit.prepared.coded[row]
    cleared = clearing_row(result, row)
    if cleared is None:
        return "No change toward a normal row clears the flag at this threshold."
    changes = [
        f"{explainer.names[column]} at {explainer.value_text(column, cleared[column], exact=True)} "
        f"(now {explainer.value_text(column, coded[column])})"
        for column in changed_columns(coded, cleared)
    ]
    return f"It would pass with {listing(changes, 9)}."


def _pictures(result: Result, row: int) -> None:
    if shape := result.data.image:
        names = {row: "This row"} | {other: f"Row {other + 1:,}" for other in similar_rows(result.fit, row, NEIGHBOURS)}
        images = {name: result.fit.prepared.coded[shown].reshape(shape) for shown, name in names.items()}
        widgets.chart(basic.pictures(images), "This picture, then the most similar normal ones", "pictures")


def _histograms(result: Result, row: int, columns: np.ndarray, key: str) -> None:
    profiles = remember(column_profiles, result.fit.prepared, False)
    explainer, coded = explainer_of(result.fit), result.fit.prepared.coded[row]
    marks = [(coded[column], explainer.value_text(column, coded[column])) for column in columns]
    figure = remember(histograms, [profiles[column] for column in columns], marks)
    widgets.chart(figure, "The row among the training and validation rows", key)


def _what_if(result: Result, row: int, reason: Reason) -> None:
    fit, explainer = result.fit, explainer_of(result.fit)
    original = fit.prepared.features.iloc[[row], reason.columns].reset_index(drop=True)
    options = {
        name: st.column_config.SelectboxColumn(options=list(dict.fromkeys([*known, *original[name].dropna()])))
        for name, known in fit.preparation.categories.items()
    }
    numbers = {name: st.column_config.NumberColumn(step=1e-12, format="plain") for name in original}
    key = f"what-if-{result.data.digest}-{row}"
    edited = st.data_editor(original, hide_index=True, column_config=numbers | options, key=key, placeholder="missing")
    coded = fit.preparation.code(edited)
    score, changed = fit.score(coded), changed_columns(fit.prepared.coded[row], coded[0])
    verdict = "flagged" if flagged(score, result.line.score)[0] else "not flagged"
    if changed:
        say.answer(f"With your changes, the row is {verdict}.")
        say.warnings([explainer.range_warning(coded[0])])
    measure = "p(x)" if fit.scale.density else "Its score"
    say.aside(
        f"Edit a cell to see. {measure} is {fit.scale.text(score[0])}; "
        f"rows are flagged when {fit.scale.condition} {result.line.text}."
    )


def _weights(result: Result, coded: Floats, reason: Reason) -> None:
    fit, explainer, top = result.fit, explainer_of(result.fit), np.argsort(-reason.parts)[:12]
    shares = reason.parts[top] / (np.abs(reason.parts).sum() or 1)
    chart = basic.bars(
        pd.Series(shares, [explainer.names[column] for column in top]), "Share of what makes it unusual", ".0%"
    )
    widgets.chart(chart, "Each column's contribution", "contributions")
    method = (
        "its own formula" if explainer.exact else "swapping one value at a time with similar normal rows, and rescoring"
    )
    say.aside(f"Asked of the fitted detector ({fit.entry.title}), by {method}.")
    prepared = fit.preparation.transform(coded[None])[0]
    if workings := fit.trained.detector.workings(prepared):
        widgets.table(
            pd.DataFrame({"Feature": fit.preparation.names, "After the steps": prepared} | workings),
            "The formula's terms",
            None,
        )
