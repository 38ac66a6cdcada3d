"""Detectors side by side on one split."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, Flags, Ints
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.evaluation.rules import RULES
from adlab.evaluation.sweep import Sweep
from adlab.experiment.presets import PRESETS, preset_of
from adlab.experiment.result import Result
from adlab.experiment.value import Choice, Experiment

CURVE_POINTS = 300


def contenders(
    base: Experiment, data: Dataset, keys: Sequence[str], rule: Choice | str | None
) -> dict[str, Experiment]:
    """By title. Without a rule, each gets the preset's. The base's own detector keeps its settings."""
    recipe = PRESETS[preset_of(base, data) or "recommended"].build(data)
    return {
        DETECTORS.title(key): base.but(
            **recipe.detector_and_rule(base.detector if key == base.detector.key else key)
            | ({"rule": rule} if rule else {})
        )
        for key in keys
    }


def shared_rules(data: Dataset) -> list[str]:
    """Those that suit any detector on this data."""
    possible = [rule for rule in RULES if data.anomalies or not rule.needs_labels]
    return [rule.key for rule in possible if rule.key != "manual" and not rule.needs_density]


def figures(results: Mapping[str, Result]) -> pd.DataFrame:
    def row(name: str, result: Result) -> dict[str, object]:
        judged = result.evaluate(result.fit.judged_rows)
        known = {"Precision": judged.precision, "Recall": judged.recall, "F1": judged.f1, "ROC-AUC": judged.roc_auc}
        shown = (
            known | {"Average precision": judged.average_precision} if judged.rows else {"Flagged": len(result.alerts)}
        )
        seconds = {"Fit (s)": result.fit.fit_seconds, "Score (s)": result.fit.score_seconds}
        return {"Detector": name, "Rule": RULES.title(result.rule.key), **shown, **seconds}

    return pd.DataFrame([row(name, result) for name, result in results.items()])


def thinned_sweep(result: Result) -> Sweep:
    rows = result.fit.judged_rows
    sweep = Sweep.of_labelled(result.scores[rows], result.data.labels[rows])
    last = len(sweep.scores)
    cuts = np.unique(np.append(np.geomspace(1, last, CURVE_POINTS), np.linspace(0, last, CURVE_POINTS)).round()).astype(
        int
    )
    return Sweep(sweep.scores[cuts[1:] - 1], sweep.tp[cuts], sweep.fp[cuts])


def flag_table(results: Mapping[str, Result]) -> tuple[Ints, Flags]:
    rows = next(iter(results.values())).fit.judged_rows
    return rows, np.column_stack([result.flagged[rows] for result in results.values()])


def disagreements(results: Mapping[str, Result]) -> Ints:
    """Anomalies first."""
    rows, flags = flag_table(results)
    rows = rows[flags.any(axis=1) & ~flags.all(axis=1)]
    return rows[np.argsort(-next(iter(results.values())).data.labels[rows], kind="stable")]


def alone(results: Mapping[str, Result]) -> dict[str, Ints]:
    """The anomalies that only this detector catches or, without labels, the rows that only it flags."""
    (rows, flags), data = flag_table(results), next(iter(results.values())).data
    counted = (flags.sum(axis=1) == 1) & ((data.labels[rows] == ANOMALY) | (not data.labelled))
    return {name: rows[counted & its_flags] for name, its_flags in zip(results, flags.T, strict=True)}
