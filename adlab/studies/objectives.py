"""The catalogue of objectives: what each needs of the data, and its value for a result."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, Flags, Floats, Ints, sample_rows
from adlab.core.catalogue import Catalogue, Entry
from adlab.core.scale import flagged
from adlab.core.wording import decimal, listing, percent
from adlab.evaluation import objectives as measures
from adlab.evaluation.sweep import Sweep
from adlab.experiment.cache import remember
from adlab.experiment.parts import PartName
from adlab.experiment.queue import queue_for
from adlab.experiment.result import Result
from adlab.explanation.normal_rows import NormalRows
from adlab.studies.trials import number

TOP = 20
MOST_RESCORED = 5000
MOST_DISGUISED = 500


@dataclass(frozen=True)
class Objective(Entry[float]):
    needs: str = "labelled anomalies and normal rows"
    possible: Callable[[Result], bool] = lambda result: True
    lower_is_better: bool = False
    needs_threshold: bool = False
    written: Callable[[float], str] = lambda value: decimal(value, 3)


def judged(result: Result, part: PartName) -> Ints:
    """The rows of one part. For a sequence, they are in order of time."""
    rows = result.fit.parts[part].rows
    return result.data.order[np.isin(result.data.order, rows)] if _is_sequence(result) else rows


def _anomalous(result: Result, part: PartName) -> Flags:
    return result.data.labels[judged(result, part)] == ANOMALY


def _roc_auc(result: Result, part: PartName) -> float:
    return number(result.evaluate(judged(result, part)).roc_auc)


def _delays(result: Result, part: PartName) -> Floats:
    return measures.event_delays(result.flagged[judged(result, part)], _anomalous(result, part))


def _mean_delay(result: Result, part: PartName) -> float:
    return pd.Series(_delays(result, part)).mean()


def _severity(result: Result, part: PartName) -> float:
    rows, severity = judged(result, part), result.data.severity
    return measures.severity_ndcg(result.scores[rows], np.asarray(severity)[rows] * _anomalous(result, part))


def cause_curve(result: Result, part: PartName) -> Ints:
    causes = pd.Series(result.data.causes).iloc[judged(result, part)].where(_anomalous(result, part))
    return measures.causes_covered(result.scores[judged(result, part)], causes)


def risk_scores(result: Result, part: PartName) -> Floats:
    """Each row's chance of being an anomaly.

    A row's risk never comes from its own label: each half of the validation rows calibrates the other half.
    """

    def risks(rows: Ints, known: Ints) -> Floats:
        return measures.risks(result.scores[rows], result.scores[known], result.data.labels[known] == ANOMALY)

    rows = judged(result, part)
    if part == "test":
        return risks(rows, result.fit.tuning_rows)
    by_label = np.argsort(result.data.labels[rows], kind="stable")
    first, second = by_label[::2], by_label[1::2]
    stated = np.empty(len(rows))
    stated[first] = risks(rows[first], rows[second])
    stated[second] = risks(rows[second], rows[first])
    return stated


def _late_false_alarms(result: Result, part: PartName) -> float:
    return number(result.evaluate(np.array_split(judged(result, part), 4)[-1]).false_alarm_rate)


def _latency(result: Result, part: PartName) -> float:
    def one(row: int) -> float:
        started = time.perf_counter()
        result.fit.score(result.fit.prepared.coded[[row]])
        return time.perf_counter() - started

    return 1000 * float(np.median([one(row) for row in judged(result, part)[:15]]))


def disguised_recall(result: Result, part: PartName, share: float = 0.5) -> float:
    """The recall after each anomaly's numbers move toward the most similar ordinary row of its own categories."""
    fit = result.fit
    rows = sample_rows(judged(result, part)[_anomalous(result, part)], MOST_DISGUISED)
    odd = fit.preparation.fill(fit.prepared.coded[rows])
    usual = NormalRows(fit)
    model = usual.filled[usual.nearest(odd, 1, ordinary=True, mismatch=1000)[:, 0]]
    moved = np.where(fit.preparation.is_category, odd, odd + share * (model - odd))
    return float(flagged(fit.score(moved), result.line.score).mean())


