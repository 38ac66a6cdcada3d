"""The events of a series, each with a reason."""

import pandas as pd

from adlab.core.wording import count
from adlab.experiment.result import Result
from adlab.explanation.reasons import Explainer
from adlab.series.event_table import events_among, numbers_by_row

MOST_EXPLAINED = 200


def events_of(result: Result) -> pd.DataFrame:
    events = events_among(result.data.rows, result.flagged, result.scores, result.experiment.gap)
    highest = events.nlargest(MOST_EXPLAINED, "peak_score")["peak_row"]
    reasons = [reason.sentence for reason in Explainer(result.fit).of_rows(highest.to_numpy(int))]
    return events.assign(reason=pd.Series(reasons, highest.index, "str").reindex(events.index).fillna(""))


def titled(events: pd.DataFrame) -> pd.DataFrame:
    """For reading: the highest peak first."""
    shown = events.sort_values("peak_score", ascending=False).drop(columns=["peak_row", "peak_score"])
    return shown.rename(columns=str.capitalize)


def event_around(result: Result, row: int) -> str:
    """Empty unless the row is part of an event."""
    if not (result.is_series and result.flagged[row]):
        return ""
    rows, gap = result.data.rows, result.experiment.gap
    event = events_among(rows, result.flagged, result.scores, gap).iloc[
        numbers_by_row(rows, result.flagged, gap)[row] - 1
    ]
    return f"It is part of an event of {count(event['rows'], 'flagged row')}, from {event['start']} to {event['end']}."
