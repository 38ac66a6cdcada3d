"""Alerts grouped by what makes them odd."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from adlab.core.arrays import ANOMALY, UNKNOWN, Flags, Ints
from adlab.datasets.knowledge import Side
from adlab.explanation.reasons import Reason

MOST_KINDS = 5
SMALLEST_SHARE = 0.05  # of the alerts, for a kind to be listed by itself


@dataclass(frozen=True)
class Kind:
    """The alerts that share one kind of reason.

    Of its `rows`, `labelled` have a label that may be shown, and `real` of those are anomalies.
    """

    name: str
    rows: list[int]
    labelled: int
    real: int

    @classmethod
    def of(cls, name: str, rows: list[int], labels: Ints) -> "Kind":
        return cls(name, rows, int(np.sum(labels[rows] != UNKNOWN)), int(np.sum(labels[rows] == ANOMALY)))


def kinds(reasons: Mapping[int, Reason]) -> dict[str, list[int]]:
    """Groups the rows by their kind of reason, the commonest first. Rows keep their order."""
    groups = defaultdict(list)
    for row, reason in reasons.items():
        groups[reason.kind].append(row)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def main_kinds(reasons: Mapping[int, Reason], labels: Ints) -> tuple[list[Kind], Kind | None]:
    """The few kinds that give most of the alerts, and all the others taken together."""
    every = [Kind.of(name, rows, labels) for name, rows in kinds(reasons).items()]
    common = sum(len(kind.rows) >= SMALLEST_SHARE * len(reasons) for kind in every)
    listed = min(common, MOST_KINDS) if common else MOST_KINDS
    others = every[listed:]
    if len(others) < 2:  # a line for “1 other kind” might as well name it
        return every, None
    return every[:listed], Kind.of(
        f"{len(others):,} other kinds", [row for kind in others for row in kind.rows], labels
    )


def odd_side(reason: Reason, columns: Sequence[str]) -> tuple[str, Side] | None:
    """For a kind such as “Low temperature”, the column and that side."""
    column = columns[reason.columns[0]]
    sides: tuple[Side, ...] = ("low", "high")
    return next(((column, side) for side in sides if reason.kind.startswith(f"{side.title()} {column}")), None)


def diverse(reasons: Mapping[int, Reason], count: int) -> list[int]:
    """The first row of each kind, then the second of each, and so on."""
    turns = chain.from_iterable(zip_longest(*kinds(reasons).values()))
    return [row for row in turns if row is not None][:count]


def weightiest(reasons: Mapping[int, Reason], among: Flags) -> Ints:
    """Sorts these columns by their part in all of the alerts together, the largest first."""
    order = np.argsort(-np.sum([reason.parts for reason in reasons.values()], axis=0))
    return order[among[order]]
