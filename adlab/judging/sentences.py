"""The words of the verdict."""

from statistics import fmean

import numpy as np

from adlab.core.arrays import NORMAL, Flags
from adlab.core.wording import count, decimal, listing, percent
from adlab.evaluation.metrics import Counts
from adlab.judging.agreement import Agreement
from adlab.judging.ranking import Baseline, JudgedRanking
from adlab.language.typed_rule import TypedRule

NO_UNTOUCHED_ROWS = (
    "The limits were set on all rows, so no test rows are untouched, and these figures are optimistic.",
    "The limits were set on all cases, so none are left for a fair check.",
)


def comparisons(part: str, detector: Baseline, baselines: list[Baseline]) -> str:
    def named(baseline: Baseline) -> str:
        if baseline.standing == "better" or baseline is baselines[0]:
            return baseline.name
        ours, theirs = detector.roc_auc, baseline.roc_auc
        if baseline.compared_by == "F1":
            ours, theirs = detector.f1, baseline.f1
        noise = ", which is within noise" if baseline.standing == "no better" else ""
        return f"{baseline.name} ({baseline.compared_by} {decimal(ours)} against {decimal(theirs)}{noise})"

    def those(standing: str) -> list[str]:
        return [named(baseline) for baseline in baselines if baseline.standing == standing]

    # Wins are named only if the ranking beats chance, since a tuned threshold can beat flagging everything by luck.
    better = listing(those("better")) if baselines[0].standing == "better" else ""
    groups = {"no better": " or ".join(those("no better")), "worse": listing(those("worse"))}
    failings = ", and ".join(f"{standing} than {names}" for standing, names in groups.items() if names)
    standings = ", but ".join(filter(None, [better and f"better than {better}", failings]))
    return f"On the {part} rows, {detector.name} is {standings}."


def learnt_from_these_rows(ranking: JudgedRanking) -> str:
    neighbours = " or their neighbours in time" if ranking.stretches else ""
    return f"This rule learnt from the {ranking.part} rows{neighbours}, so they cannot tell how good it is."


def _catches(baseline: Baseline) -> str:
    counts = baseline.counts
    assert counts
    return f"catches {counts.tp:,} of {counts.tp + counts.fn:,}, with {count(counts.fp, 'false alarm')}"


def offer(baseline: Baseline) -> str:
    doubt = "" if baseline.standing else " It learnt from these same cases, so that is optimistic."
    return f"The rule “{baseline.rule}” {_catches(baseline)}.{doubt}"


def advice(better: Baseline, ours: Counts) -> str:
    return f"{offer(better)} The method in use catches {ours.tp:,}, with {count(ours.fp, 'false alarm')}."


def _stretches(ranking: JudgedRanking) -> str:
    return count(ranking.cases, "stretch of time", "separate stretches of time")


def _with_only(ranking: JudgedRanking) -> str:
    if ranking.stretches:
        return f"With anomalies in only {_stretches(ranking)}"
    return f"With only {count(ranking.cases, 'anomaly', 'anomalies')}"


def cannot_tell(ranking: JudgedRanking) -> str:
    return f"{_with_only(ranking)}, these rows cannot tell a good detector from a lucky one."


def too_few_cases(ranking: JudgedRanking) -> str:
    return f"{_with_only(ranking)}, even a real lead can be within noise."


def nearly_all_flagged(share: float, rows: str) -> str:
    return f"Nearly every row is flagged ({percent(share)} of {rows}), so a flag says almost nothing."


def plain_nearly_all_flagged(share: float) -> str:
    return f"Nearly everything is flagged ({percent(share)}), so a flag says almost nothing."


def one_class_test(part: str, label: int, share_in_test: float, ours: Counts) -> str:
    """Describes test rows of only one class: it compares their flagged share with that class's in the judged part."""
    lacking, kind, share = "anomalies", "normal", ours.false_alarm_rate
    if label != NORMAL:
        lacking, kind, share = "normal rows", "anomalous", ours.recall
    return (
        f"The test rows hold no {lacking}, so they cannot confirm this. "
        f"Of them, {percent(share_in_test, 1)} are flagged, against {percent(share, 1)} of the {kind} {part} rows."
    )


