"""Measures other than ROC-AUC, each for one scenario."""

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN, Flags, Floats, Ints
from adlab.evaluation.metrics import Counts


def stretches(inside: Flags) -> Ints:
    """Where each unbroken run of True starts and ends. The end is the first position after the run."""
    return np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2)


def event_delays(flags: Flags, anomalous: Flags) -> Floats:
    """For each stretch of anomalous rows, how many passed before the first flag. NaN if it was missed."""
    return np.array(
        [flags[start:end].argmax() if flags[start:end].any() else np.nan for start, end in stretches(anomalous)]
    )


def severity_ndcg(scores: Floats, severity: Floats) -> float:
    """How well the scores put the most severe anomalies first (NDCG).

    It looks at as many top rows as there are anomalies. Rows with equal scores share their gains.
    """
    from sklearn.metrics import ndcg_score

    return float(ndcg_score([severity], [scores], k=max(1, int(np.count_nonzero(severity)))))


def causes_covered(scores: Floats, causes: pd.Series) -> Ints:
    """How many distinct causes the top 1, 2, 3… rows hold. A normal row has none. Ties keep their order."""
    ranked = causes.iloc[np.argsort(-scores, kind="stable")]
    return (ranked.notna() & ~ranked.duplicated()).cumsum().to_numpy()


def risks(scores: Floats, known_scores: Floats, known_anomalous: Flags) -> Floats:
    """The chance of being an anomaly, by isotonic regression on rows whose truth is known."""
    from sklearn.isotonic import IsotonicRegression

    return IsotonicRegression(out_of_bounds="clip").fit(known_scores, known_anomalous.astype(float)).predict(scores)


def brier(risk: Floats, anomalous: Flags) -> float:
    return float(np.mean((risk - anomalous) ** 2))


def rates_by_group(flags: Flags, labels: Ints, groups: pd.Series) -> pd.DataFrame:
    """The flag rate of the twelve largest groups, and their error rates if there are labels."""
    groups, table = groups.astype("str").fillna("(missing)"), []
    for name in groups.value_counts().index[:12]:
        inside = (groups == name).to_numpy()
        row = {"Group": name, "Rows": inside.sum(), "Flag rate": flags[inside].mean()}
        if np.any(labels != UNKNOWN):
            counts = Counts.of(flags[inside], labels[inside])
            missed = None if counts.recall is None else 1 - counts.recall
            row |= {
                "Anomalies": np.sum(labels[inside] == ANOMALY),
                "False alarm rate": counts.false_alarm_rate,
                "Miss rate": missed,
            }
        table.append(row)
    return pd.DataFrame(table)
