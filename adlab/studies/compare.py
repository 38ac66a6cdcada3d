"""Detectors side by side on one split."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from adlab.choosing.given_scores import listed_as
from adlab.core.arrays import ANOMALY, Flags, Ints
from adlab.core.wording import listing
from adlab.datasets import Dataset
from adlab.evaluation.metrics import Evaluation
from adlab.evaluation.objectives import rates_by_group
from adlab.evaluation.rules import FOLLOW_MARKS, RULES
from adlab.evaluation.sweep import Sweep
from adlab.experiment.parts import PartName
from adlab.experiment.result import Result
from adlab.experiment.rule_fit import RuleFit
from adlab.experiment.value import Choice, Experiment
from adlab.judging.rivals import has_seen
from adlab.studies.adoption import rival_of
from adlab.studies.trials import name_of, sweep_of

CURVE_POINTS = 300
SAME_RANKING = 1 - 1e-7


def contenders(
    base: Experiment, data: Dataset, keys: Sequence[str], rule: Choice | str | None
) -> dict[str, Experiment]:
    """The experiments to compare, by title.

    The base stays as it is. The others are set up as its preset would, unless a threshold method is given.
    """
    chosen = {}
    for key in keys:
        experiment = base if key == listed_as(base.detector) else rival_of(base, data, key)
        chosen[name_of(experiment.detector)] = experiment.but(rule=rule) if rule else experiment
    return chosen


def unequal_footing(experiments: Mapping[str, Experiment]) -> str:
    """A warning if the thresholds are not all chosen in the same way. Otherwise it is empty."""
    rules = {name: experiment.rule for name, experiment in experiments.items() if not experiment.is_rule}
    if len(rules) < 2 or (len(set(rules.values())) == 1 and next(iter(rules.values())).key != "manual"):
        return ""
    methods = listing((f"“{RULES.title(rule.key)}” for {name}" for name, rule in rules.items()), 4)
    return f"This is not a fair comparison, because the thresholds are not chosen in the same way: {methods}."


def ranked(results: Mapping[str, Result]) -> dict[str, Result]:
    """Those that may be named best. A supervised detector is a yardstick for the others, and not their rival.

    So is a short rule that has learnt from the validation rows, on which the best is named.
    """
    rivals = {name: result for name, result in results.items() if not _is_yardstick(result)}
    return rivals or dict(results)


def _is_yardstick(result: Result) -> bool:
    fit = result.fit
    return fit.entry.supervised or (isinstance(fit, RuleFit) and has_seen(fit, fit.learnt_on, fit.tuning_rows))


def on_the_same_rows(results: Mapping[str, Result], part: PartName) -> bool:
    first, *others = (np.sort(result.fit.parts[part].rows) for result in results.values())
    return all(np.array_equal(first, rows) for rows in others)


def same_rankings(results: Mapping[str, Result]) -> list[tuple[str, str]]:
    """The pairs that put the rows in the same order, apart from rounding."""
    correlations = pd.DataFrame({name: result.scores for name, result in results.items()}).corr("spearman")
    return [(one, other) for one, other in combinations(results, 2) if correlations[one][other] > SAME_RANKING]


def threshold_text(result: Result) -> str:
    return result.flag_when or f"{result.fit.scale.condition} {result.line.text}"


def shared_rules(data: Dataset) -> list[str]:
    """The threshold methods that suit any detector on this data."""
    possible = [rule for rule in RULES if data.anomalies or not (rule.needs_labels or rule.makes_promise)]
    possible = [rule for rule in possible if rule.key != FOLLOW_MARKS or data.has_marks_of_both_kinds]
    return [rule.key for rule in possible if not rule.has_fixed_values]


def evaluations(results: Mapping[str, Result], part: PartName) -> dict[str, Evaluation]:
    return {name: result.evaluate(result.fit.parts[part].rows) for name, result in results.items()}


def best_by_f1(results: Mapping[str, Result]) -> list[str]:
    """The names with the best F1 on the validation rows. Several if they tie, and none if no F1 is defined."""
    defined = {
        name: each.f1 for name, each in evaluations(ranked(results), "validation").items() if each.f1 is not None
    }
    return [name for name, f1 in defined.items() if f1 == max(defined.values())]


def figures(results: Mapping[str, Result], part: PartName) -> pd.DataFrame:
    table = []
    for name, judged in evaluations(results, part).items():
        result = results[name]
        method = "A rule" if result.flag_when else RULES.title(result.rule.key)
        row: dict[str, object] = {"Detector": name, "Threshold method": method}
        row["Threshold"] = threshold_text(result)
        if judged.rows:
            row |= {"Precision": judged.precision, "Recall": judged.recall, "F1": judged.f1}
            row |= {"ROC-AUC": judged.roc_auc, "Average precision": judged.average_precision}
        else:
            row["Flagged"] = len(result.alerts)
        table.append(row | {"Fit (s)": result.fit.fit_seconds, "Score (s)": result.fit.score_seconds})
    return pd.DataFrame(table)


def thinned_sweep(result: Result, part: PartName) -> Sweep:
    sweep = sweep_of(result.fit, part)
    last = len(sweep.scores)
    spaced = np.append(np.geomspace(1, last, CURVE_POINTS), np.linspace(0, last, CURVE_POINTS))
    cuts = np.unique(spaced.round()).astype(int)
    return Sweep(sweep.scores[cuts[1:] - 1], sweep.tp[cuts], sweep.fp[cuts])


def flag_table(results: Mapping[str, Result], part: PartName) -> tuple[Ints, Flags]:
    rows = next(iter(results.values())).fit.parts[part].rows
    return rows, np.column_stack([result.flagged[rows] for result in results.values()])


def agreement(results: Mapping[str, Result], part: PartName) -> tuple[int, int]:
    """How many rows some detector flags, and how many all of them flag."""
    _, flags = flag_table(results, part)
    return int(flags.any(axis=1).sum()), int(flags.all(axis=1).sum())


def disagreements(results: Mapping[str, Result], part: PartName) -> Ints:
    """The rows that some detectors flag and others pass, with the anomalies first."""
    rows, flags = flag_table(results, part)
    rows = rows[flags.any(axis=1) & ~flags.all(axis=1)]
    labels = next(iter(results.values())).data.labels
    return rows[np.argsort(-labels[rows], kind="stable")]


def alone(results: Mapping[str, Result], part: PartName) -> dict[str, Ints]:
    """The anomalies that only this detector catches or, without labels, the rows that only it flags."""
    rows, flags = flag_table(results, part)
    data = next(iter(results.values())).data
    counted = flags.sum(axis=1) == 1
    if data.labelled:
        counted &= data.labels[rows] == ANOMALY
    return {name: rows[counted & its_flags] for name, its_flags in zip(results, flags.T, strict=True)}


def verdicts(results: Mapping[str, Result], part: PartName, rows: Ints) -> dict[str, object]:
    """Columns for a table of rows: the detector that is alone on each row, and each detector's outcome."""
    only = {row: name for name, found in alone(results, part).items() for row in found}
    outcomes = {name: result.outcomes(rows) for name, result in results.items()}
    return {"Only": [only.get(row) for row in rows], **outcomes}


def group_rates(results: Mapping[str, Result], part: PartName) -> tuple[pd.DataFrame, dict[str, float]]:
    """Each detector's rates in each group, and its widest gap in flag rate."""
    tables = {}
    for name, result in results.items():
        rows = result.fit.parts[part].rows
        groups = pd.Series(result.data.group).iloc[rows]
        tables[name] = rates_by_group(result.flagged[rows], result.data.labels[rows], groups)
    gaps = {name: float(np.ptp(table["Flag rate"])) for name, table in tables.items()}
    return pd.concat(tables, names=["Detector"]).reset_index(0), gaps
