"""One HTML file that needs no server or network, with the dashboard's own live control."""

from functools import partial
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from adlab import live
from adlab.core.arrays import Ints
from adlab.core.wording import is_or_are
from adlab.datasets.knowledge import statements
from adlab.datasets.words import Words
from adlab.experiment.by_run import titled_runs
from adlab.experiment.marks import hand_picked_note, mark_text
from adlab.experiment.result import Result
from adlab.explanation.events import events_of, titled
from adlab.explanation.explainers import explainer_for
from adlab.explanation.kinds import diverse, kinds
from adlab.explanation.reasons import Reason
from adlab.explanation.review import review_in_words
from adlab.live.payload import Payload
from adlab.live.rule_payload import rule_payload
from adlab.live.timeline import TimelinePanel
from adlab.sharing.script import script

LISTED_ALERTS, LISTED_PASSED, LISTED_EVENTS = 8, 2, 10
MOST_OF_A_KIND = 2
MOST_CAUSES = 8  # in the report's record, which must fit on one page


def offline_payload(result: Result, plain: bool) -> dict[str, Any]:
    if result.experiment.is_rule:
        return rule_payload(result, plain)
    payload = Payload(result.fit, result.experiment.gap, result.nouns if plain else None)
    shown = payload.current(result)
    if result.is_series:
        shown |= TimelinePanel(payload).offline(result)
    return shown


def _unlike(rows: list[int], alerts: dict[int, Reason]) -> list[int]:
    """The first few of these rows that differ in their reasons."""
    first_with: dict[str, int] = {}
    for row in rows:
        first_with.setdefault(alerts[row].sentence, row)
    return list(first_with.values())[:MOST_OF_A_KIND]


def _examples(result: Result, alerts: dict[int, Reason]) -> Ints:
    """Chooses the rows to list: alerts of different kinds, and the rows that come nearest to being flagged.

    For a rule it chooses only alerts, because no row is nearer than another.
    """
    passed = np.flatnonzero(~result.flagged & result.data.kept & (not result.experiment.is_rule))
    unlike = {row: alerts[row] for rows in kinds(alerts).values() for row in _unlike(rows, alerts)}
    return result.by_score(np.array([*diverse(unlike, LISTED_ALERTS), *result.by_score(passed)[:LISTED_PASSED]], int))


def report(result: Result, against: str = "", plain: bool = False) -> str:
    """A self-contained HTML page whose threshold can still be dragged.

    result: What `run` gave.
    against: A rule for the verdict to compare with, such as "TSH above 6".
    plain: Whether it is in plain words, with the data's own nouns and no technical figure.
    """
    words = Words(result.nouns if plain else None)
    explainer = explainer_for(result.fit, words)
    alerts = explainer.of_flagged(result.scores, result.alerts)
    top = _examples(result, alerts)
    template = Environment(loader=PackageLoader("adlab", "sharing"), autoescape=True).get_template("report.html")
    return template.render(
        result=result,
        data=result.data,
        verdict=result.verdict(against),
        told=statements(result.experiment.knowledge),
        most_causes=MOST_CAUSES,
        most_events=LISTED_EVENTS,
        is_or_are=is_or_are,
        live=live,
        plain=plain,
        words=words,
        payload=offline_payload(result, plain),
        events=titled(events_of(result, words), words) if result.is_series else None,
        runs=titled_runs(result, words=words),
        alerts=alerts,
        kinds=list(kinds(alerts).items())[:8],
        top=zip(top, result.scores[top].tolist(), explainer.of_rows(top), strict=True),
        review=review_in_words(result) if result.why_no_test else "",
        hand_picked=hand_picked_note(result.fit, words),
        mark_text=partial(mark_text, result.experiment),
        script=script(result.experiment),
    )
