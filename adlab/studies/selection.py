"""Choosing a detector without labels."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.evaluation.sweep import Sweep
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate_all, prepare
from adlab.experiment.queue import queue_for
from adlab.experiment.value import Experiment
from adlab.studies.trials import Trial, detector_beside, failures, name_of, without_threshold

ON_TEST_ROWS = "ROC-AUC on test rows"
CRITERIA = {
    "Agreement": "how well its ranking agrees with those of the others",
    "Made-up anomalies": "how well it tells real rows from copies with a third of their values redrawn",
}


def _made_up(rows: Floats, rng: np.random.Generator) -> Floats:
    """Makes up anomalies, by redrawing a third of each row's values.

    Each redrawn value is one of the column's distinct values, all equally likely.
    """
    redrawn = np.column_stack([rng.choice(np.unique(column), len(rows)) for column in rows.T])
    width = rows.shape[1]
    a_third = np.arange(width) < math.ceil(width / 3)
    chosen = rng.permuted(np.tile(a_third, (len(rows), 1)), axis=1)
    return np.where(chosen, redrawn, rows)


def _criteria(experiments: Sequence[Experiment], data: Dataset) -> tuple[pd.DataFrame, list[Trial]]:
    prepared = prepare(experiments[0], data)
    rows = prepared.parts["validation"].rows
    real = prepared.preparation.fill(prepared.coded[rows])
    both = np.vstack([real, _made_up(real, np.random.default_rng(experiments[0].seed))])
    is_made_up = np.repeat([0, 1], len(real))
    scores, table, trials = {}, {}, []
    for run in evaluate_all(experiments, data):
        trial = Trial.of(run)
        if run.ok:
            try:
                scored = run.result.fit.score(both)
            except AdlabError as error:
                trial = Trial(run.experiment, str(error))
            else:
                name = name_of(run.experiment.detector)
                scores[name] = scored[: len(real)]
                table[name] = {
                    "Made-up anomalies": Sweep.of(scored, is_made_up).roc_auc,
                    "ROC-AUC": trial.figure("roc_auc", "validation"),
                    ON_TEST_ROWS: trial.figure("roc_auc", "test"),
                }
        trials.append(trial)
    if len(table) < 2:
        raise AdlabError(" ".join(["Choosing needs at least two detectors that run on this data.", *failures(trials)]))
    # A detector whose scores are flat has no correlation with the others, and so no agreement.
    correlations = pd.DataFrame(scores).corr("spearman")
    agreement = correlations.mask(np.eye(len(table), dtype=bool)).mean()
    measured = pd.DataFrame(table, dtype=float).T.assign(Agreement=agreement)
    return measured[[*CRITERIA, "ROC-AUC", ON_TEST_ROWS]].dropna(axis=1, how="all").rename_axis("Detector"), trials


def criteria(base: Experiment, data: Dataset, detectors: Sequence[str]) -> tuple[pd.DataFrame, list[Trial]]:
    """A row for each detector that can run, and every trial. Only ROC-AUC, the check on the criteria, reads a label."""
    experiments = [without_threshold(base).but(detector=detector_beside(base, detector)) for detector in detectors]
    return remember(_criteria, experiments, data, title="Running the study", queue=queue_for(experiments, data))


def regret(table: pd.DataFrame, criterion: str) -> float:
    """The ROC-AUC given up by following the criterion."""
    return float(table["ROC-AUC"].max() - table["ROC-AUC"][table[criterion].idxmax()])
