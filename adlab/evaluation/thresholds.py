"""Ways to place the threshold. None of them ever sees a test row."""

from dataclasses import dataclass, replace

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.scale import Scale, flagged
from adlab.core.wording import count, is_or_are, percent
from adlab.evaluation.costs import Costs, Workload, workload
from adlab.evaluation.promise import Promise
from adlab.evaluation.sweep import Sweep
from adlab.series.cover import FEWEST_DAYS, duration
from adlab.series.events import Alarms
from adlab.series.timeline import DAY

CHAPTER_EPSILONS = (1 + 5 * np.arange(200)) / 1000
ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class Threshold:
    score: float
    text: str
    note: str = ""


@dataclass(frozen=True)
class Evidence:
    """All that a threshold method may look at.

    `sweep` covers the tuning rows. Unless `labelled`, it counts all of them as normal.
    """

    sweep: Sweep
    labelled: bool
    train_scores: Floats
    scale: Scale
    costs: Costs
    alarms: Alarms | None = None  # of a dated series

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
    note = (
        f"No threshold reaches {percent(target)} precision. This one is nearest, at {percent(sweep.precision[best])}."
    )
    return evidence.cut(best, note)


def target_recall(evidence: Evidence, target: float) -> Threshold:
    return evidence.cut(np.argmax(evidence.sweep.recall >= target))


def false_alarm_rate(evidence: Evidence, rate: float, confidence: float) -> Threshold:
    """The lowest threshold that the promise allows. Rows that tie across the limit all pass."""
    if not (evidence.labelled and evidence.sweep.normals):
        return evidence.cut(0)
    allowed = Promise(rate, confidence, evidence.sweep.normals).allowed_false_alarms
    return evidence.cut(np.searchsorted(evidence.sweep.fp, allowed, side="right") - 1)


def contamination(evidence: Evidence, share: float) -> Threshold:
    scores = evidence.train_scores
    score = float(np.quantile(scores, 1 - share))
    if share > 0 and scores.min() < score == scores.max():
        score, _ = evidence.scale.between(scores[scores < score].max(), score)
    alerts = int(flagged(scores, score).sum())
    if abs(alerts - share * len(scores)) <= max(1, 0.1 * share * len(scores)):
        return evidence.at(score)
    reached = (
        f"{alerts:,} of {len(scores):,} training rows {is_or_are(alerts)} flagged ({percent(alerts / len(scores), 1)})"
    )
    return evidence.at(score, f"Rows with equal scores are flagged together, so {reached}, not {percent(share, 1)}.")


def clearly_odd(evidence: Evidence, share: float) -> Threshold:
    assert evidence.scale.limit is not None
    score = max(evidence.scale.limit, float(np.quantile(evidence.train_scores, 1 - share)))
    if score == evidence.scale.limit:
        return evidence.at(score)
    return evidence.at(
        score, f"Many rows are clearly odd, so the threshold flags {percent(share)} of the training rows."
    )


def alert_budget(evidence: Evidence, alerts: int) -> Threshold:
    cut = np.searchsorted(evidence.sweep.alerts, alerts, side="right") - 1
    reached = int(evidence.sweep.alerts[cut])
    if reached < min(alerts, int(evidence.sweep.alerts[-1])):
        return evidence.cut(
            cut,
            f"Rows with equal scores are flagged together, so {reached:,} {is_or_are(reached)} flagged, "
            f"not {alerts:,}.",
        )
    return evidence.cut(cut)


def robust_z(evidence: Evidence, deviations: float) -> Threshold:
    scores = evidence.train_scores
    gaps = np.abs(scores - np.median(scores))
    # The MAD is 0 once half of the scores tie; the mean deviation then stands in.
    return evidence.at(np.median(scores) + deviations * (1.4826 * np.median(gaps) or 1.2533 * gaps.mean()))


def tukey_fence(evidence: Evidence, reach: float) -> Threshold:
    low, high = np.quantile(evidence.train_scores, [0.25, 0.75])
    return evidence.at(high + reach * (high - low))


def largest_gap(evidence: Evidence) -> Threshold:
    sweep = evidence.sweep
    top = sweep.scores[: np.searchsorted(sweep.alerts, 0.1 * sweep.alerts[-1], side="right") + 1]
    return evidence.cut(np.argmin(np.diff(top)) + 1 if len(top) > 1 else 0)


def lowest_cost(evidence: Evidence) -> Threshold:
    return evidence.best(np.argmin(evidence.workload.cost))


def within_budget(evidence: Evidence) -> Threshold:
    sweep = evidence.sweep
    alerts = evidence.workload.alerts if sweep.anomalies and sweep.normals else 1000 * sweep.alerts / sweep.alerts[-1]
    affordable = np.flatnonzero(alerts <= evidence.costs.capacity + ROUNDING_ERROR)
    return evidence.cut(np.argmax(sweep.tp[affordable]) if sweep.anomalies else affordable[-1])


def cheapest_within_budget(evidence: Evidence) -> Threshold:
    """The cheapest threshold whose alerts the team can review.

    Among equally cheap thresholds, the one with the fewest alerts wins.
    """
    work = evidence.workload
    costs = np.where(work.alerts <= evidence.costs.capacity + ROUNDING_ERROR, work.cost, np.inf)
    return evidence.best(np.argmax(costs <= costs.min() * (1 + ROUNDING_ERROR)))


def alarms_per_week(evidence: Evidence, alarms: float) -> Threshold:
    """Lowers the threshold until there would be too many events. Far lower they merge again, which is no gain."""
    assert evidence.alarms
    events, allowed = evidence.alarms.events, alarms * evidence.alarms.days / 7
    thresholds = np.unique(events.scores)[::-1]
    too_many = np.flatnonzero(events.at(thresholds) > allowed)
    score = thresholds[too_many[0] - 1] if len(too_many) else np.median(events.scores)
    if evidence.alarms.days >= FEWEST_DAYS:
        return evidence.at(score)
    span, most = duration(evidence.alarms.days * DAY), count(int(allowed), "event")
    return evidence.at(score, f"The rows cover only {span}, which is too short for a weekly rate. It allows {most}.")
