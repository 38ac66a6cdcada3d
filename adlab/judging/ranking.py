"""The slow part of the verdict, which no threshold changes: the ranking against chance, and the baselines' rules."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN, Flags, Floats, Ints
from adlab.evaluation.metrics import Counts
from adlab.evaluation.sweep import Sweep
from adlab.experiment import in_time
from adlab.experiment.fit import Fit
from adlab.experiment.marks import without_marks
from adlab.experiment.rule_fit import RuleFit
from adlab.judging.agreement import Unlabelled, agreement
from adlab.judging.baselines import SIDES, BestColumn, has_both_classes, leak_warning
from adlab.judging.chance import p_of_chance
from adlab.judging.levels import LEVEL, level_for_a_lead
from adlab.judging.paired import Standing, by_roc_auc, placements
from adlab.judging.rivals import Rival, has_seen, rivals
from adlab.series.stretches import Stretches

GOOD_ROC_AUC = 0.8


@dataclass(frozen=True)
class Baseline:
    """Holds the figures of one method in the verdict's comparison.

    `standing` says how the detector does against this method. It is None if these rows give no fair comparison. `f1`
    and `counts` are about the rows that `rule` flags.
    """

    name: str
    roc_auc: float | None
    average_precision: float | None
    f1: float | None = None
    standing: Standing | None = None
    counts: Counts | None = None
    rule: str = ""
    compared_by: Literal["ROC-AUC", "F1"] = "ROC-AUC"

    @classmethod
    def of(cls, name: str, scores: Floats, anomalous: Flags, standing: Standing | None = None) -> "Baseline":
        sweep = Sweep.of(scores, anomalous.astype(int))
        return cls(name, sweep.roc_auc, sweep.average_precision, standing=standing)


@dataclass(frozen=True)
class JudgedRival:
    """Holds a rival rule and its flags on the judged rows. `is_fair` says that it has not learnt from those rows."""

    rule: str
    flagged: Flags
    is_fair: bool


@dataclass(frozen=True)
class JudgedRanking:
    """The rows that are judged, and how the detector's ranking of them stands.

    `may_be_good` says that these rows cannot rule out a good detector.
    `one_class_test` holds the test rows and their label, where they were asked for but have only one class.
    `is_fair` is False where the detector is a rule that has learnt from these rows.
    """

    part: str
    rows: Ints
    anomalous: Flags
    stretches: Stretches | None
    detector: Baseline
    chance: Baseline
    column: BestColumn | None
    column_ranking: Baseline | None
    cut_off: JudgedRival | None
    short_rule: JudgedRival | None
    is_rule: bool
    is_fair: bool
    kept: int
    may_be_good: bool
    warning: str
    one_class_test: tuple[Ints, int] | None

    @cached_property
    def cases(self) -> int:
        """Counts the independent anomalies: the anomalous rows or, in a series, the stretches of incidents."""
        if self.stretches:
            return len(np.unique(self.stretches.numbers[self.anomalous]))
        return int(self.anomalous.sum())

    @property
    def has_too_few_cases(self) -> bool:
        """Tells whether the cases are so few that even winning all of them against another ranking could be luck."""
        return self.cases < -math.log2(level_for_a_lead(self.part))


def judge_ranking(fit: Fit, with_test: bool) -> JudgedRanking | Unlabelled:
    """Judges the ranking on the first of the test, validation and training rows that have both classes.

    The test rows are used only `with_test`. If no part has both classes, it measures whether other runs agree.
    """
    fit = without_marks(fit)  # hand-picked rows are no evidence
    parts = [fit.parts.test] if with_test else []
    for part in (*parts, fit.parts.validation, fit.parts.training):
        if has_both_classes(fit.data.labels[part.rows]):
            return _judged_on(fit, part.name or "training", part.rows, _one_class_test(fit) if with_test else None)
    return agreement(fit)


def _one_class_test(fit: Fit) -> tuple[Ints, int] | None:
    rows = fit.parts.test.rows
    found = [label for label in (NORMAL, ANOMALY) if label in fit.data.labels[rows]]
    return (rows, found[0]) if len(found) == 1 else None


def _judged_on(fit: Fit, part: str, rows: Ints, one_class_test: tuple[Ints, int] | None) -> JudgedRanking:
    stretches = in_time.stretches(fit, rows)
    rows = stretches.rows if stretches else rows[fit.data.labels[rows] != UNKNOWN]
    scores, anomalous = fit.scores[rows], fit.data.labels[rows] == ANOMALY
    level, ours = level_for_a_lead(part), placements(scores, anomalous)

    beats_chance = p_of_chance(scores, anomalous, stretches) < level
    found = rivals(fit)
    column_ranking = None
    if (column := found.column) and not fit.condition:
        # A column that was chosen on these same rows looks too good as well, so its lead must be clearer.
        columns_tried = len(SIDES) * fit.data.features.shape[1] if np.isin(column.chosen_on, rows).any() else 1
        lead = by_roc_auc(ours - placements(column.scores[rows], anomalous), anomalous, stretches)
        standing = lead.standing(level, LEVEL / columns_tried)
        column_ranking = Baseline.of(column.title, column.scores[rows], anomalous, standing)

    def judged(rival: Rival | None) -> JudgedRival | None:
        if rival is None:
            return None
        return JudgedRival(rival.rule, rival.flagged[rows], not has_seen(fit, rival.learnt_on, rows))

    return JudgedRanking(
        part,
        rows,
        anomalous,
        stretches,
        detector=Baseline.of("this rule" if fit.condition else "this detector", scores, anomalous),
        chance=Baseline.of("chance", np.zeros(len(rows)), anomalous, "better" if beats_chance else "no better"),
        column=column,
        column_ranking=column_ranking,
        cut_off=judged(found.cut_off),
        short_rule=judged(found.short_rule),
        is_rule=fit.condition is not None,
        is_fair=not (isinstance(fit, RuleFit) and has_seen(fit, fit.learnt_on, rows)),
        kept=int(fit.data.kept.sum()),
        may_be_good=by_roc_auc(ours - GOOD_ROC_AUC, anomalous, stretches).p_worse >= LEVEL,
        warning=leak_warning(fit.data, fit.split),
        one_class_test=one_class_test,
    )
