"""The explanation of a single row."""

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts import basic
from adlab.charts.around import around_a_row
from adlab.charts.histograms import histograms
from adlab.charts.style import NAMES
from adlab.core.arrays import ANOMALY, NORMAL, Floats, Ints
from adlab.core.wording import quantity
from adlab.experiment.cache import remember
from adlab.experiment.marks import hand_picked
from adlab.experiment.result import Result
from adlab.explanation.remembered import explainer_of, most_unusual, reason_for, similar_rows
from adlab.explanation.surroundings import is_provisional, surroundings
from adlab.studies.features import column_profiles
from adlab.ui import state, widgets
from adlab.ui.state import screen, url
from adlab.ui.state.settings import PLAIN, Number
from adlab.ui.views.explain import answering, what_if
from adlab.ui.widgets import marking, rows, say

NEIGHBOURS = 5
MOST_COLUMNS = 30
ROW = Number("row", "Any row, by number", low=1)


def pick(result: Result) -> int:
    """Rows count from 1 on screen and in the URL, and from 0 in the code."""
    top = remember(most_unusual, result.fit, 100)
    row = ROW.but(default=top[0] + 1, high=len(result.data)).value - 1
    url.fill_in(ROW.key, str(row + 1))  # another detector or step has another default, and this row must stay

    def choose(number: int) -> None:
        url.show(url.view().with_settings({ROW.key: str(number), "point": None}))  # a dragged point starts on its row

    titles = {} if row in top else {row + 1: result.data.row_name(row)}
    titles |= {each + 1: f"{result.data.row_name(each)}, no. {place} most unusual" for place, each in enumerate(top, 1)}
    widgets.pick("An unusual row", row + 1, titles, choose, "top-row", label_visibility="collapsed", width=260)
    limits = {"min_value": 1, "max_value": len(result.data), "width": 130, "label_visibility": "collapsed"}
    widgets.bound(st.number_input, ROW.title, row + 1, choose, "any-row", **limits)
    return row


def show(result: Result, row: int, labels: Ints) -> None:
    """`labels` holds those that may be shown."""
    if not result.data.kept[row]:
        say.answer(f"{result.data.row_name(row)} is left out by what you told adlab, so it is never flagged.")
        widgets.button("See what you told adlab", state.go, "data")
        return
    explainer, coded = explainer_of(result.fit), result.fit.prepared.coded[row]
    reason = reason_for(result, row)
    worded = result.nouns.reworded if PLAIN.value else str
    is_flagged = bool(result.flagged[row])
    verdict = "is flagged." if is_flagged else "is not flagged."
    if not (is_flagged or result.fit.condition or result.fit.entry.is_given):
        verdict += " What is least usual about it:"
    say.answer(f"{result.data.row_name(row)} {verdict} {worded(reason.sentence)}")
    kinds = {NORMAL: "normal", ANOMALY: "anomaly"}
    if PLAIN.value:
        kinds = {NORMAL: result.nouns.normal, ANOMALY: result.nouns.anomalous}
    label = f"Its label: {kinds[labels[row]]}." if labels[row] in kinds and row not in hand_picked(result.fit) else ""
    if labels[row] != result.data.labels[row]:
        label = "It is a test row, so its label is hidden."
    say.text(f"{what_if.suggestion(result, row) if is_flagged and what_if.is_possible(result) else ''} {label}")
    if result.fit.entry.is_given:
        say.text(f"A row is flagged when its {result.fit.scale.condition} {result.line.text}.")
    say.warnings([worded(explainer.range_warning(coded))])
    if is_provisional(result.fit, row):
        say.text("This score is provisional, because the row is near the end of its series. More rows may change it.")
    marking.beside_row(row)
    if is_flagged:
        answering.show(result, row, reason)
    marking.use_of_marks("row")
    _pictures(result, row)
    names = explainer.sources_of(reason.columns)
    is_drawn_in_time = result.is_series and signal_around(result, row, names[0])
    if not is_drawn_in_time:
        _histograms(result, row, names[:3], "weightiest")
    if what_if.is_possible(result):
        say.section("What if the values were different?")
        what_if.show(result, row, reason)
    if (
        result.fit.entry.takes_steps
        and (fold := widgets.folded("How much each column adds to the score", "weights")).open
    ):
        with fold:
            weights(result, coded)
    if is_drawn_in_time and not what_if.is_possible(result):
        return  # Single rows that look alike, and histograms of single values, say nothing about a stretch of time.
    if (fold := widgets.folded(say.literal(worded(f"The most similar {explainer.usual.noun}")), "similar")).open:
        with fold:
            rows.row_table(
                result.data,
                [row, *similar_rows(result.fit, row, NEIGHBOURS)],
                "This row, then those most like it",
                "nearest",
                lambda listed: {"Flagged": result.flagged[listed]},
                with_labels=False,
                offers_use=False,
            )
    if len(names) > 3 and (fold := widgets.folded("This row on the other histograms", "others")).open:
        with fold:
            _histograms(result, row, names[3:MOST_COLUMNS], "remaining")


