"""A classifier that is given the training labels: the yardstick for the detectors that are not."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN, Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.detectors.base import Detector

ROWS_PER_TREE = 50_000


def _fingerprints(X: Floats) -> pd.Index:
    return pd.Index(pd.util.hash_pandas_object(pd.DataFrame(X.astype(np.float32)), index=False))


def forest_effort(rows: int, columns: int, trees: int) -> float:
    return trees * (1e-3 + 3e-7 * rows + 2e-6 * min(rows, ROWS_PER_TREE) * columns**0.5)


@dataclass
class SupervisedForest(Detector):
    """A random forest that learns from the training labels.

    A forest knows its training rows by heart, so only the trees that never saw such a row score it (out of bag).
    """

    trees: int

    def fit(self, X: Floats) -> Self:
        from sklearn.ensemble import RandomForestClassifier

        anomalous = np.asarray(self.labels) == ANOMALY
        if anomalous.all() or not anomalous.any():
            raise AdlabError(
                "The supervised forest needs labelled anomalies and normal rows among its training rows. Use data "
                "with labels and a split that keeps its training anomalies, or choose another detector."
            )
        if unlabelled := int(np.sum(np.asarray(self.labels) == UNKNOWN)):
            self.notes_ = (f"The supervised forest takes {count(unlabelled, 'unlabelled training row')} as normal.",)
        most_rows = ROWS_PER_TREE if len(X) > ROWS_PER_TREE else None
        self.forest_ = RandomForestClassifier(
            self.trees, criterion="entropy", oob_score=True, max_samples=most_rows, random_state=self.seed
        )
        self.forest_.fit(X, anomalous)
        out_of_bag = pd.Series(self.forest_.oob_decision_function_[:, 1], _fingerprints(X))
        self.out_of_bag_ = out_of_bag.groupby(level=0).mean().to_dict()
        return self

    def score(self, X: Floats) -> Floats:
        votes = self.forest_.predict_proba(X)[:, 1]
        return np.array(list(map(self.out_of_bag_.get, _fingerprints(X), votes)))