def method(ranking: JudgedRanking, ours: Counts, offers: list[Baseline]) -> str:
    anomalies = count(ours.tp + ours.fn, "anomaly", "anomalies")
    sentences = [f"Measured on {count(ours.rows, f'{ranking.part} row')} with {anomalies}."]
    if ranking.stretches:
        sentences.append(f"Neighbouring rows of a series are alike, so these count as {_stretches(ranking)}.")
    sentences.append("“No better” means that any difference is small enough to come from chance.")
    if ranking.is_rule:
        sentences.append("Rules are compared by F1.")
    else:
        sentences.append(
            "Chance and the best single column are compared by ROC-AUC, and the others by F1 at this threshold."
        )
    sentences.append("The column, its cut-off and the short rule are found without the test rows.")
    if not all(each.standing for each in offers):
        sentences.append("A rule that learnt from these rows, or from their neighbours in time, is not compared by F1.")
    if ranking.part != "test":
        sentences.append("Figures on rows that were used for tuning are optimistic, so a lead must be clearer here.")
    return " ".join(sentences)


def plain_comparisons(ranking: JudgedRanking, baselines: list[Baseline]) -> str:
    chance, *others = baselines
    where = "In that check" if ranking.part == "test" else "Where it was set up"
    subject = "this rule" if ranking.is_rule else "this method"
    winners = listing(each.name for each in others if each.standing == "worse")
    equals = " or ".join(each.name for each in others if each.standing == "no better")
    if chance.standing == "better":
        rivals = [winners and f"worse than {winners}", equals and f"{equals} may do as well or better"]
        doubts = f", but {', and '.join(filter(None, rivals))}" if any(rivals) else ""
        return f"{where}, {subject} does better than guessing{doubts}."
    if not ranking.may_be_good:
        return f"{where}, {subject} does no better than guessing."
    return f"{where}, {subject} does worse than {winners}." if winners else ""


def plain_rule(ours: Counts, rule: Baseline) -> str:
    return f"Your rule {_catches(rule)}. This method catches {ours.tp:,}, with {count(ours.fp, 'false alarm')}."


def table(ranking: JudgedRanking, detector: Baseline, baselines: list[Baseline]) -> list[dict[str, str]]:
    """Returns the rows of the verdict's table. A rule ranks nothing, so it gets no ROC-AUC or average precision."""

    def cells(baseline: Baseline) -> dict[str, str]:
        of_ranking = {
            "ROC-AUC": decimal(baseline.roc_auc, 3),
            "Average precision": decimal(baseline.average_precision, 3),
        }
        cut_off = f": {baseline.rule}" if baseline.rule and f"“{baseline.rule}”" not in baseline.name else ""
        return {
            "Method": baseline.name[0].upper() + baseline.name[1:] + cut_off,
            **({} if ranking.is_rule else of_ranking),
            "F1": "" if baseline.f1 is None else decimal(baseline.f1, 3),
            "Caught": f"{baseline.counts.tp:,}" if baseline.counts else "",
            "False alarms": f"{baseline.counts.fp:,}" if baseline.counts else "",
            "This rule is" if ranking.is_rule else "The detector is": baseline.standing or "",
        }

    return [cells(each) for each in (detector, *baselines)]


def agreement(found: Agreement, flagged: Flags, rule: TypedRule | None) -> str:
    groups = {"other seeds": found.seeds, "other detectors": found.detectors}
    shares = [f"{percent(fmean(runs.values()))} with {name}" for name, runs in groups.items() if runs]
    top = percent(found.top / found.rows)
    agreed = f"This is how far other runs agree on the most unusual {top} of rows: {listing(shares)}"
    sentence = f"There are no labels to judge by. {agreed if shares else 'The rows are too few for other runs'}."
    return f"{sentence} {overlap(flagged, rule)}".strip()


def overlap(flagged: Flags, rule: TypedRule | None) -> str:
    if not rule:
        return ""
    met, both = int(rule.flagged.sum()), int(np.sum(rule.flagged & flagged))
    return f"The detector flags {both:,} of the {count(met, 'row')} that meet the rule “{rule.text}”."
