"""Is the result any good? `ground` does the slow work once for a fit, and `judge` adds what the threshold changes."""

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN, Flags, Floats, Ints
from adlab.core.wording import count, decimal, listing, percent
from adlab.evaluation.metrics import Counts
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.typed_rule import TypedRule, read_rule
from adlab.experiment.fit import Fit
from adlab.experiment.result import Result
from adlab.experiment.value import Choice
from adlab.judging import paired
from adlab.judging.agreement import Agreement, agreement
from adlab.judging.baselines import best_column, has_both_classes, leak_warning
from adlab.judging.levels import LEVEL, RECIPES_TRIED

FEWEST_TO_TELL = 5


@dataclass(frozen=True)
class Baseline:
    """`standing` is the detector's against this one: by F1 if it has one, and by ROC-AUC otherwise."""

    name: str
    roc_auc: float | None
    average_precision: float | None
    f1: float | None = None
    standing: paired.Standing | None = None
    counts: Counts | None = None

    @classmethod
    def of(cls, name: str, scores: Floats, labels: Ints, standing: paired.Standing | None = None) -> "Baseline":
        sweep = Sweep.of(scores, labels)
        return cls(name, sweep.roc_auc, sweep.average_precision, standing=standing)


@dataclass(frozen=True)
class Ground:
    """The rows that are judged, and the detector's ranking of them against chance and the best column."""

    part: str
    rows: Ints
    labels: Ints
    level: float
    detector: Baseline
    baselines: list[Baseline]
    warning: str


@dataclass(frozen=True)
class Verdict:
    """`good` is None where the answer is mixed or cannot be known."""

    sentence: str
    good: bool | None
    method: str
    cells: list[dict[str, Any]]
    baselines: list[Baseline] = field(default_factory=list)
    warning: str = ""
    in_plain_words: str = ""

    @property
    def text(self) -> str:
        return f"{self.sentence} {self.warning}".strip()

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.cells)


def final_verdict(result: Result, against: str = "") -> Verdict:
    rule = read_rule(against, result.data) if against.strip() else None
    experiment = result.experiment
    return judge(ground(result.fit, experiment.detector, experiment.seed, with_test=True), result.flagged, rule)


def ground(fit: Fit, detector: Choice, seed: int, with_test: bool) -> Ground | Agreement:
    parts = {"test": fit.split.test} if with_test else {}
    for part, rows in (parts | {"validation": fit.split.validation, "training": fit.split.train}).items():
        if has_both_classes(fit.data.labels[rows]):
            return _labelled_ground(fit, part, rows[fit.data.labels[rows] != UNKNOWN])
    return agreement(fit, detector, seed)


def _labelled_ground(fit: Fit, part: str, rows: Ints) -> Ground:
    scores, labels = fit.scores[rows], fit.data.labels[rows]
    anomalous, level = labels == ANOMALY, LEVEL if part == "test" else LEVEL / RECIPES_TRIED
    baselines = [Baseline.of("chance", np.zeros(len(rows)), labels, paired.against_chance(scores, anomalous, level))]
    if column := best_column(fit.data, fit.split):
        columns_tried = fit.data.features.shape[1] if np.isin(column.chosen_on, rows).any() else 1
        standing = paired.by_roc_auc(scores, column.scores[rows], anomalous, level)
        if standing != "better":
            is_worse = paired.by_roc_auc(scores, column.scores[rows], anomalous, LEVEL / columns_tried) == "worse"
            standing = "worse" if is_worse else "no better"
        baselines.append(Baseline.of(column.title, column.scores[rows], labels, standing))
    detector = Baseline.of("this detector", scores, labels)
    return Ground(part, rows, labels, level, detector, baselines, leak_warning(fit.data, fit.split))


def judge(ground: Ground | Agreement, flagged: Flags, rule: TypedRule | None = None) -> Verdict:
    if isinstance(ground, Agreement):
        return _without_labels(ground, flagged, rule)
    ours = flagged[ground.rows]
    counts = Counts.of(ours, ground.labels)
    detector = replace(ground.detector, f1=counts.f1 or 0.0, counts=counts)
    baselines = [*ground.baselines, _of_flags("flagging everything", np.ones(len(ours), bool), ours, ground)]
    if rule:
        baselines.append(_of_flags(f"the rule “{rule.text}”", rule.flagged[ground.rows], ours, ground))
    standings = {baseline.standing for baseline in baselines}
    is_bad = "worse" in standings or baselines[0].standing != "better"
    good = False if is_bad else (standings == {"better"} and not ground.warning) or None
    anomalies = count(int(np.sum(ground.labels == ANOMALY)), "anomaly", "anomalies")
    method = (
        f"Measured on {count(len(ours), f'{ground.part} row')} with {anomalies}. “No better” means that any "
        f"difference is small enough to come from chance. "
        f"Chance and the best single column are compared by ROC-AUC, and the others by F1 at this "
        "threshold. The column is chosen without the test rows."
    )
    if ground.part != "test":
        method += " Figures on rows that were used for tuning are optimistic, so a lead must be clearer here."
    sentence = f"On the {ground.part} rows, this detector is {_comparisons(detector, baselines)}."
    if counts.tp + counts.fn < FEWEST_TO_TELL and baselines[0].standing != "better":
        good, sentence = None, f"With only {anomalies}, even a good detector cannot prove itself. {sentence}"
    cells = [_cells(each) for each in (detector, *baselines)]
    plain = _in_plain_words(ground.part, counts, baselines, baselines[-1] if rule else None)
    return Verdict(sentence, good, method, cells, baselines, ground.warning, plain)