def noisy_roc_auc(result: Result, part: PartName, strength: float = 0.5) -> float:
    fit = result.fit
    is_anomaly = _anomalous(result, part)
    classes = judged(result, part)[~is_anomaly], judged(result, part)[is_anomaly]
    rows = np.concatenate([sample_rows(rows, MOST_RESCORED) for rows in classes])
    spread = fit.preparation.fill(fit.preparation.train).std(axis=0) * ~fit.preparation.is_category
    clean = fit.prepared.coded[rows]
    noisy = clean + strength * spread * np.random.default_rng(0).normal(size=clean.shape)
    # No lower than any real value, which keeps a log step in its range.
    scores = fit.score(np.maximum(noisy, fit.preparation.fill(clean).min(axis=0)))
    return number(Sweep.of(scores, result.data.labels[rows]).roc_auc)


def _is_sequence(result: Result) -> bool:
    return result.data.time is not None and result.experiment.split.key in ("in-order", "given")


def _reads_only_features(result: Result) -> bool:
    return result.fit.scores_rows_alone


_CHANGES_FEATURES: dict[str, Any] = {"needs": "a detector that reads only features", "possible": _reads_only_features}
_SEQUENCE: dict[str, Any] = {
    "needs": "a time column and the in-order split",
    "possible": _is_sequence,
    "needs_threshold": True,
}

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
        lambda result, part: float(np.isfinite(_delays(result, part)).mean()),
        written=percent,
        **_SEQUENCE,
    ),
    Objective(
        "delay",
        "Delay",
        "Rows from the start of a caught event to its first flag.",
        _mean_delay,
        written="{:,.1f} rows".format,
        lower_is_better=True,
        **_SEQUENCE,
    ),
    Objective(
        "causes",
        f"Causes in the top {TOP}",
        "How many different root causes the first alerts reveal.",
        lambda result, part: float(cause_curve(result, part)[:TOP][-1]),
        written="{:.0f}".format,
        needs="a label with several anomalous values",
        possible=lambda result: result.data.causes is not None,
    ),
    Objective(
        "risk",
        "Risk error",
        "The Brier score of a risk calibrated on the validation rows.",
        lambda result, part: measures.brier(risk_scores(result, part), _anomalous(result, part)),
        needs="at least two anomalies among the validation rows",
        possible=lambda result: result.fit.sweep.anomalies > 1,
        lower_is_better=True,
    ),
    Objective(
        "drift",
        "Late false alarms",
        "The false alarm rate in the last quarter.",
        _late_false_alarms,
        written=partial(percent, decimals=1),
        lower_is_better=True,
        **_SEQUENCE,
    ),
    Objective(
        "disguise",
        "Recall in disguise",
        "Recall once anomalies move halfway to a normal row.",
        disguised_recall,
        written=percent,
        needs_threshold=True,
        **_CHANGES_FEATURES,
    ),
    Objective(
        "noise",
        "ROC-AUC with noise",
        "With noise of half a standard deviation on every number.",
        noisy_roc_auc,
        **_CHANGES_FEATURES,
    ),
    Objective(
        "latency",
        "Latency (ms)",
        "The time to score one row on this server.",
        _latency,
        written="{:.1f}".format,
        lower_is_better=True,
        **_CHANGES_FEATURES,
    ),
)


def has_both_classes(result: Result, part: PartName) -> bool:
    return {NORMAL, ANOMALY} <= set(np.unique(result.data.labels[result.fit.parts[part].rows]))


def _values(result: Result, keys: Sequence[str], part: PartName) -> list[float]:
    return [OBJECTIVES[key].build(result, part) if OBJECTIVES[key].possible(result) else np.nan for key in keys]


def measure(results: Mapping[str, Result], keys: Sequence[str], part: PartName) -> pd.DataFrame:
    """A row for each detector, and a column for each objective's key."""
    values = []
    for name, result in results.items():
        queue = queue_for([result.experiment], result.data)
        values.append(remember(_values, result, keys, part, title=f"Measuring {name}", queue=queue))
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
    """The table to show, with each figure written in its own unit."""
    table = table.apply(lambda column: column.map(OBJECTIVES[column.name].written, na_action="ignore"))
    names = {entry.key: f"{entry.title} ↓" if entry.lower_is_better else entry.title for entry in OBJECTIVES}
    return table.rename(columns=names).rename_axis("Detector").reset_index()
