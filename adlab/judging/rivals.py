"""The baselines that are rules: the best column with a cut-off, and the short rule. Neither sees a test row."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from adlab.core.arrays import ANOMALY, Flags, Ints
from adlab.datasets import Dataset
from adlab.detectors import SHORT_RULE
from adlab.detectors.short_rule import learn_rule
from adlab.experiment import in_time
from adlab.experiment.fit import Fit, Prepared
from adlab.experiment.rule_fit import rows_to_learn_from
from adlab.experiment.splits import SPLITS, Split
from adlab.judging.baselines import BestColumn, best_column, has_both_classes
from adlab.language.columns import Columns
from adlab.language.typed_rule import read_rule

CLAUSES_OF_A_CUT_OFF = {"high": 1, "low": 1, "both": 2, "categories": 3}


@dataclass(frozen=True)
class Rival:
    """A rule's text, its flags for every row, and the rows whose labels it has seen."""

    rule: str
    flagged: Flags
    learnt_on: Ints


@dataclass(frozen=True)
class Rivals:
    column: BestColumn | None = None
    cut_off: Rival | None = None
    short_rule: Rival | None = None


# Each move of a rule's limit makes a new fit of the same prepared rows, and must not learn the rivals again.
_learnt: WeakKeyDictionary[Prepared, Rivals] = WeakKeyDictionary()


def rivals(fit: Fit) -> Rivals:
    """Returns the rules to compare the detector with. If the detector is a rule, a rival equal to it is left out."""
    if (found := _learnt.get(fit.prepared)) is None:
        found = _learnt[fit.prepared] = _learn(fit.prepared.data, fit.prepared.split)
    if fit.condition is None:
        return found

    def unless_itself(rival: Rival | None) -> Rival | None:
        return None if rival is None or np.array_equal(rival.flagged, fit.scores > 0) else rival

    short_rule = None if fit.entry.key == SHORT_RULE else found.short_rule
    return Rivals(found.column, unless_itself(found.cut_off), unless_itself(short_rule))


def _learn(data: Dataset, split: Split) -> Rivals:
    rows = rows_to_learn_from(data, split)
    if data.given_scores.are_all:  # the only columns are the scores themselves
        return Rivals()
    if not has_both_classes(data.labels[rows]) or not (column := best_column(data, split)):
        return Rivals()

    def rival(text: str, learnt_on: Ints) -> Rival | None:
        return Rival(text, read_rule(text, data, is_strict=False).flagged & data.kept, learnt_on) if text else None

    is_anomaly, names = data.labels[rows] == ANOMALY, list(Columns(data))
    short_rule = learn_rule(data.features.iloc[rows], is_anomaly, data.knowledge.sides, names=names)
    cut_off = rival(_cut_off(data, column, rows), np.union1d(rows, column.chosen_on))
    return Rivals(column, cut_off, rival(short_rule, rows))


def _cut_off(data: Dataset, column: BestColumn, rows: Ints) -> str:
    if column.side != "categories":
        rows = rows[data.features[column.name].notna().to_numpy()[rows]]  # a cut-off is about the values
    sides: dict[str, str] = {column.name: column.side} if column.side in ("high", "low") else {}
    cells, is_anomaly = data.features[[column.name]].iloc[rows], data.labels[rows] == ANOMALY
    return learn_rule(cells, is_anomaly, sides, CLAUSES_OF_A_CUT_OFF[column.side], 1, names=list(Columns(data)))


def has_seen(fit: Fit, learnt_on: Ints, rows: Ints) -> bool:
    """Tells whether a rule has learnt from any of these rows, which would make it look too good on them.

    In a shuffled series, any learning counts, because a row's neighbours reveal its label.
    """
    is_shuffled_series = in_time.is_series(fit) and SPLITS[fit.prepared.way_to_split.key].shuffles
    return len(learnt_on) > 0 and (is_shuffled_series or bool(np.isin(rows, learnt_on).any()))
