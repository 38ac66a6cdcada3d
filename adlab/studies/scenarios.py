"""The protocols of the three scenarios, and the curves that only they show."""

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, VALIDATION
from adlab.datasets import Dataset
from adlab.evaluation.metrics import Counts
from adlab.experiment.fit import Fit, Prepared
from adlab.experiment.presets import ALL_ROWS_TRAIN
from adlab.experiment.result import Result
from adlab.experiment.splits import Split
from adlab.experiment.value import Experiment
from adlab.studies.objectives import disguised_recall, judged, risk_scores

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


def sequence(windows: Dataset) -> Experiment:
    """Best F1 if a validation window is anomalous; otherwise 1% of the validation windows may be flagged."""
    validation = windows.labels[windows.parts == VALIDATION]
    can_tune = np.any(validation == ANOMALY) and np.any(validation == NORMAL)
    rule = "best-f1" if can_tune else f"alert-budget:alerts={len(validation) // 100}"
    return QUALITY_CONTROL.but(dataset="sensor-stream", split="given", rule=rule)


def false_alarms_over_time(result: Result) -> pd.DataFrame:
    """Refitting uses as many rows as the first fit did, from just before each period, and no labels."""
    data, experiment, size = result.data, result.experiment, len(result.fit.split.train)

    def period(rows: np.ndarray) -> dict[str, object]:
        recent = data.order[: np.flatnonzero(data.order == rows[0])[0]][-size:]
        refitted = Result(experiment, Fit(experiment, Prepared(experiment, data, Split(recent, recent[:0], rows))))
        rates = [Counts.of(each.flagged[rows], data.labels[rows]).false_alarm_rate for each in (result, refitted)]
        return {
            "Day": round(pd.Series(data.time).iloc[rows].median()),
            "Fitted once": rates[0],
            "Refitted each period": rates[1],
        }

    return pd.DataFrame(progress.each(period, np.array_split(judged(result), PERIODS))).set_index("Day")


def recall_in_disguise(result: Result) -> pd.Series:
    shares = pd.Index(np.linspace(0, 1, 6), name="How far fraud moves toward normal")
    return pd.Series([disguised_recall(result, share) for share in shares], shares)


def calibration(result: Result) -> pd.DataFrame:
    table = pd.DataFrame(
        {"Stated risk": risk_scores(result), "Share that was fraud": result.data.labels[judged(result)]}
    )
    bands = table.groupby(pd.cut(table["Stated risk"], [-1, 0.01, 0.05, 0.2, 0.5, 0.8, 1]), observed=True)
    return bands.mean().assign(Rows=bands.size()).reset_index(drop=True)
