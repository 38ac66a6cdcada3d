"""The catalogue of objectives: what each needs of the data, and its value for a result."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, Flags, Floats, Ints, sample_rows
from adlab.core.catalogue import Catalogue, Entry
from adlab.core.scale import flagged
from adlab.core.wording import listing
from adlab.evaluation import objectives as measures
from adlab.evaluation.sweep import Sweep
from adlab.experiment.result import Result
from adlab.explanation.usual import Usual

TOP = 20
MOST_RESCORED = 5000
MOST_DISGUISED = 500


@dataclass(frozen=True)
class Objective(Entry[float]):
    needs: str = "labelled anomalies and normal rows"
    possible: Callable[[Result], bool] = lambda result: True
    lower_is_better: bool = False


def judged(result: Result) -> Ints:
    """For a sequence, in order of time."""
    rows = result.fit.judged_rows
    return result.data.order[np.isin(result.data.order, rows)] if _is_sequence(result) else rows


def _anomalous(result: Result) -> Flags:
    return result.data.labels[judged(result)] == ANOMALY


def _roc_auc(result: Result) -> float:
    return result.evaluate(judged(result)).roc_auc or 0.0


def _delays(result: Result) -> Floats:
    return measures.event_delays(result.flagged[judged(result)], _anomalous(result))


def _mean_delay(result: Result) -> float:
    return pd.Series(_delays(result)).mean()


def _severity(result: Result) -> float:
    rows, severity = judged(result), result.data.severity
    return measures.severity_ndcg(result.scores[rows], np.asarray(severity)[rows] * _anomalous(result))


def cause_curve(result: Result) -> Ints:
    causes = pd.Series(result.data.causes).iloc[judged(result)].where(_anomalous(result))
    return measures.causes_covered(result.scores[judged(result)], causes)


def risk_scores(result: Result) -> Floats:
    known = result.fit.tuning_rows
    return measures.risks(result.scores[judged(result)], result.scores[known], result.data.labels[known] == ANOMALY)


def _late_false_alarms(result: Result) -> float:
    return result.evaluate(np.array_split(judged(result), 4)[-1]).false_alarm_rate or 0.0


def _latency(result: Result) -> float:
    def one(row: int) -> float:
        started = time.perf_counter()
        result.fit.score(result.fit.prepared.coded[[row]])
        return time.perf_counter() - started

    return 1000 * float(np.median([one(row) for row in judged(result)[:15]]))


def disguised_recall(result: Result, share: float = 0.5) -> float:
    """With each anomaly's numbers moved toward the most similar ordinary row of its own categories."""
    fit, rows = result.fit, sample_rows(judged(result)[_anomalous(result)], MOST_DISGUISED)
    odd, usual = fit.preparation.fill(fit.prepared.coded[rows]), Usual(fit)
    model = usual.filled[usual.nearest(odd, 1, ordinary=True, mismatch=1000)[:, 0]]
    moved = np.where(fit.preparation.is_category, odd, odd + share * (model - odd))
    return float(flagged(fit.score(moved), result.line.score).mean())


def noisy_roc_auc(result: Result, strength: float = 0.5) -> float:
    fit, classes = result.fit, (judged(result)[_anomalous(result) == odd] for odd in (False, True))
    rows = np.concatenate([sample_rows(rows, MOST_RESCORED) for rows in classes])
    spread = fit.preparation.fill(fit.preparation.train).std(axis=0) * ~fit.preparation.is_category
    clean = fit.prepared.coded[rows]
    noisy = clean + strength * spread * np.random.default_rng(0).normal(size=clean.shape)
    # No lower than any real value, which keeps a log step in its range.
    scores = fit.score(np.maximum(noisy, fit.preparation.fill(clean).min(axis=0)))
    return Sweep.of(scores, result.data.labels[rows]).roc_auc or 0.0


def _is_sequence(result: Result) -> bool:
    return result.data.time is not None and result.experiment.split.key in ("in-order", "given")


_SEQUENCE: dict[str, Any] = {"needs": "a time column and the in-order split", "possible": _is_sequence}

OBJECTIVES = Catalogue(
    "objective",
    Objective("roc-auc", "ROC-AUC", "The chance that an anomaly outranks a normal row.", _roc_auc),
    Objective(
        "severity",
        "Severity nDCG",
        "1 when the most severe anomalies come first.",
        _severity,
        needs="an ignored column of numbers named Severity",
        possible=lambda result: result.data.severity is not None,
    ),
    Objective(
        "events",
        "Events caught",
        "The share of anomalous stretches with at least one flag.",
        lambda result: float(np.isfinite(_delays(result)).mean()),
        **_SEQUENCE,
    ),
    Objective(
        "delay",
        "Delay",
        "Rows from the start of a caught event to its first flag.",
        _mean_delay,
        lower_is_better=True,
        **_SEQUENCE,
    ),
    Objective(
        "causes",
        f"Causes in the top {TOP}",
        "How many different root causes the first alerts reveal.",
        lambda result: float(cause_curve(result)[:TOP][-1]),
        needs="a label with several anomalous values",
        possible=lambda result: result.data.causes is not None,
    ),
    Objective(
        "risk",
        "Risk error",
        "The Brier score of a risk calibrated on the validation rows.",
        lambda result: measures.brier(risk_scores(result), _anomalous(result)),
        needs="labelled validation and test rows",
        possible=lambda result: result.fit.sweep.anomalies > 0 and not result.why_no_test,
        lower_is_better=True,
    ),
    Objective(
        "drift",
        "Late false alarms",
        "The false alarm rate in the last quarter.",
        _late_false_alarms,
        lower_is_better=True,
        **_SEQUENCE,
    ),
    Objective(
        "disguise", "Recall in disguise", "Recall once anomalies move halfway to a normal row.", disguised_recall
    ),
    Objective("noise", "ROC-AUC with noise", "With noise of half a standard deviation on every number.", noisy_roc_auc),
    Objective("latency", "Latency (ms)", "The time to score one row on this server.", _latency, lower_is_better=True),
)


def has_both_classes(result: Result) -> bool:
    return {NORMAL, ANOMALY} <= set(np.unique(result.data.labels[result.fit.judged_rows]))


def measure(results: Mapping[str, Result], keys: Sequence[str]) -> pd.DataFrame:
    """A row for each detector, and a column for each objective's key."""
    values = progress.each(lambda result: [OBJECTIVES[key].build(result) for key in keys], list(results.values()))
    return pd.DataFrame(values, list(results), list(keys))


def winners(table: pd.DataFrame, key: str) -> list[str]:
    values = table[key] * (-1 if OBJECTIVES[key].lower_is_better else 1)
    return list(values.index[np.isclose(values, values.max(), rtol=1e-4, atol=0)])


def against_roc_auc(table: pd.DataFrame, key: str) -> str:
    usual, ours, title = winners(table, "roc-auc"), winners(table, key), OBJECTIVES.title(key)
    if not ours:
        return f"ROC-AUC picks {listing(usual)}. “{title}” is undefined here."
    if shared := [name for name in usual if name in ours]:
        return f"Here “{title}” and ROC-AUC agree on {listing(shared)}."
    return f"ROC-AUC picks {listing(usual)}, but “{title}” picks {listing(ours)}."


def titled(table: pd.DataFrame) -> pd.DataFrame:
    names = {entry.key: entry.title + " ↓" * entry.lower_is_better for entry in OBJECTIVES}
    return table.rename(columns=names).rename_axis("Detector").reset_index()
