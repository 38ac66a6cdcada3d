"""Choosing a detector without labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.evaluation.sweep import Sweep
from adlab.experiment.fit import Fit, Prepared
from adlab.experiment.value import Experiment, detector_title
from adlab.studies.components import judged_sweep

CRITERIA = {
    "Agreement": "how well its ranking agrees with those of the others",
    "Made-up anomalies": "how well it tells real rows from copies with a third of their values redrawn",
}


def _made_up(rows: Floats, rng: np.random.Generator) -> Floats:
    """Each redrawn value is one of the column's distinct values, all equally likely."""
    redrawn = np.column_stack([rng.choice(np.unique(column), len(rows)) for column in rows.T])
    chosen = rng.permuted(np.tile(np.arange(rows.shape[1]) < -(-rows.shape[1] // 3), (len(rows), 1)), axis=1)
    return np.where(chosen, redrawn, rows)


def criteria(base: Experiment, data: Dataset, detectors: Sequence[str]) -> pd.DataFrame:
    """A row for each detector that can run. Only ROC-AUC, the check on the criteria, reads a label."""
    prepared = Prepared(base, data)
    rows = prepared.split.validation if len(prepared.split.validation) > 1 else prepared.split.train
    real = prepared.preparation.fill(prepared.coded[rows])
    both, is_made_up = np.vstack([real, _made_up(real, np.random.default_rng(base.seed))]), np.repeat([0, 1], len(real))
    scores, table = {}, {}

    def one(detector: str) -> None:
        try:
            fit = Fit(base.but(detector=detector, rule="best-f1"), prepared)
            scored, name = fit.score(both), detector_title(detector)
        except AdlabError:
            return
        scores[name] = scored[: len(real)]
        table[name] = {"Made-up anomalies": Sweep.of(scored, is_made_up).roc_auc, "ROC-AUC": judged_sweep(fit).roc_auc}

    progress.each(one, detectors)
    if len(table) < 2:
        raise AdlabError("Choosing needs at least two detectors that run on this data.")
    agreement = (pd.DataFrame(scores).corr("spearman").fillna(0).sum() - 1) / (len(table) - 1)
    measured = pd.DataFrame(table, dtype=float).T.assign(Agreement=agreement)
    return measured[[*CRITERIA, "ROC-AUC"]].dropna(axis=1).rename_axis("Detector")


def regret(table: pd.DataFrame, criterion: str) -> float:
    """The ROC-AUC given up by following the criterion."""
    return float(table["ROC-AUC"].max() - table["ROC-AUC"][table[criterion].idxmax()])
