"""An experiment whose detector is a column of scores."""

import numpy as np

from adlab.choosing.presets import recommended
from adlab.core.arrays import ANOMALY, NORMAL
from adlab.datasets import Dataset
from adlab.datasets.knowledge import Side
from adlab.detectors import SCORES
from adlab.evaluation.rules import RULES
from adlab.evaluation.sweep import Sweep
from adlab.experiment.fit import split_rows
from adlab.experiment.score_fit import score_column, scores_in
from adlab.experiment.value import Choice, Experiment, key_and_params

NO_TRAINING = "no-training"


def key_for(column: str) -> str:
    """The key that stands for a column of scores in a list of detectors."""
    return str(Choice(key=SCORES, params={"column": column}))


def listed_as(detector: Choice) -> str:
    return key_for(str(detector.params.get("column"))) if detector.key == SCORES else detector.key


def likely_side(experiment: Experiment, data: Dataset, column: str) -> Side:
    """Where the anomalies outside the test rows lie. Without labels, the side of the longer tail."""
    scores = scores_in(data, column)
    rows = np.setdiff1d(np.flatnonzero(~np.isnan(scores)), split_rows(experiment.split, data, experiment.seed).test)
    if ANOMALY in data.labels[rows] and NORMAL in data.labels[rows]:
        return "low" if (Sweep.of_labelled(scores[rows], data.labels[rows]).roc_auc or 0) < 0.5 else "high"
    least, middle, greatest = np.nanquantile(scores, [0.005, 0.5, 0.995])
    return "low" if middle - least > 1.5 * (greatest - middle) else "high"


def with_scores(experiment: Experiment, data: Dataset, detector: object) -> Experiment:
    """Makes a column of scores the detector.

    The split stays, so that a detector is judged on the same rows, unless the table has no features.
    """
    params = key_and_params(detector)[1]
    column = score_column(data, str(params.get("column") or next(iter(data.given_scores.columns), "score")))
    own = experiment.own_without("compared")
    if data.given_scores.are_all and "split" not in own and 0 < data.anomalies < data.labelled:
        experiment = experiment.but(split=NO_TRAINING)
    if RULES[experiment.rule.key].has_fixed_values:
        experiment, own = experiment.but(rule=recommended(data).rule), [name for name in own if name != "rule"]
    chosen = {"column": column, "side": params.get("side") or likely_side(experiment, data, column)}
    fields = {"imitates": None, "counts_all_rows": False, "own": [*own, "detector", "settings"]}
    return experiment.but(detector={"key": SCORES, "params": chosen}, **fields)
