"""Places each limit of a rule on all rows, and rounds it to what a person would say."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags, Floats
from adlab.detectors.short_rule.conditions import Clause, Condition

F1_FOR_ROUNDING = 0.003  # the most that rounding one limit may cost
NEARLY_BEST = 0.01  # in F1
REACH = 0.1  # how far rounding may move a limit, as a share of the spread of the values near it


def with_round_limits(rule: list[Clause], features: pd.DataFrame, is_anomaly: Flags) -> list[Clause]:
    rule = [list(clause) for clause in rule]
    met = [[condition.met_by(features) for condition in clause] for clause in rule]
    for place, clause in enumerate(rule):
        flagged = np.zeros(len(features), bool)
        for other in met[:place] + met[place + 1 :]:
            flagged |= np.all(other, axis=0)
        for position, condition in enumerate(clause):
            if condition.has_limit:
                deciding = np.all([~flagged, *met[place][:position], *met[place][position + 1 :]], axis=0)
                clause[position] = _rounded(condition, features, is_anomaly, flagged, deciding)
                met[place][position] = clause[position].met_by(features)
    return rule


def _rounded(
    condition: Condition, features: pd.DataFrame, is_anomaly: Flags, flagged: Flags, deciding: Flags
) -> Condition:
    """Gives the condition with its limit placed and rounded.

    `flagged` rows meet another clause. On `deciding` rows, the flag depends on this condition alone.
    """
    sign = 1 if condition.test == "above" else -1  # so that the rest need only think of "above"
    values = sign * features[condition.column].to_numpy(float)
    deciding = deciding & ~np.isnan(values)
    odd, normal = np.sort(values[deciding & is_anomaly]), np.sort(values[deciding & ~is_anomaly])
    already_caught, already_flagged, anomalies = np.sum(flagged & is_anomaly), flagged.sum(), is_anomaly.sum()

    def f1(limits: Floats | float) -> Floats:
        caught = len(odd) - np.searchsorted(odd, limits, "right")
        false_alarms = len(normal) - np.searchsorted(normal, limits, "right")
        return 2 * (already_caught + caught) / (already_flagged + caught + false_alarms + anomalies)

    distinct = np.unique(values[deciding & np.isfinite(values)])
    if len(distinct) < 2:
        distinct = np.unique(values[np.isfinite(values)])
    # Of the limits that are nearly the best, the middle one leaves the most room for new rows.
    scores = f1(distinct[:-1])
    good = np.flatnonzero(scores >= scores.max() - NEARLY_BEST)
    middle = distinct[good[0]] / 2 + distinct[good[-1] + 1] / 2
    gap = good[np.argmin(np.abs(distinct[good] / 2 + distinct[good + 1] / 2 - middle))]
    low, high = float(distinct[gap]), float(distinct[gap + 1])
    exact = low / 2 + high / 2

    half_spread = float(distinct[len(distinct) * 3 // 4] / 2 - distinct[len(distinct) // 4] / 2)
    reach = max(high / 4 - low / 4, 2 * REACH * half_spread)
    if np.all(distinct == np.rint(distinct)):
        reach = max(reach, 0.5)  # "above 3" says the same as "above 3.5"
    limit = next((each for each in _round_numbers(exact, reach) if f1(each) >= scores[gap] - F1_FOR_ROUNDING), low)
    return replace(condition, limit=sign * limit + 0.0)  # Adding 0 turns -0 into 0.


def _round_numbers(exact: float, reach: float) -> Iterator[float]:
    """The numbers within reach, from the fewest digits to the most."""
    largest = math.floor(math.log10(max(abs(exact), reach, math.ulp(0)))) + 1
    for exponent in range(largest, largest - 18, -1):
        for step in (Decimal(10) ** exponent, Decimal(10) ** exponent / 2):
            steps = Decimal(exact) / step
            neighbours = (float(math.floor(steps) * step), float(math.ceil(steps) * step))
            yield from (each for each in sorted(neighbours, key=lambda n: abs(n - exact)) if abs(each - exact) <= reach)