def _pictures(result: Result, row: int) -> None:
    if shape := result.data.image:
        names = {row: "This row"} | {other: f"Row {other + 1:,}" for other in similar_rows(result.fit, row, NEIGHBOURS)}
        images = {name: result.fit.prepared.coded[shown].reshape(shape) for shown, name in names.items()}
        widgets.chart(basic.pictures(images), "This picture, then the most similar normal ones", "pictures")


def signal_around(result: Result, row: int, name: str) -> bool:
    """Draws the signal around the row, unless the column holds text."""
    if (around := surroundings(result.fit, row, name)) is None:
        return False
    figure = around_a_row(around.table, around.place, result.flagged[around.rows], around.title)
    widgets.chart(figure, "The signal around this row", "around", around.table)
    return True


def _mark(result: Result, row: int, name: str) -> tuple[float, str]:
    """Where the row stands on a column's histogram, and the text beside it."""
    if name in result.fit.preparation.categories or not result.fit.prepared.context.derived.made:
        column = result.fit.preparation.columns.index(name)
        value = result.fit.prepared.coded[row, column]
        return value, explainer_of(result.fit).value_text(column, value)
    value = float(result.data.features[name].iloc[row])
    return value, "missing" if np.isnan(value) else quantity(value)


def _histograms(result: Result, row: int, names: list[str], key: str) -> None:
    profiles = {profile.name: profile for profile in remember(column_profiles, result.fit.prepared, False)}
    marks = [_mark(result, row, name) for name in names]
    classes = NAMES | ({NORMAL: result.nouns.normal, ANOMALY: result.nouns.anomalous} if PLAIN.value else {})
    figure = remember(histograms, [profiles[name] for name in names], marks, screen.charts_across(), classes)
    widgets.chart(figure, "The row among the training and validation rows", key)


def weights(result: Result, coded: Floats) -> None:
    fit, explainer = result.fit, explainer_of(result.fit)
    reason = explainer.reasons(coded[None])[0]
    parts = pd.Series(reason.parts).groupby(explainer.sources, sort=False).sum()
    chart = basic.bars(parts.nlargest(12) / (parts.abs().sum() or 1), "Share of what makes it unusual", ".0%")
    widgets.chart(chart, "Each column's contribution", "contributions")
    method = (
        "its own formula" if explainer.exact else "swapping one value at a time with similar normal rows, and rescoring"
    )
    say.aside(f"This comes from the fitted detector ({fit.entry.title}), by {method}.")
    prepared = fit.preparation.transform(coded[None])[0]
    has_own_columns = fit.entry.takes_steps and explainer.sources == list(explainer.names)
    if not PLAIN.value and has_own_columns and (workings := fit.trained.detector.workings(prepared)):
        widgets.table(
            pd.DataFrame({"Feature": fit.preparation.names, "After the steps": prepared} | workings),
            "The formula's terms",
            None,
        )
