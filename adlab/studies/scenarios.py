"""The protocols of the three scenarios, and the curves that only they show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from adlab.choosing.presets import ALL_ROWS_TRAIN
from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, TEST, TRAIN
from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.datasets import Dataset
from adlab.experiment.evaluate import evaluate
from adlab.experiment.parts import PartName
from adlab.experiment.result import Result
from adlab.experiment.splits import in_order
from adlab.experiment.value import Choice, Experiment
from adlab.studies.objectives import (
    OBJECTIVES,
    against_roc_auc,
    cause_curve,
    disguised_recall,
    judged,
    risk_scores,
    winners,
)

DETECTORS = ("gaussian", "multivariate-gaussian", "iforest", "knn", "lof")
QUALITY_CONTROL = Experiment.parse(
    {
        "dataset": "patient-records",
        "split": ALL_ROWS_TRAIN,
        "steps": "standard",
        "detector": "knn",
        "rule": "alert-budget",
    }
)
FRAUD = QUALITY_CONTROL.but(
    dataset="transactions",
    split="in-order:train=0.25:validation=0.2",
    steps="log,standard",
    rule="contamination:share=0.03",
)
PERIODS = 8
MOST_REVIEWED = 100


def sequence(data: Dataset, dataset: Choice | None, longest: int) -> Experiment:
    """The experiment for a study of a series. The first third trains, and the last half tests."""
    if not data.is_series:
        raise AdlabError("This study needs a series: a time column, and rows that resemble the rows before them.")
    rows = in_order(data, np.random.default_rng(0), 0.33, 0.17).validation
    validation = data.labels[rows[data.kept[rows]]]
    rule = "best-f1" if ANOMALY in validation and NORMAL in validation else "contamination:share=0.01"
    recipe = {"split": "in-order:train=0.33:validation=0.17", "steps": f"windows:longest={longest},standard"}
    source = {"dataset": dataset, "file": None if dataset else data.source, "knowledge": data.knowledge}
    return QUALITY_CONTROL.but(rule=rule, **source, **recipe)


def causes_found(results: dict[str, Result]) -> pd.DataFrame:
    found = pd.DataFrame({name: cause_curve(result, "validation")[:MOST_REVIEWED] for name, result in results.items()})
    return found.set_axis(pd.RangeIndex(1, len(found) + 1, name="Records reviewed, from the top"))


def cause_sizes(data: Dataset) -> pd.Series:
    return pd.Series(data.causes)[data.labels == ANOMALY].value_counts()


def false_alarms_over_time(result: Result, part: PartName) -> pd.DataFrame:
    """The false alarms in each period, with and without refitting.

    Refitting uses as many rows as the first fit did, from just before each period, and no labels.
    """
    data = result.data
    size = len(result.fit.split.train)

    def period(rows: np.ndarray) -> dict[str, object]:
        start = np.flatnonzero(data.order == rows[0])[0]
        recent = data.order[:start][-size:]
        parts = np.repeat([TRAIN, TEST], [len(recent), len(rows)])
        stretch = replace(data.take(np.append(recent, rows)), parts=parts)
        refitted = evaluate(result.experiment.but(split="given"), stretch, "test")
        return {
            "Day": round(pd.Series(data.time).iloc[rows].median()),
            "Fitted once": result.evaluate(rows).false_alarm_rate,
            "Refitted each period": refitted.figures.false_alarm_rate,
        }

    return pd.DataFrame(progress.each(period, np.array_split(judged(result, part), PERIODS))).set_index("Day")


def recall_in_disguise(result: Result, part: PartName) -> pd.DataFrame:
    shares = pd.Index(np.linspace(0, 1, 6), name="How far fraud moves toward normal")
    return pd.DataFrame({"Recall": [disguised_recall(result, part, share) for share in shares]}, shares)


def calibration(result: Result, part: PartName) -> pd.DataFrame:
    labels = result.data.labels[judged(result, part)]
    table = pd.DataFrame({"Stated risk": risk_scores(result, part), "Share that was fraud": labels})
    bands = table.groupby(pd.cut(table["Stated risk"], [-1, 0.01, 0.05, 0.2, 0.5, 0.8, 1]), observed=True)
    return bands.mean().assign(Rows=bands.size()).reset_index(drop=True)


def telling_signal(result: Result, part: PartName) -> pd.Series | None:
    """The column of numbers in which the part's anomalies stand out most, in order of time. None if there is none."""
    rows = judged(result, part)
    numbers = result.data.features.reset_index(drop=True).iloc[rows].select_dtypes("number").astype(float)
    if numbers.empty:
        return None
    distances = ((numbers - numbers.median()) / numbers.std()).abs()
    return numbers[distances[result.data.labels[rows] == ANOMALY].mean().fillna(0).idxmax()]


def what_changes(table: pd.DataFrame, goals: Sequence[str]) -> str:
    """Says whether the job's own goal picks another winner than ROC-AUC does.

    The job's goal is the first. If it agrees with ROC-AUC, the text names another goal that does not.
    """
    usual = set(winners(table, "roc-auc"))
    # Latency is left out because it varies from run to run.
    picks = {goal: winners(table, goal) for goal in goals if goal != "latency"}
    other = next((goal for goal, names in picks.items() if names and usual.isdisjoint(names)), goals[0])
    sentence = against_roc_auc(table, goals[0])
    if other == goals[0]:
        return sentence
    return f"{sentence} But the goal “{OBJECTIVES.title(other)}” picks {listing(picks[other])}."
