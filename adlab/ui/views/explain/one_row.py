"""The explanation of a single row."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts import basic
from adlab.charts.around import around_a_row
from adlab.charts.histograms import histograms
from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints
from adlab.core.wording import quantity
from adlab.datasets import Dataset
from adlab.datasets.words import Words
from adlab.experiment.cache import remember
from adlab.experiment.marks import hand_picked
from adlab.experiment.result import Result
from adlab.explanation.remembered import explainer_of, most_unusual, reason_for, similar_rows
from adlab.explanation.surroundings import is_provisional, surroundings
from adlab.studies.features import Profile, column_profiles
from adlab.ui import state, widgets
from adlab.ui.state import screen, url, wording
from adlab.ui.state.settings import Number
from adlab.ui.views.explain import answering, what_if
from adlab.ui.widgets import marking, rows, say

NEIGHBOURS = 5
MOST_COLUMNS = 30
MOST_FOUND_BY_ID = 5000
ROW = Number("row", "Any row, by number", low=1)


def _other_names(data: Dataset, listed: list[int], words: Words) -> dict[int, str]:
    """Gives the names of the rows that are not listed yet, so that any row can be found by typing its ID."""
    return {row + 1: data.row_name(row, words) for row in sorted(set(range(len(data))) - set(listed))}


def pick(result: Result) -> int:
    """Draws the controls that choose a row, and gives that row.

    Rows count from 1 on screen and in the URL, and from 0 in the code.
    """
    top, words = remember(most_unusual, result.fit, 100), wording.words()
    row = ROW.but(default=top[0] + 1, high=len(result.data)).value - 1
    url.fill_in(ROW.key, str(row + 1))  # another detector or step has another default, and this row must stay

    def choose(number: int) -> None:
        url.show(url.view().with_settings({ROW.key: str(number), "point": None}))  # a dragged point starts on its row

    titles = {} if row in top else {row + 1: result.data.row_name(row, words)}
    titles |= {
        each + 1: f"{result.data.row_name(each, words)}, no. {place} most unusual" for place, each in enumerate(top, 1)
    }
    if result.data.ids is not None and len(result.data) <= MOST_FOUND_BY_ID:
        titles |= remember(_other_names, result.data, list(top), words)
    widgets.pick(
        say.literal(f"An unusual {words.row}"),
        row + 1,
        titles,
        choose,
        "top-row",
        label_visibility="collapsed",
        width=260,
    )
    limits = {"min_value": 1, "max_value": len(result.data), "width": 130, "label_visibility": "collapsed"}
    widgets.bound(st.number_input, f"Any {say.literal(words.row)}, by number", row + 1, choose, "any-row", **limits)
    return row


def show(result: Result, row: int, labels: Ints) -> None:
    """Explains why one row is flagged or not. `labels` holds only the labels that may be shown."""
    words = wording.words()
    if not result.data.kept[row]:
        say.answer(f"{result.data.row_name(row, words)} is left out by what you told adlab, so it is never flagged.")
        widgets.button("See what you told adlab", state.go, "data")
        return
    explainer, coded = explainer_of(result.fit, words), result.fit.prepared.coded[row]
    reason = reason_for(result, row, words)
    is_flagged = bool(result.flagged[row])
    verdict = "is flagged." if is_flagged else "is not flagged."
    if not (is_flagged or result.fit.condition or result.fit.entry.is_given):
        verdict += " What is least usual about it:"
    say.answer(f"{result.data.row_name(row, words)} {verdict} {reason.sentence}")
    label = _label(result, row, labels)
    say.text(f"{what_if.suggestion(result, row) if is_flagged and what_if.is_possible(result) else ''} {label}")
    if result.fit.entry.is_given and not words.is_plain:
        say.text(f"A row is flagged when its {result.fit.scale.condition} {result.line.text}.")
    say.warnings([explainer.range_warning(coded)])
    if is_provisional(result.fit, row):
        say.text(
            f"This {words.either('score', 'result')} is provisional, "
            f"because the {words.row} is near the end of its series. "
            f"More {words.rows} may change it."
        )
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
    title = words.either("How much each column adds to the score", "How much each column matters")
    if result.fit.entry.takes_steps and (fold := widgets.folded(title, "weights")).open:
        with fold:
            weights(result, coded)
    if is_drawn_in_time and not what_if.is_possible(result):
        return  # Single rows that look alike, and histograms of single values, say nothing about a stretch of time.
    if (fold := widgets.folded(say.literal(f"The most similar {explainer.usual_rows}"), "similar")).open:
        with fold:
            rows.row_table(
                result.data,
                [row, *similar_rows(result.fit, row, NEIGHBOURS)],
                f"This {words.row}, then those most like it",
                "nearest",
                lambda listed: {"Flagged": result.flagged[listed]},
                with_labels=False,
                offers_use=False,
            )
    title = words.either("This row on the other histograms", say.literal(f"This {words.row} in the other columns"))
    if len(names) > 3 and (fold := widgets.folded(title, "others")).open:
        with fold:
            _histograms(result, row, names[3:MOST_COLUMNS], "remaining")


def _label(result: Result, row: int, labels: Ints) -> str:
    words = wording.words()
    if labels[row] != result.data.labels[row]:
        kept_aside = f"This {words.row} is kept aside for the check, so the known answer is hidden."
        return words.either("It is a test row, so its label is hidden.", kept_aside)
    if labels[row] == UNKNOWN or row in hand_picked(result.fit):
        return ""
    answer = words.mark("anomaly" if labels[row] == ANOMALY else "normal")
    return f"{words.either('Its label', 'The known answer')}: {answer}."


def _pictures(result: Result, row: int) -> None:
    if shape := result.data.image:
        words, others = wording.words(), similar_rows(result.fit, row, NEIGHBOURS)
        names = {row: f"This {words.row}"} | {other: result.data.row_name(other, words) for other in others}
        images = {name: result.fit.prepared.coded[shown].reshape(shape) for shown, name in names.items()}
        widgets.chart(basic.pictures(images), "This picture, then the most similar normal ones", "pictures")


def signal_around(result: Result, row: int, name: str) -> bool:
    """Draws the signal around the row, and gives whether it did. A column of text is not drawn."""
    if (around := surroundings(result.fit, row, name)) is None:
        return False
    this = f"This {wording.words().row}"
    figure = around_a_row(around.table, around.place, result.flagged[around.rows], around.title, this)
    widgets.chart(figure, f"The signal around this {wording.words().row}", "around", around.table)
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
    words = wording.words()
    figure = remember(_histograms_in, words, [profiles[name] for name in names], marks, screen.charts_across())
    others = words.either("the training and validation rows", "the others")
    widgets.chart(figure, f"The {words.row} among {others}", key)


def _histograms_in(words: Words, profiles: list[Profile], marks: list[tuple[float, str]], across: int) -> Any:
    return histograms(profiles, marks, across, words.classes, marked=f"This {words.row}")


def weights(result: Result, coded: Floats) -> None:
    fit, explainer = result.fit, explainer_of(result.fit)
    reason = explainer.reasons(coded[None])[0]
    parts = pd.Series(reason.parts).groupby(explainer.sources, sort=False).sum()
    chart = basic.bars(parts.nlargest(12) / (parts.abs().sum() or 1), "Share of what makes it unusual", ".0%")
    widgets.chart(chart, "Each column's contribution", "contributions")
    if wording.is_plain():
        return
    method = (
        "its own formula" if explainer.exact else "swapping one value at a time with similar normal rows, and rescoring"
    )
    say.aside(f"This comes from the fitted detector ({fit.entry.title}), by {method}.")
    prepared = fit.preparation.transform(coded[None])[0]
    has_own_columns = fit.entry.takes_steps and explainer.sources == list(explainer.names)
    if has_own_columns and (workings := fit.trained.detector.workings(prepared)):
        widgets.table(
            pd.DataFrame({"Feature": fit.preparation.names, "After the steps": prepared} | workings),
            "The formula's terms",
            None,
        )
