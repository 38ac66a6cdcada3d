"""Orders rows for review from the marks so far: rows like the confirmed anomalies move up."""

from collections.abc import Mapping

import numpy as np

from adlab.core.arrays import Ints, sample_rows
from adlab.experiment.fit import Fit
from adlab.experiment.value import Mark

CANDIDATES = 5000  # of a large table: this many top rows, and as many others
PRESUMED_NORMAL, PRESUMED_WEIGHT = 300, 0.1
WEIGHT_OF_RANK = 0.1


def learnt_order(fit: Fit, marks: Mapping[int, Mark], seed: int) -> Ints:
    """Extra trees learn from the marks, with some unmarked rows as lightly weighted normal ones."""
    from sklearn.ensemble import ExtraTreesClassifier

    by_score = np.argsort(-fit.scores, kind="stable")
    ranks = np.empty(len(by_score))
    ranks[by_score] = np.linspace(1, 0, len(by_score))
    candidates = np.append(by_score[:CANDIDATES], sample_rows(by_score[CANDIDATES:], CANDIDATES, seed))
    judged = np.array([row for row, mark in marks.items() if mark != "unsure"], int)
    presumed = sample_rows(np.setdiff1d(by_score, list(marks)), PRESUMED_NORMAL, seed)

    def features(rows: Ints) -> np.ndarray:
        prepared = fit.preparation.transform(fit.prepared.coded[rows])
        return np.column_stack([prepared.clip(-1e30, 1e30), ranks[rows]])  # the trees work in 32 bits

    is_anomaly = [marks[row] == "anomaly" for row in judged] + [False] * len(presumed)
    weights = np.repeat([1, PRESUMED_WEIGHT], [len(judged), len(presumed)])
    trees = ExtraTreesClassifier(50, random_state=seed).fit(features(np.append(judged, presumed)), is_anomaly, weights)
    likeness = trees.predict_proba(features(candidates))[:, -1]
    return candidates[np.argsort(-(likeness + WEIGHT_OF_RANK * ranks[candidates]), kind="stable")]
