"""Is the result any good? `judge` adds what the threshold changes to a judged ranking, and is quick."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags
from adlab.core.wording import count, percent
from adlab.evaluation.metrics import Counts
from adlab.experiment.result import Result
from adlab.judging import sentences
from adlab.judging.agreement import Agreement, UncheckedRule, UncheckedSeries, Unlabelled
from adlab.judging.levels import LEVEL, level_for_a_lead
from adlab.judging.paired import PairedFlags
from adlab.judging.ranking import Baseline, JudgedRanking, JudgedRival, judge_ranking
from adlab.language.typed_rule import TypedRule, read_rule

NEARLY_ALL = 0.9
THE_SHORT_RULE = "the short rule"


@dataclass(frozen=True)
class Verdict:
    """Says whether a result is good, with the sentences and the table that explain why.

    `good` is None where the answer is mixed or cannot be known. `offers` are the baselines that can be used as the
    detector. `better` is the one that `advice` recommends.
    """

    sentence: str
    good: bool | None
    method: str
    cells: list[dict[str, Any]]
    baselines: list[Baseline] = field(default_factory=list)
    warning: str = ""
    plain_sentence: str = ""
    offers: list[Baseline] = field(default_factory=list)
    better: Baseline | None = None
    advice: str = ""
    can_be_imitated: bool = False  # by a short rule, where there are no labels to learn one from

    def finding(self, is_plain: bool) -> str:
        return self.plain_sentence if is_plain else _joined(self.sentence, self.warning)

    @property
    def text(self) -> str:
        return _joined(self.finding(is_plain=False), self.advice)

    @property
    def in_plain_words(self) -> str:
        return _joined(self.finding(is_plain=True), self.advice)

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.cells)

    def beside(self, final: "Verdict") -> "Verdict":
        """Returns this verdict as it is shown next to `final`, which saw the test rows.

        A good verdict stays good only if `final` is good too.
        """
        if not self.good or final.good:
            return self
        return self.with_doubt("The test rows do not confirm this.", "The check below does not confirm this.")

    def with_doubt(self, doubt: str, plain_doubt: str) -> "Verdict":
        return replace(
            self,
            good=None if self.good else self.good,
            sentence=_joined(self.sentence, doubt),
            plain_sentence=_joined(self.plain_sentence, plain_doubt),
        )


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def final_verdict(result: Result, against: str = "") -> Verdict:
    rule = read_rule(against, result.data) if against.strip() else None
    return judge(judge_ranking(result.fit, with_test=True), result.flagged, rule, result.experiment.counts_all_rows)


def judge(
    ranking: JudgedRanking | Unlabelled,
    flagged: Flags,
    rule: TypedRule | None = None,
    counts_all_rows: bool = False,
) -> Verdict:
    """Gives the verdict on the flags at one threshold.

    `counts_all_rows` says that the detector is a rule whose limits were set with the test rows in view.
    """
    shares = {"all rows": int(np.count_nonzero(flagged)) / ranking.kept}
    if isinstance(ranking, UncheckedRule):
        verdict = _of_unchecked_rule(ranking, flagged, rule)
    elif isinstance(ranking, UncheckedSeries):
        verdict = _of_unchecked_series(flagged, rule)
    elif isinstance(ranking, Agreement):
        verdict = _without_labels(ranking, flagged, rule)
    else:
        verdict, counts = _with_labels(ranking, flagged, rule)
        if counts_all_rows and ranking.is_rule:
            verdict = verdict.with_doubt(*sentences.NO_UNTOUCHED_ROWS)
        shares["the rows that are judged here"] = (counts.tp + counts.fp) / counts.rows
        if ranking.one_class_test:
            rows, label = ranking.one_class_test
            doubt = sentences.one_class_test(ranking.part, label, float(flagged[rows].mean()), counts)
            verdict = verdict.with_doubt(doubt, "The check had only one kind of case, so it cannot confirm this.")
    for which, share in shares.items():
        if share >= NEARLY_ALL:
            return _with_nearly_all_flagged(
                verdict, sentences.nearly_all_flagged(share, which), sentences.plain_nearly_all_flagged(share)
            )
    return verdict


def _with_nearly_all_flagged(verdict: Verdict, finding: str, plain_finding: str) -> Verdict:
    sentence, plain = _joined(finding, verdict.sentence), _joined(plain_finding, verdict.plain_sentence)
    return replace(verdict, good=False, sentence=sentence, plain_sentence=plain)


def _with_labels(ranking: JudgedRanking, flagged: Flags, rule: TypedRule | None) -> tuple[Verdict, Counts]:
    ours = flagged[ranking.rows]
    counts = Counts.of(ours, ranking.anomalous.astype(int))
    detector = replace(ranking.detector, f1=counts.f1 or 0.0, counts=counts)
    baselines, offers = _baselines(ranking, ours)
    plain_rule = ""
    if rule and not (ranking.is_rule and np.array_equal(rule.flagged, flagged)):
        typed = JudgedRival(rule.text, rule.flagged[ranking.rows], is_fair=True)
        baselines.append(_by_f1(f"the rule “{rule.text}”", typed, ranking, ours))
        plain_rule = sentences.plain_rule(counts, baselines[-1])

    if ranking.is_fair:
        good, caveat = _mark(ranking, baselines)
        sentence = _joined(caveat, sentences.comparisons(ranking.part, detector, baselines))
        plain_caveat = "Too few cases are known to tell how good this method is." if caveat else ""
        plain = _joined(sentences.plain_comparisons(ranking, baselines), plain_rule, plain_caveat)
    else:
        good, baselines = None, [replace(baseline, standing=None) for baseline in baselines]
        sentence = sentences.learnt_from_these_rows(ranking)
        plain = _joined("The rule was made from these same cases, so they cannot tell how good it is.", plain_rule)

    cells = sentences.table(ranking, detector, baselines)
    verdict = Verdict(sentence, good, sentences.method(ranking, counts, offers), cells, baselines, ranking.warning)
    better = _better_offer(ranking, offers, detector)
    advice = sentences.advice(better, counts) if better else ""
    return replace(verdict, plain_sentence=plain, offers=offers, better=better, advice=advice), counts


def _baselines(ranking: JudgedRanking, ours: Flags) -> tuple[list[Baseline], list[Baseline]]:
    """Returns all the baselines, and then those with a rule that can be used as the detector.

    The best column ranks the rows, so it is compared by ROC-AUC with a detector that also ranks them.
    """
    column, cut_off, short_rule = ranking.column_ranking, None, None
    if ranking.column and ranking.cut_off:
        cut_off = _by_f1(ranking.column.title, ranking.cut_off, ranking, ours)
        column = replace(column, f1=cut_off.f1, counts=cut_off.counts, rule=cut_off.rule) if column else cut_off
    if ranking.short_rule:
        short_rule = _by_f1(THE_SHORT_RULE, ranking.short_rule, ranking, ours)
    everything = _by_f1("flagging everything", JudgedRival("", np.ones(len(ours), bool), True), ranking, ours)
    baselines = [each for each in (ranking.chance, column, everything, short_rule) if each]
    if cut_off and short_rule and cut_off.rule == short_rule.rule:
        if column is cut_off:  # the same comparison twice
            baselines.remove(short_rule)
        short_rule = None
    return baselines, [each for each in (cut_off, short_rule) if each]


def _by_f1(name: str, rival: JudgedRival, ranking: JudgedRanking, ours: Flags) -> Baseline:
    flags = PairedFlags(ours, rival.flagged, ranking.anomalous, ranking.stretches)
    counts = flags.theirs
    recall, false_alarm_rate = counts.recall or 0.0, counts.false_alarm_rate or 0.0
    roc_auc = (1 + recall - false_alarm_rate) / 2
    average_precision = recall * (counts.precision or 0) + (1 - recall) * (counts.tp + counts.fn) / counts.rows
    standing = flags.by_f1().standing(level_for_a_lead(ranking.part), LEVEL) if rival.is_fair else None
    return Baseline(name, roc_auc, average_precision, counts.f1 or 0.0, standing, counts, rival.rule, "F1")


def _mark(ranking: JudgedRanking, baselines: list[Baseline]) -> tuple[bool | None, str]:
    """Decides whether the result is good, and gives a caveat if the rows are too few to tell."""
    standings = {baseline.standing for baseline in baselines} - {None}
    beats_chance = ranking.chance.standing == "better"
    if "worse" in standings or not (beats_chance or ranking.may_be_good):
        return False, ""
    if not beats_chance:
        return None, sentences.cannot_tell(ranking)
    if standings == {"better"}:
        return None if ranking.warning else True, ""
    return None, sentences.too_few_cases(ranking) if ranking.has_too_few_cases else ""


def _better_offer(ranking: JudgedRanking, offers: list[Baseline], detector: Baseline) -> Baseline | None:
    """Returns the offer with the highest F1, if that is above the detector's. In a tie, the simpler column wins.

    A rule's F1 on rows that it learnt from proves nothing. There, only a column that clearly ranks better counts.
    """
    column_wins = ranking.column_ranking is not None and ranking.column_ranking.standing == "worse"
    trusted = [each for each in offers if each.standing or (column_wins and each.name != THE_SHORT_RULE)]
    best = max(trusted, key=lambda each: each.f1 or 0, default=None)
    return best if best and (best.f1 or 0) > (detector.f1 or 0) else None


def _of_unchecked_rule(found: UncheckedRule, flagged: Flags, rule: TypedRule | None) -> Verdict:
    advice = "To find out if its alerts are real, mark some of them under Explain, Review."
    sentence = _joined("There are no labels to judge this rule by.", advice, sentences.overlap(flagged, rule))
    method = "A rule gives the same flags on every run, so only labels or marks can check it."
    return Verdict(sentence, None, method, [], plain_sentence=_joined(found.likeness, advice))


def _of_unchecked_series(flagged: Flags, rule: TypedRule | None) -> Verdict:
    advice = "An odd stretch is not always a fault, so look at each event." if flagged.any() else "Nothing is flagged."
    sentence = f"There are no labels to judge by. {advice} {sentences.overlap(flagged, rule)}".strip()
    return Verdict(
        sentence, None, "To get figures, give the times of past incidents on Data.", [], plain_sentence=advice
    )


def _without_labels(found: Agreement, flagged: Flags, rule: TypedRule | None) -> Verdict:
    method = (
        f"This compares the top {found.top:,} of {count(found.rows, 'row')}. Each other run trains on a new sample. "
        "Agreement shows that the ranking is stable, not that it is right."
    )
    runs = found.seeds | found.detectors
    cells = [{"Other run": name, "Top rows in common": percent(share)} for name, share in runs.items()]
    plain = "What is unusual is not always an error. To find out, mark some alerts under Explain, Review."
    return Verdict(
        sentences.agreement(found, flagged, rule),
        None,
        method,
        cells,
        plain_sentence=plain,
        can_be_imitated=found.lacks_labels,
    )
