"""The catalogue of threshold rules. None of them ever sees a test row."""

from dataclasses import dataclass, replace

import numpy as np

from adlab.arrays import Floats
from adlab.catalogue import Catalogue, Entry, Param
from adlab.evaluation.costs import Costs, Workload, workload
from adlab.evaluation.sweep import Sweep
from adlab.scale import Scale, flagged
from adlab.wording import count, percent

CHAPTER_EPSILONS = (1 + 5 * np.arange(200)) / 1000


@dataclass(frozen=True)
class Threshold:
    score: float
    text: str
    note: str = ""


@dataclass(frozen=True)
class Evidence:
    """`sweep` covers the tuning rows. Unless `labelled`, it counts all of them as normal."""

    sweep: Sweep
    labelled: bool
    train_scores: Floats
    scale: Scale
    costs: Costs

    def cut(self, cut: int | np.integer, note: str = "") -> Threshold:
        return Threshold(*self.scale.between(*self.sweep.gap(int(cut))), note)

    def best(self, cut: int | np.integer) -> Threshold:
        edges = {0: "nothing", len(self.sweep.scores): "every row"}
        note = f"The best value lies at the edge of the sweep: it flags {edges[int(cut)]}." if cut in edges else ""
        return self.cut(cut, note)

    def at(self, score: float, note: str = "") -> Threshold:
        return Threshold(float(score), self.scale.text(score), note)

    @property
    def workload(self) -> Workload:
        sweep = self.sweep
        return workload(sweep.recall, sweep.false_alarm_rate, sweep.anomalies / sweep.alerts[-1], self.costs)


@dataclass(frozen=True)
class Rule(Entry[Threshold]):
    needs_labels: bool = False
    needs_density: bool = False

    def obstacle(self, evidence: Evidence) -> str:
        if self.needs_labels and not (evidence.sweep.anomalies and evidence.sweep.normals):
            return f"“{self.title}” needs labelled anomalies and normal rows among the validation rows."
        if self.needs_density and not evidence.scale.density:
            return f"“{self.title}” tries values of ε, which only the Gaussian detectors have."
        return ""


def _last_minimum(values: np.ndarray) -> int:
    return len(values) - 1 - int(np.argmin(values[::-1]))


def manual(evidence: Evidence, value: str) -> Threshold:
    return Threshold(evidence.scale.parse(value), value.strip())


def chapter_sweep(evidence: Evidence) -> Threshold:
    errors = evidence.sweep.errors[evidence.sweep.cut_at(-np.log(CHAPTER_EPSILONS))]
    best = _last_minimum(errors)
    threshold = manual(evidence, f"{CHAPTER_EPSILONS[best]:g}")
    if 0 < best < len(errors) - 1:
        return threshold
    note = f"The chapter's sweep stops at ε = {threshold.text}, and its best value lies at that edge."
    if (fewest := evidence.sweep.errors.min()) < errors[best]:
        note += f" ε = {fewest_errors(evidence).text} makes {count(fewest, 'validation error')}, not {errors[best]}."
    return replace(threshold, note=note)


def fewest_errors(evidence: Evidence) -> Threshold:
    return evidence.best(_last_minimum(evidence.sweep.errors))


def best_f1(evidence: Evidence) -> Threshold:
    return evidence.best(np.argmax(evidence.sweep.f1))


def target_precision(evidence: Evidence, target: float) -> Threshold:
    sweep = evidence.sweep
    reached = np.flatnonzero(sweep.precision >= target)
    if len(reached):
        return evidence.cut(reached[np.argmax(sweep.tp[reached])])
    best = np.nanargmax(sweep.precision)
    note = f"No threshold reaches {percent(target)} precision. This one is nearest, at {percent(sweep.precision[best])}."
    return evidence.cut(best, note)


def target_recall(evidence: Evidence, target: float) -> Threshold:
    return evidence.cut(np.argmax(evidence.sweep.recall >= target))


def contamination(evidence: Evidence, share: float) -> Threshold:
    scores = evidence.train_scores
    score = np.quantile(scores, 1 - share)
    if share > 0 and scores.min() < score == scores.max():
        score, _ = evidence.scale.between(scores[scores < score].max(), score)
    alerts = int(flagged(scores, score).sum())
    if abs(alerts - share * len(scores)) <= max(1, 0.1 * share * len(scores)):
        return evidence.at(score)
    reached = f"{alerts:,} of {len(scores):,} training rows are flagged ({percent(alerts / len(scores), 1)})"
    return evidence.at(score, f"Rows with equal scores move together, so {reached}, not {percent(share, 1)}.")


RULES = Catalogue(
    "rule",
    Rule("manual", "By hand", "A threshold of your own.", manual, (Param("value", "Threshold", "0.5"),)),
    Rule(
        "chapter-sweep",
        "Chapter's sweep",
        "Tries 200 values of ε from 0.001 to 0.996 and keeps the one with the fewest validation errors.",
        chapter_sweep,
        needs_labels=True,
        needs_density=True,
    ),
    Rule("fewest-errors", "Fewest errors", "The fewest misses plus false alarms.", fewest_errors, needs_labels=True),
    Rule("best-f1", "Best F1", "The best balance of precision and recall.", best_f1, needs_labels=True),
    Rule(
        "target-precision",
        "Target precision",
        "Catches as much as it can while this share of alerts is real.",
        target_precision,
        (Param("target", "Precision", 0.9, 0.01, 1.0),),
        needs_labels=True,
    ),
    Rule(
        "target-recall",
        "Target recall",
        "The fewest alerts that catch this share of the anomalies.",
        target_recall,
        (Param("target", "Recall", 0.9, 0.01, 1.0),),
        needs_labels=True,
    ),
    Rule(
        "contamination",
        "Contamination",
        "Flags this share of the training rows. Needs no labels.",
        contamination,
        (Param("share", "Contamination", 0.05, 0.0, 1.0),),
    ),
)
