"""A fit seen as a series: honest scores for its training rows, and its figures by event."""

from contextlib import suppress

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints, sample_rows
from adlab.core.errors import AdlabError
from adlab.experiment.fit import Fit
from adlab.experiment.pattern_fit import PatternFit
from adlab.experiment.splits import SPLITS
from adlab.series.cover import Cover, days_covered
from adlab.series.events import Alarms, EventFigures, EventStarts, Sounding, lasted
from adlab.series.stretches import Stretches

BLOCKS = 4
MOST_BLOCK_ROWS = 20_000


def is_series(fit: Fit) -> bool:
    has_numbers = not fit.preparation.is_category.all()
    return has_numbers and (fit.prepared.context.needs_time or fit.entry.needs_series or fit.data.is_series)


def shuffling_note(fit: Fit) -> str:
    if SPLITS[fit.prepared.way_to_split.key].keeps_time or not len(fit.split.test) or not is_series(fit):
        return ""
    return (
        "These rows form a series, and this split does not keep their order, so the figures may be "
        "optimistic. The recipe “Auto” keeps it."
    )


def one_class_note(fit: Fit) -> str:
    labels = fit.data.labels[fit.parts.validation.rows]
    if not fit.tunes_with_labels or np.ptp(labels) or fit.data.marked is not None or not is_series(fit):
        return ""
    if labels[0] == ANOMALY:
        lack = "no normal row, so they cannot judge this detector: any flag gives a precision of 100%"
    else:
        lack = "no anomaly, so they cannot judge whether this detector catches one"
    advice = " Choose a split with more validation rows." if 0 < fit.data.anomalies < fit.data.labelled else ""
    return f"The validation rows hold {lack}.{advice}"


def training_scores(fit: Fit) -> Floats:
    """The training rows' scores, for setting a threshold.

    Overlapping windows would make a row's own score too low, so such rows are scored again in blocks.
    """
    return fit.kept(_training_scores)


def _training_scores(fit: Fit) -> Floats:
    if not fit.prepared.context.reach:
        return fit.scores[fit.split.train]
    unseen, blocks = fit.momentary.kept(_blocked_scores)
    scores = fit.momentary.scores.copy()
    scores[fit.split.train] = unseen
    return _as_in_a_typical_block(lasted(scores, fit.data.rows, fit.lasts)[fit.split.train], blocks)


def _blocked_scores(fit: Fit) -> tuple[Floats, list[Ints]]:
    """Each block of training rows, scored by a detector that saw neither it nor a window that overlaps it."""
    train, X = fit.split.train, fit.preparation.prepared_train
    by_time = np.argsort(np.argsort(fit.data.order)[train])
    scores, margin = fit.scores[train], fit.prepared.context.reach

    def rescore(places: Ints) -> None:
        others = np.append(by_time[: max(0, places[0] - margin)], by_time[places[-1] + margin + 1 :])
        seen, block = sample_rows(others, MOST_BLOCK_ROWS, fit.seed), by_time[places]
        with suppress(AdlabError):  # too few rows are left, so the block keeps its own scores
            trained = fit.entry.train(X[seen], fit.params, fit.seed, fit.data.labels[train][seen])
            scores[block] = trained.score(X[block])

    blocks = np.array_split(np.arange(len(train)), min(BLOCKS, len(train)))
    progress.each(rescore, blocks)
    return scores, [by_time[places] for places in blocks]


def _as_in_a_typical_block(scores: Floats, blocks: list[Ints]) -> Floats:
    """Gives each rank its median score over the blocks.

    Otherwise one long incident would lift the threshold above its own scores.
    """
    ranked = [block[np.argsort(scores[block])][-len(blocks[-1]) :] for block in blocks]  # the last is the shortest
    scores[ranked] = np.median(scores[ranked], axis=0)
    return scores


def known_labels(fit: Fit) -> Ints:
    """The labels in the timeline's order, with those of the test rows hidden.

    A row without a label that lies between two anomalies counts as part of their incident.
    """
    labels = fit.data.labels.copy()
    labels[fit.split.test] = UNKNOWN
    labels = labels[fit.data.rows.timeline.order]
    known = np.flatnonzero(labels != UNKNOWN)
    if len(known):
        inside = np.interp(np.arange(len(labels)), known, labels[known], left=0, right=0) == ANOMALY
        labels[inside] = ANOMALY
    return labels


def stretches(fit: Fit, rows: Ints) -> Stretches | None:
    """Groups the labelled rows among `rows` into stretches of time. Gives None if the rows are no series."""
    return Stretches.of(fit.data.rows.timeline, fit.data.labels, fit.scores, rows) if is_series(fit) else None


def event_figures(fit: Fit, gap: int) -> EventFigures:
    rows, labels = fit.data.rows, known_labels(fit)
    timeline = rows.timeline
    cover = Cover(
        timeline.is_dated,
        days_covered(rows, labels != UNKNOWN),
        days_covered(rows, np.ones(len(labels), bool)),
        hides_labels=bool(len(fit.split.test)),
    )
    scores = fit.scores[timeline.order]
    return EventFigures(scores, labels, timeline.starts(), timeline.seconds, gap, _soundings(fit), cover)


def _soundings(fit: Fit) -> list[Sounding]:
    """When each row's alarm could first sound.

    With hindsight a score is known only later. A part of it is known sooner, and that may already be enough.
    """
    if not (isinstance(fit, PatternFit) and fit.patterns.hindsight):
        return []
    rows, findings = fit.data.rows, fit.judged().findings
    order, places = rows.timeline.order, np.arange(len(fit.data))
    early = np.minimum(lasted(findings.early_scores, rows, fit.lasts), fit.scores)
    # All the rows that have to last must be known, and an earlier one may have the longer wait.
    known_at = pd.Series(places + findings.wait[order]).rolling(fit.lasts, min_periods=1).max().to_numpy(int)
    return [
        Sounding(early[order], np.minimum(known_at - places, fit.patterns.hindsight)),
        Sounding(fit.scores[order], np.full(len(order), fit.patterns.hindsight)),
    ]


def alarms(fit: Fit, gap: int) -> Alarms | None:
    """The events at every threshold, and the days that they cover. None unless the rows are a series with dates."""
    return fit.kept(_alarms, gap) if is_series(fit) and fit.data.rows.timeline.is_dated else None


def _alarms(fit: Fit, gap: int) -> Alarms:
    timeline, scores, tunes = fit.data.rows.timeline, fit.scores.copy(), np.ones(len(fit.data), bool)
    scores[fit.split.train] = np.maximum(training_scores(fit), scores[fit.split.train])
    tunes[fit.split.test] = False
    scores[~tunes] = scores[tunes].min()
    among = tunes[timeline.order]
    days = timeline.days(among) if fit.data.runs is None else days_covered(fit.data.rows, among)
    return Alarms(EventStarts.of(scores[timeline.order], timeline.starts(), gap, among), days)