def _of_flags(name: str, theirs: Flags, ours: Flags, ground: Ground) -> Baseline:
    counts, anomalous = Counts.of(theirs, ground.labels), ground.labels == ANOMALY
    recall, false_alarm_rate = float(theirs[anomalous].mean()), float(theirs[~anomalous].mean())
    average_precision = recall * (counts.precision or 0) + (1 - recall) * float(anomalous.mean())
    standing = paired.by_f1(ours, theirs, anomalous, ground.level)
    if paired.by_f1(ours, theirs, anomalous, LEVEL) == "worse":  # tuning can flatter a lead, but never a loss
        standing = "worse"
    return Baseline(name, (1 + recall - false_alarm_rate) / 2, average_precision, counts.f1 or 0.0, standing, counts)


def _in_plain_words(part: str, ours: Counts, baselines: list[Baseline], rule: Baseline | None) -> str:
    (chance, *others), known = baselines, ours.tp + ours.fn
    where = "In that check" if part == "test" else "Here"
    if chance.standing == "better":
        outcomes = {"worse": "does better", "no better": "may do as well or better"}
        rivals = [f"{each.name} {outcomes[each.standing]}" for each in others if each.standing in outcomes]
        doubts = f", but {listing(rivals)}" if rivals else ""
        sentences = [f"{where}, this method does better than guessing{doubts}."]
    elif known >= FEWEST_TO_TELL:
        sentences = [f"{where}, this method does no better than guessing."]
    else:
        sentences = []
    if rule and rule.counts:
        sentences.append(
            f"Your rule catches {rule.counts.tp:,} of {known:,}, with {count(rule.counts.fp, 'false alarm')}. "
            f"This method catches {ours.tp:,}, with {count(ours.fp, 'false alarm')}."
        )
    if known < FEWEST_TO_TELL:
        sentences.append("Too few cases are known to tell how good this method is.")
    return " ".join(sentences)


def _comparisons(detector: Baseline, baselines: list[Baseline]) -> str:
    def named(baseline: Baseline) -> str:
        if baseline.standing == "better" or baseline is baselines[0]:
            return baseline.name
        metric, ours, theirs = "F1", detector.f1, baseline.f1
        if baseline.f1 is None:
            metric, ours, theirs = "ROC-AUC", detector.roc_auc, baseline.roc_auc
        noise = ", which is within noise" if baseline.standing == "no better" else ""
        return f"{baseline.name} ({metric} {decimal(ours)} against {decimal(theirs)}{noise})"

    def those(standing: str) -> list[str]:
        return [named(baseline) for baseline in baselines if baseline.standing == standing]

    # A tuned threshold can beat flagging everything by luck, which is no praise for a ranking that is only chance.
    better = listing(those("better")) if baselines[0].standing == "better" else ""
    groups = {"no better": " or ".join(those("no better")), "worse": listing(those("worse"))}
    failings = ", and ".join(f"{standing} than {names}" for standing, names in groups.items() if names)
    return ", but ".join(filter(None, [better and f"better than {better}", failings]))


def _cells(baseline: Baseline) -> dict[str, str]:
    return {
        "Method": baseline.name[0].upper() + baseline.name[1:],
        "ROC-AUC": decimal(baseline.roc_auc, 3),
        "Average precision": decimal(baseline.average_precision, 3),
        "F1": "" if baseline.f1 is None else decimal(baseline.f1, 3),
        "Caught": f"{baseline.counts.tp:,}" if baseline.counts else "",
        "False alarms": f"{baseline.counts.fp:,}" if baseline.counts else "",
        "The detector is": baseline.standing or "",
    }


def _without_labels(found: Agreement, flagged: Flags, rule: TypedRule | None) -> Verdict:
    groups = {"other seeds": found.seeds, "other detectors": found.detectors}
    shares = [f"{percent(fmean(runs.values()))} with {name}" for name, runs in groups.items() if runs]
    top = percent(found.top / found.rows)
    agreed = f"This is how far other runs agree on the most unusual {top} of rows: {listing(shares)}"
    sentence = f"There are no labels to judge by. {agreed if shares else 'The rows are too few for other runs'}"
    if rule:
        met, both = int(rule.flagged.sum()), int(np.sum(rule.flagged & flagged))
        sentence += f". The detector flags {both:,} of the {count(met, 'row')} that meet the rule “{rule.text}”"
    method = (
        f"This compares the top {found.top:,} of {count(found.rows, 'row')}. Each other run trains on a new sample. "
        "Agreement shows that the ranking is stable, not that it is right."
    )
    runs = found.seeds | found.detectors
    cells = [{"Other run": name, "Top rows in common": percent(share)} for name, share in runs.items()]
    plain = "An unusual row is not always an error. To find out, mark some of them under Explain, Review."
    return Verdict(f"{sentence}.", None, method, cells, in_plain_words=plain)
