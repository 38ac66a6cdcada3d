"""Learns a rule that a person can read: a few clauses joined by "or", each of a few conditions joined by "and"."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags, sample_rows
from adlab.detectors.short_rule.conditions import Clause, Sample, candidates, with_one_spelling
from adlab.detectors.short_rule.limits import with_round_limits
from adlab.detectors.short_rule.search import Search

CLAUSES, CONDITIONS = 4, 3  # the most, unless the user sets others
MOST_ANOMALIES, MOST_NORMAL_ROWS = 4000, 16_000  # in the search. The limits are then placed on all rows


def learn_rule(
    features: pd.DataFrame,
    is_anomaly: Flags,
    sides: Mapping[str, str],
    clauses: int = CLAUSES,
    conditions: int = CONDITIONS,
    names: Sequence[str] = (),
) -> str:
    """The text of a short rule with a high F1 on these rows, or "" if no rule helps.

    `sides` maps a column to its only harmful side, "high" or "low". `conditions` is the most in one clause.
    `names` are the table's other columns, which a name in the text must not be mistaken for.
    """
    if is_anomaly.all() or not is_anomaly.any():
        return ""
    features = with_one_spelling(features)
    anomalies = sample_rows(np.flatnonzero(is_anomaly), MOST_ANOMALIES)
    normal_rows = sample_rows(np.flatnonzero(~is_anomaly), MOST_NORMAL_ROWS)
    weight = (np.sum(~is_anomaly) / len(normal_rows)) / (np.sum(is_anomaly) / len(anomalies))
    sample = Sample(anomalies, normal_rows, float(weight))
    found = candidates(features, sample, sides)
    if not found.conditions:
        return ""
    rule = Search(found, sample, clauses, conditions).best_rule()
    return _text(with_round_limits(rule, features, is_anomaly), [*map(str, features.columns), *names])


def _text(rule: list[Clause], names: list[str]) -> str:
    texts = []
    for clause in rule:
        text = " and ".join(condition.text(names) for condition in clause)
        texts.append(f"({text})" if len(rule) > 1 and len(clause) > 1 else text)
    return " or ".join(texts)
