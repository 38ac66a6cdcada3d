"""Explanations for the dashboard, each computed once for a fit."""

import numpy as np

from adlab.core.arrays import Floats, Ints
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.cache import remember
from adlab.experiment.fit import Fit
from adlab.experiment.queue import SLOW, is_heavy
from adlab.experiment.result import Result
from adlab.explanation.explainers import explainer_for
from adlab.explanation.reasons import Explainer, Reason
from adlab.explanation.what_if import clearing_change


def explainer_of(fit: Fit, words: Words = TECHNICAL) -> Explainer:
    return remember(explainer_for, fit, words)


def _reason(fit: Fit, row: int, words: Words) -> Reason:
    return explainer_of(fit, words).of_rows(np.array([row]))[0]


def _reasons(fit: Fit, rows: Ints, words: Words) -> dict[int, Reason]:
    return explainer_of(fit, words).of_flagged(fit.scores, rows)


def _clearing(result: Result, row: int) -> Floats | None:
    return clearing_change(explainer_of(result.fit), result.fit.prepared.coded[row], result.line.score)


def reason_for(result: Result, row: int, words: Words = TECHNICAL) -> Reason:
    return remember(_reason, result.fit, row, words)


def alert_reasons(result: Result, words: Words = TECHNICAL) -> dict[int, Reason]:
    rows = result.alerts[: explainer_of(result.fit).limit]
    queue = SLOW if is_heavy(result.experiment, result.data) else None
    return remember(_reasons, result.fit, rows, words, title="Explaining the alerts", queue=queue)


def clearing_row(result: Result, row: int) -> Floats | None:
    return remember(_clearing, result, row)


def similar_rows(fit: Fit, row: int, count: int) -> list[int]:
    usual = explainer_of(fit).usual
    return usual.rows[usual.nearest(fit.preparation.fill(fit.prepared.coded[[row]]), count)[0]].tolist()


def most_unusual(fit: Fit, count: int) -> list[int]:
    return np.argsort(-fit.scores, kind="stable")[:count].tolist()
