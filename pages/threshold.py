from typing import Any

import numpy as np
import streamlit as st

from adlab.core.wording import decimal
from adlab.experiment.marks import hand_picked_note, tunes_on_marks_alone
from adlab.experiment.result import Result
from adlab.judging.verdict import Verdict
from adlab.live.rule_payload import table_for
from adlab.ui import state, widgets
from adlab.ui.app import sidebar, welcome
from adlab.ui.state import wording
from adlab.ui.state.settings import PLAIN, Option
from adlab.ui.views import plain_words
from adlab.ui.views.threshold import row_map, runs, series, verdict
from adlab.ui.widgets import rows, say
from adlab.ui.widgets.control import payload_of, threshold_control

VIEW = Option("view", "View")
QUESTION = "Where should the threshold go?"
RULE_QUESTION = "Where should the rule's limits go?"


def about_data(result: Result) -> str:
    data, is_rule = result.data, result.experiment.is_rule
    words, given = wording.words(), result.fit.prepared.given_data
    size = words.either(given.size, words.count(len(given)))
    about = (
        f"{data.title}: {words.either('a row', 'each entry')} is {data.row}." if data.row else f"{data.title}: {size}."
    )
    if picked := hand_picked_note(result.fit, words):
        about += f" {picked}"
    elif PLAIN.value and not is_rule and (counted := len(result.fit.tuning_rows)) < len(data):
        about += f" The threshold is set on {counted:,} of the {len(data):,} {result.nouns.rows}."
    follows_the_chapter = any(step.key == "chapter-log" for step in result.experiment.running_steps)
    if follows_the_chapter and not (PLAIN.value or welcome.is_first_look()):
        about += " “The chapter” is the one on anomaly detection in Mark Watson's AI textbook."
    return about


def about_labels(result: Result) -> str:
    if result.experiment.is_rule and not result.data.labelled:  # the verdict says it, and a rule finds no unusual rows
        return ""
    data = result.fit.prepared.given_data
    return (
        "" if tunes_on_marks_alone(result.fit) else (data if data.marked is None else data.uninformed).label_situation
    )


def chosen_view(result: Result) -> str:
    views = {"timeline": "Timeline"} if result.is_series else {}
    views |= {"curves": "Counts" if PLAIN.value or not result.fit.tunes_with_labels else "Curves", "map": "Map"}
    with welcome.after_first_look("views", "content"):
        return widgets.tabs(VIEW.but(options=views))


def test_rows(result: Result, final: Verdict) -> None:
    is_plain = PLAIN.value
    say.answer(result.test_in_plain_words if is_plain else result.test_in_words)
    if result.why_no_test:
        return
    verdict.sentence(final, is_plain)
    if result.experiment.counts_all_rows:
        say.warnings(["The limits are set with these rows counted too, so they are no independent check."])
    if is_plain:
        return
    if result.experiment.is_rule:
        say.aside("Report the test figure. If you move a limit to improve it, you are tuning on the test rows too.")
    else:
        say.aside(
            f"F1 on the rows that you tuned on is {decimal(result.validation.f1)}. Report the test figure, and look "
            "at it only once. If you move the threshold to improve it, you are tuning on the test rows too.",
            f"Whatever the threshold, ROC-AUC is {decimal(result.test.roc_auc, 3)} and average precision is "
            f"{decimal(result.test.average_precision, 3)}.",
        )
    verdict.table(final)


def lists_mistakes(result: Result) -> bool:
    return result.fit.tunes_with_labels and not tunes_on_marks_alone(result.fit)


def listed_rows(result: Result) -> None:
    fit = result.fit
    counted = np.flatnonzero(result.data.kept) if result.experiment.counts_all_rows else fit.tuning_rows
    listed = result.mistakes(counted) if lists_mistakes(result) else result.alerts
    hides_scores = PLAIN.value or result.experiment.is_rule
    describe = (lambda shown: {"Outcome": result.outcomes(shown)}) if hides_scores else result.describe_rows
    if len(listed):
        rows.row_table(result.data, listed, "The most unusual first", "listed", describe, with_labels=not PLAIN.value)
    else:
        say.text(f"There are none {'with this rule' if result.experiment.is_rule else 'at this threshold'}.")


def redraw_sidebar() -> None:
    if PLAIN.value:
        return
    if state.experiment().is_rule:  # a rule's text stands in the sidebar
        st.rerun()
    sidebar.redraw_recipe_with("live_part")


def live_part(view: str, panel: dict[str, Any] | None) -> None:
    result, is_plain = state.result(), PLAIN.value
    picture = series.timeline(result) if view == "timeline" else {"panel": panel}
    looks: dict[str, Any] = {"plain": is_plain, "is_first_look": welcome.is_first_look()}
    if view != "timeline":
        say.aside(about_data(result))
    threshold_control(result, state.put, "threshold", after=redraw_sidebar, **looks, **picture)
    if view == "timeline":  # here it leaves the room above to the signals
        say.aside(about_data(result))
    if result.is_series:
        series.events(result)
    runs.show(result)
    judged = verdict.verdict_on(result, with_test=False)
    # It is filled last, since it depends on whether the test rows are shown.
    answer = st.container(key=welcome.first_look_key())
    if result.data.labelled or not is_plain:
        with st.container():
            verdict.details(result, judged, is_plain)
    words = wording.words()
    check = words.either("Check on the held-out test rows", f"Check on the {words.test_rows}")
    if result.data.uninformed.labelled and (fold := widgets.folded(say.literal(check), "test-rows")).open:
        final = verdict.verdict_on(result, with_test=True)
        judged = judged.beside(final)
        with fold:
            test_rows(result, final)
    if not welcome.caveats_wait():
        with answer:
            verdict.sentence(judged, is_plain)
            notes = [note for note in result.notes if note != result.promise_in_words]  # the control shows that one
            say.warnings([] if is_plain else [*result.data.doubts, *notes, about_labels(result)])
    title = f"The {words.rows} it gets wrong" if lists_mistakes(result) else f"The flagged {words.rows}"
    if (fold := widgets.folded(say.literal(title), "listed-rows")).open:
        with fold:
            listed_rows(result)


has_rule = state.experiment().is_rule
with plain_words.heading("Threshold", RULE_QUESTION if has_rule else QUESTION):
    switches = st.container(horizontal=True, vertical_alignment="center", width="content")
    plain_words.switch()
with st.container():  # always one place, so that the control is not rebuilt
    if welcome.is_shown():
        welcome.show()
shown = state.result()
# The slow work is done here, where the progress bar has its place.
if has_rule:
    table_for(shown.fit)
else:
    payload_of(shown, PLAIN.value)
with switches:
    shown_view = "" if has_rule else chosen_view(shown)
    map_panel = row_map.panel(shown.fit) if shown_view == "map" else None
    if shown_view == "timeline":
        series.signal_picker(shown)
if shown_view == "timeline":
    series.panel_of(shown)
widgets.fragment(live_part, is_quick=True)(shown_view, map_panel)
if PLAIN.value:
    plain_words.noun_fields(shown.nouns)
