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
from adlab.judging.agreement import Agreement
from adlab.judging.levels import LEVEL, level_for_a_lead
from adlab.judging.paired import PairedFlags
from adlab.judging.ranking import Baseline, JudgedRanking, judge_ranking
from adlab.language.typed_rule import TypedRule, read_rule

NEARLY_ALL = 0.9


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
        return _joined(self.sentence, self.warning)

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.cells)

    def beside(self, final: "Verdict") -> "Verdict":
        """This verdict as it is shown together with the one that saw the test rows. A tick needs both."""
        if not self.good or final.good:
            return self
        return self.with_doubt("The test rows do not confirm this.", "The check below does not confirm this.")

    def with_doubt(self, doubt: str, plain_doubt: str) -> "Verdict":
        return replace(
            self,
            good=None if self.good else self.good,
            sentence=_joined(self.sentence, doubt),
            in_plain_words=_joined(self.in_plain_words, plain_doubt),
        )


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def final_verdict(result: Result, against: str = "") -> Verdict:
    rule = read_rule(against, result.data) if against.strip() else None
    return judge(judge_ranking(result.fit, with_test=True), result.flagged, rule)


def judge(ranking: JudgedRanking | Agreement, flagged: Flags, rule: TypedRule | None = None) -> Verdict:
    shares = {"all rows": int(np.count_nonzero(flagged)) / len(flagged)}
    if isinstance(ranking, Agreement):
        verdict = _without_labels(ranking, flagged, rule)
    else:
        verdict, counts = _with_labels(ranking, flagged, rule)
        shares["the rows that are judged here"] = (counts.tp + counts.fp) / counts.rows
        if ranking.one_class_test:
            rows, label = ranking.one_class_test
            doubt = sentences.one_class_test(ranking.part, label, float(flagged[rows].mean()), counts)
            verdict = verdict.with_doubt(doubt, "The check had only one kind of case, so it cannot confirm this.")
    for which, share in shares.items():
        if share >= NEARLY_ALL:
            return _with_nearly_all_flagged(verdict, sentences.nearly_all_flagged(share, which))
    return verdict


def _with_nearly_all_flagged(verdict: Verdict, finding: str) -> Verdict:
    sentence, plain = _joined(finding, verdict.sentence), _joined(finding, verdict.in_plain_words)
    return replace(verdict, good=False, sentence=sentence, in_plain_words=plain)


def _with_labels(ranking: JudgedRanking, flagged: Flags, rule: TypedRule | None) -> tuple[Verdict, Counts]:
    ours = flagged[ranking.rows]
    everything = PairedFlags(ours, np.ones(len(ours), bool), ranking.anomalous, ranking.stretches)
    counts, plain_rule = everything.ours, ""
    baselines = [*ranking.baselines, _of_flags("flagging everything", everything, ranking.part)]
    if rule:
        with_rule = PairedFlags(ours, rule.flagged[ranking.rows], ranking.anomalous, ranking.stretches)
        baselines.append(_of_flags(f"the rule “{rule.text}”", with_rule, ranking.part))
        plain_rule = sentences.plain_rule(counts, with_rule.theirs)
    detector = replace(ranking.detector, f1=counts.f1 or 0.0, counts=counts)

    standings, beats_chance = {baseline.standing for baseline in baselines}, baselines[0].standing == "better"
    good, caveat = None, ""
    if "worse" in standings or not (beats_chance or ranking.may_be_good):
        good = False
    elif not beats_chance:
        caveat = sentences.cannot_tell(ranking)
    elif standings == {"better"}:
        good = None if ranking.warning else True
    elif ranking.has_too_few_cases:
        caveat = sentences.too_few_cases(ranking)

    sentence = _joined(caveat, sentences.comparisons(ranking.part, detector, baselines))
    plain_caveat = "Too few cases are known to tell how good this method is." if caveat else ""
    plain = _joined(sentences.plain_comparisons(ranking, baselines), plain_rule, plain_caveat)
    cells = [sentences.cells(each) for each in (detector, *baselines)]
    method = sentences.method(ranking, counts)
    return Verdict(sentence, good, method, cells, baselines, ranking.warning, plain), counts


def _of_flags(name: str, flags: PairedFlags, part: str) -> Baseline:
    counts = flags.theirs
    recall, false_alarm_rate = counts.recall or 0.0, counts.false_alarm_rate or 0.0
    average_precision = recall * (counts.precision or 0) + (1 - recall) * (counts.tp + counts.fn) / counts.rows
    standing = flags.by_f1().standing(level_for_a_lead(part), LEVEL)
    return Baseline(name, (1 + recall - false_alarm_rate) / 2, average_precision, counts.f1 or 0.0, standing, counts)


def _without_labels(found: Agreement, flagged: Flags, rule: TypedRule | None) -> Verdict:
    method = (
        f"This compares the top {found.top:,} of {count(found.rows, 'row')}. Each other run trains on a new sample. "
        "Agreement shows that the ranking is stable, not that it is right."
    )
    runs = found.seeds | found.detectors
    cells = [{"Other run": name, "Top rows in common": percent(share)} for name, share in runs.items()]
    plain = "An unusual row is not always an error. To find out, mark some of them under Explain, Review."
    return Verdict(sentences.agreement(found, flagged, rule), None, method, cells, in_plain_words=plain)
