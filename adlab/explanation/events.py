"""The events of a series, each with a reason."""

from collections import Counter, defaultdict

import pandas as pd

from adlab.core.wording import listing
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.marks import all_marks
from adlab.experiment.result import Result
from adlab.explanation.explainers import explainer_for
from adlab.series.event_table import events_among, numbers_by_row

MOST_EXPLAINED = 200


def events_of(result: Result, words: Words = TECHNICAL) -> pd.DataFrame:
    events = events_among(result.data.rows, result.flagged, result.scores, result.experiment.gap)
    highest = events.nlargest(MOST_EXPLAINED, "peak_score")["peak_row"]
    reasons = [reason.sentence for reason in explainer_for(result.fit, words).of_rows(highest.to_numpy(int))]
    events = events.assign(reason=pd.Series(reasons, highest.index, "str").reindex(events.index).fillna(""))
    marks = _marks_by_event(result, words)
    return events.assign(marks=[marks.get(place + 1, "") for place in range(len(events))]) if marks else events


def _marks_by_event(result: Result, words: Words) -> dict[int, str]:
    """Such as “2 rows marked normal”, by the event's number from 1."""
    marks = {row: mark for row, mark in all_marks(result.experiment).items() if row < len(result.data)}
    if not marks:
        return {}
    numbers = numbers_by_row(result.data.rows, result.flagged, result.experiment.gap)
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    for row, mark in marks.items():
        if result.flagged[row]:
            tallies[int(numbers[row])][mark] += 1
    return {
        event: listing(f"{words.count(rows)} marked {words.mark(mark)}" for mark, rows in tally.items())
        for event, tally in tallies.items()
    }


def titled(events: pd.DataFrame, words: Words = TECHNICAL) -> pd.DataFrame:
    """The events as a table to show, with the highest peak first."""
    shown = events.sort_values("peak_score", ascending=False).drop(columns=["peak_row", "peak_score"])
    return shown.rename(columns={"rows": words.rows}).rename(columns=str.capitalize)


def event_around(result: Result, row: int, words: Words = TECHNICAL) -> str:
    """A sentence on the event that holds this row. Empty if there is none."""
    if not (result.is_series and result.flagged[row]):
        return ""
    rows, gap = result.data.rows, result.experiment.gap
    event = events_among(rows, result.flagged, result.scores, gap).iloc[
        numbers_by_row(rows, result.flagged, gap)[row] - 1
    ]
    return (
        f"It is part of an event of {words.count(event['rows'], 'flagged')}, from {event['start']} to {event['end']}."
    )
