"""The verdict in one sentence, beside the button for a better baseline. Its table and the user's rule fold below."""

from dataclasses import replace
from typing import Any

import streamlit as st

from adlab.choosing.changes import with_detector, with_rule
from adlab.core.errors import AdlabError
from adlab.detectors import SHORT_RULE
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate
from adlab.experiment.queue import queue_for
from adlab.experiment.result import Result
from adlab.judging import sentences
from adlab.judging.ranking import Baseline, judge_ranking
from adlab.judging.verdict import THE_SHORT_RULE, Verdict, judge
from adlab.language.parsing import LONGEST
from adlab.language.typed_rule import TypedRule, read_rule
from adlab.ui import state, widgets
from adlab.ui.state.settings import Text
from adlab.ui.state.url import AGAINST
from adlab.ui.widgets import say

RULE = Text(AGAINST, "A rule that you use today")
USE_HELP = "The rule then does the flagging. Your browser's Back button undoes it."


def typed_rule(result: Result) -> tuple[TypedRule | None, str]:
    """Reads the rule that the user typed. Gives the rule, or the reason why it cannot be used on this data."""
    try:
        return remember(read_rule, RULE.value, result.data) if RULE.value else None, ""
    except AdlabError as error:
        return None, f"Your rule is left out. {error}"


def verdict_on(result: Result, with_test: bool) -> Verdict:
    experiment = result.experiment
    queue = None if result.fit.tunes_with_labels else queue_for([experiment], result.data)
    found = remember(judge_ranking, result.fit, with_test, queue=queue)
    verdict = judge(found, result.flagged, typed_rule(result)[0], experiment.counts_all_rows)
    # The test rows only check a choice, so their verdict offers none.
    return replace(verdict, offers=[], better=None, advice="", can_be_imitated=False) if with_test else verdict


def _use(offer: Baseline | None) -> None:
    """Makes the offered rule the detector. None stands for the short rule that imitates the detector.

    The new experiment runs before it is kept, so a rule that cannot be learnt changes nothing.
    """
    experiment, data = state.experiment(), state.dataset()
    if offer is None or offer.name == THE_SHORT_RULE:
        new = with_detector(experiment, data, SHORT_RULE)
    else:
        new = with_rule(experiment, data, offer.rule)
    state.put(evaluate(new, data).result.experiment)


def _use_and_redraw(offer: Baseline | None) -> None:
    state.attempt(_use, offer)
    st.rerun()  # The button lies in a fragment, and another detector changes the whole page.


def _button(label: str, offer: Baseline | None, key: str, **options: Any) -> None:
    st.button(label, key=key, help=USE_HELP, on_click=_use_and_redraw, args=(offer,), **options)


def sentence(verdict: Verdict, is_plain: bool = False) -> None:
    if not (verdict.better or verdict.can_be_imitated):
        say.verdict(verdict.good, verdict.finding(is_plain))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            say.verdict(verdict.good, verdict.finding(is_plain))
            if verdict.better:
                say.text(verdict.advice)
        if verdict.better:
            _button("Use this rule", verdict.better, "use-better", type="primary")
        else:
            _button("Imitate it with a short rule", None, "use-imitation")


def table(verdict: Verdict) -> None:
    if verdict.cells:
        widgets.table(verdict.table, "The figures for the verdict")
    say.aside(verdict.method)


def _offers(verdict: Verdict) -> None:
    for number, offer in enumerate(verdict.offers):
        with st.container(horizontal=True, vertical_alignment="center"):
            _button("Use this", offer, f"use-baseline-{number}")
            say.text(sentences.offer(offer))


def details(result: Result, verdict: Verdict, is_plain: bool) -> None:
    problem = typed_rule(result)[1]
    title = "Compare with a rule that you use today" if is_plain else "The verdict in detail, and your own rule"
    if not (fold := widgets.folded(title, "verdict")).open:
        say.warnings([problem])
        return
    with fold:
        hints = {"max_chars": LONGEST, "placeholder": "Such as: TSH above 6 and age under 50"}
        widgets.bound(st.text_input, RULE.title, RULE.value, RULE.set, f"setting-{RULE.key}", **hints)
        if problem:
            say.error(problem)
        if not is_plain:
            table(verdict)
        _offers(verdict)
