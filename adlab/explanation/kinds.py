"""Alerts grouped by what makes them odd."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, zip_longest

import numpy as np

from adlab.core.arrays import Flags, Ints
from adlab.explanation.reasons import Reason


def kinds(reasons: Mapping[int, Reason]) -> dict[str, list[int]]:
    """The commonest kind first. Rows keep the order in which they come."""
    groups = defaultdict(list)
    for row, reason in reasons.items():
        groups[reason.kind].append(row)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def diverse(reasons: Mapping[int, Reason], count: int) -> list[int]:
    """The first row of each kind, then the second of each, and so on."""
    turns = chain.from_iterable(zip_longest(*kinds(reasons).values()))
    return [row for row in turns if row is not None][:count]


def weightiest(reasons: Mapping[int, Reason], among: Flags) -> Ints:
    """These columns, by their part in all of the alerts together."""
    order = np.argsort(-np.sum([reason.parts for reason in reasons.values()], axis=0))
    return order[among[order]]
