"""The verdict in one sentence, with its table and the user's own rule folded below."""

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.experiment.cache import remember
from adlab.experiment.queue import queue_for
from adlab.experiment.result import Result
from adlab.judging.ranking import judge_ranking
from adlab.judging.verdict import Verdict, judge
from adlab.language.parsing import LONGEST
from adlab.language.typed_rule import TypedRule, read_rule
from adlab.ui import widgets
from adlab.ui.state.settings import Text
from adlab.ui.state.url import AGAINST
from adlab.ui.widgets import say

RULE = Text(AGAINST, "A rule that you use today")


def typed_rule(result: Result) -> tuple[TypedRule | None, str]:
    """The rule, or why it cannot be used on this data."""
    try:
        return remember(read_rule, RULE.value, result.data) if RULE.value else None, ""
    except AdlabError as error:
        return None, f"Your rule is left out. {error}"


def verdict_on(result: Result, with_test: bool) -> Verdict:
    experiment = result.experiment
    queue = None if result.fit.tunes_with_labels else queue_for([experiment], result.data)
    found = remember(judge_ranking, result.fit, with_test, queue=queue)
    return judge(found, result.flagged, typed_rule(result)[0])


def sentence(verdict: Verdict, is_plain: bool = False) -> None:
    say.verdict(verdict.good, verdict.in_plain_words if is_plain else verdict.text)


def table(verdict: Verdict) -> None:
    widgets.table(verdict.table, "The figures for the verdict")
    say.aside(verdict.method)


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
