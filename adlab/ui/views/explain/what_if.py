"""Sliders that change a row's values, and the change that would clear its flag."""

import json
import math
from functools import partial

import streamlit as st
from pydantic import TypeAdapter

from adlab.core.scale import flagged
from adlab.core.wording import count, listing
from adlab.experiment.result import Result
from adlab.explanation.dials import Dials, Setting
from adlab.explanation.reasons import Reason
from adlab.explanation.remembered import clearing_row, explainer_of
from adlab.ui import widgets
from adlab.ui.state import settings, wording
from adlab.ui.widgets import say

FIRST_SLIDERS = 3
MOST_NAMED = 9
_EDITS = TypeAdapter(dict[int, dict[str, float | str]])


class _Edits(settings.Setting[dict[int, dict[str, Setting]]]):
    """The changed values of one row, by the column's name."""

    def parse(self, text: str) -> dict[int, dict[str, Setting]]:
        edits = _EDITS.validate_json(text)
        if not all(isinstance(value, str) or abs(value) < 1e100 for row in edits.values() for value in row.values()):
            raise ValueError(text)
        return edits

    def text(self, value: dict[int, dict[str, Setting]]) -> str:
        return json.dumps(value, separators=(",", ":"))


EDITS = _Edits("what-if", "What if", {})


def is_possible(result: Result) -> bool:
    """Whether the visitor can change a row's values and see its new score.

    One value cannot change alone where the score comes from a window of rows.
    """
    return result.fit.scores_rows_alone and not result.fit.prepared.context.reach


def suggestion(result: Result, row: int) -> str:
    dials, cleared = Dials(explainer_of(result.fit), row), clearing_row(result, row)
    if cleared is None:
        words = wording.words()
        return (
            f"At this threshold, the {words.row} stays flagged even when its values move toward "
            f"{words.either('a normal row', 'usual ones')}."
        )
    columns = dials.changed(cleared)
    if len(columns) > MOST_NAMED:
        return f"No small change would let it pass: the smallest that was found moves {count(len(columns), 'value')}."
    changes = [
        f"{dials.names[column]} at {dials.text(column, cleared)} (now {dials.text(column, dials.original)})"
        for column in columns
    ]
    return f"It would pass with {listing(changes, MOST_NAMED)}."


def _edit(row: int, name: str, value: Setting) -> None:
    EDITS.set({row: EDITS.value.get(row, {}) | {name: value}})


def _number_format(step: float) -> str:
    """Gives a slider's number format. Tiny steps get fixed decimals, because "g" would write them with an exponent."""
    return "%.6g" if step >= 1e-6 else f"%.{round(-math.log10(step))}f"


def _control(dials: Dials, row: int, column: int, value: Setting) -> None:
    name, key = dials.names[column], f"what-if-{row}-{column}"
    label, edit = (
        say.literal(name + (" (missing)" if math.isnan(dials.original[column]) else "")),
        partial(_edit, row, name),
    )
    if isinstance(value, str):
        widgets.pick(
            label, value, {each: each for each in [value, *sorted(dials.categories(column))]}, edit, key, width=280
        )
        return
    reach = dials.range(column, value)
    limits = {"min_value": reach.low, "max_value": reach.high, "step": reach.step}
    widgets.bound(st.slider, label, value, edit, key, format=_number_format(reach.step), width=280, **limits)


def show(result: Result, row: int, reason: Reason) -> None:
    words = wording.words()
    fit, explainer = result.fit, explainer_of(result.fit, words)
    dials, edits = Dials(explainer, row), EDITS.value.get(row, {})
    edited = {column: edits[name] for column, name in enumerate(dials.names) if name in edits}
    coded = dials.coded(edited)
    weightiest = dials.following.sources(reason.columns)
    shown = dials.following.sources([*weightiest[:FIRST_SLIDERS], *edited])
    with st.container(horizontal=True, gap="medium"):
        for column in shown:
            _control(dials, row, column, dials.setting(column, coded))
    with st.container(horizontal=True, vertical_alignment="center"):
        if result.flagged[row] and (cleared := clearing_row(result, row)) is not None:
            change = {dials.names[each]: dials.setting(each, cleared) for each in dials.changed(cleared)}
            widgets.button("Apply the suggested change", EDITS.set, {row: change})
        widgets.button("Undo my changes", EDITS.set, {}, disabled=not edited, type="tertiary")
        if others := {column: dials.names[column] for column in weightiest if column not in shown}:

            def add(column: int | None) -> None:
                if column is not None:
                    _edit(row, dials.names[column], dials.setting(column, coded))

            hints = {"placeholder": "Change another column", "label_visibility": "collapsed", "width": 240}
            widgets.pick("Another column", None, others, add, "what-if-other", **hints)
    score = fit.score(coded[None])
    if edited:
        say.answer(
            "With your changes, "
            f"the {words.row} is {'flagged' if flagged(score, result.line.score)[0] else 'not flagged'}."
        )
        say.aside(f"This shows what the {words.detector} reacts to. What passes may still be far from normal.")
        say.warnings([explainer.range_warning(coded)])
    if made := [f"{dials.names[column]} is {dials.text(column, coded)}" for column in dials.following.trees]:
        say.aside(f"By your formulas, {listing(made)}.")
    if not (words.is_plain or fit.condition):
        say.aside(
            f"{'p(x)' if fit.scale.density else 'Its score'} is {fit.scale.text(score[0])}. "
            f"A row is flagged when {fit.scale.condition} {result.line.text}."
        )
