"""A fit with its threshold, and the figures that follow. It is cheap enough to redo on every move of the threshold."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from adlab.core.arrays import UNKNOWN, Flags, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.core.scale import flagged
from adlab.core.wording import count, decimal, is_or_are, listing, percent, with_interval
from adlab.datasets.nouns import Nouns
from adlab.detectors import TYPED_RULE
from adlab.evaluation.causes import CaughtCause, caught_by_cause
from adlab.evaluation.causes import in_words as causes_in_words
from adlab.evaluation.costs import Costs
from adlab.evaluation.metrics import OUTCOMES, Counts, Evaluation, counts_by_stretch
from adlab.evaluation.promise import Promise
from adlab.evaluation.rules import RULES
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Evidence, Threshold
from adlab.experiment import in_time
from adlab.experiment.by_run import by_run
from adlab.experiment.fit import Fit
from adlab.experiment.lasting import why_no_lasting
from adlab.experiment.marks import tunes_on_marks_alone
from adlab.experiment.pattern_fit import PatternFit
from adlab.experiment.promising import promise_of
from adlab.experiment.value import Choice, Experiment, choose

if TYPE_CHECKING:
    from adlab.judging.verdict import Verdict

FALLBACK_RULE = choose(RULES, "contamination")


def place(rule: Choice, evidence: Evidence) -> Threshold:
    rule = FALLBACK_RULE if RULES[rule.key].why_unusable(evidence) else rule
    return RULES[rule.key].build(evidence, **rule.params)


def evidence_of(fit: Fit, gap: int, costs: Costs) -> Evidence:
    training = in_time.training_scores(fit)
    return Evidence(fit.sweep, fit.tunes_with_labels, training, fit.scale, costs, in_time.alarms(fit, gap))


@dataclass(eq=False, repr=False)
class Result:
    """An experiment's outcome. Report `test`: `validation` is what the threshold was tuned on.

    `fixed_line` is a threshold that was placed earlier, as in a model file.
    """

    experiment: Experiment
    fit: Fit
    fixed_line: Threshold | None = None

    def __post_init__(self) -> None:
        rule, self.data = self.experiment.rule, self.fit.data
        self.evidence = evidence_of(self.fit, self.experiment.gap, self.experiment.costs)
        self.fixed_line = self.fixed_line or self.fit.fixed_line
        self.why_rule_unusable = "" if self.fixed_line else RULES[rule.key].why_unusable(self.evidence)
        self.rule = FALLBACK_RULE if self.why_rule_unusable else rule
        self.line = self.fixed_line or place(rule, self.evidence)

    @property
    def is_series(self) -> bool:
        return in_time.is_series(self.fit)

    @property
    def flag_when(self) -> str | None:
        """The text of a detector that is a rule."""
        return self.fit.condition.text if self.fit.condition else None

    @property
    def threshold(self) -> float:
        """The threshold on the displayed scale, which is ε for the Gaussian detectors."""
        return self.fit.scale.value(self.line.score)

    @property
    def nouns(self) -> Nouns:
        return self.experiment.nouns or self.data.nouns

    @property
    def obstacle(self) -> str:
        """The first release's name for `why_rule_unusable`. It stays for the scripts that use it."""
        return self.why_rule_unusable

    @property
    def scores(self) -> Floats:
        return self.fit.scores

    @cached_property
    def flagged(self) -> Flags:
        return flagged(self.scores, self.line.score) & self.data.kept

    @cached_property
    def alerts(self) -> Ints:
        """The flagged rows, most anomalous first."""
        return self.by_score(np.flatnonzero(self.flagged))

    @cached_property
    def validation(self) -> Evaluation:
        return self.evaluate(self.fit.parts.validation.rows)

    @cached_property
    def test(self) -> Evaluation:
        return self.evaluate(self.fit.parts.test.rows)

    @property
    def causes(self) -> list[CaughtCause]:
        """How many anomalies of each named cause are caught, in all parts together."""
        return caught_by_cause(self.data, self.flagged, self.data.kept)

    @property
    def promise(self) -> Promise | None:
        """The promise on false alarms, if the threshold method makes one."""
        if self.fixed_line or not RULES[self.rule.key].makes_promise:
            return None
        return promise_of(self.rule, self.experiment, self.fit)

    @property
    def promise_in_words(self) -> str:
        return self.promise.in_words(self.nouns) if self.promise else ""

    @property
    def notes(self) -> list[str]:
        fallback = ""
        if self.why_rule_unusable:
            fallback = f"{self.why_rule_unusable} The top 5% of training scores set the threshold instead."
        of_the_fit = [self.fit.prepared.too_few_anomalies, in_time.shuffling_note(self.fit), *self.fit.notes]
        of_the_fit = [in_time.one_class_note(self.fit), *of_the_fit, why_no_lasting(self.fit, self.experiment.lasts)]
        return list(filter(None, [fallback, self.line.note, self.promise_in_words, *of_the_fit]))

    @property
    def why_no_test(self) -> str:
        if self.fit.parts.test.has_labels:
            return ""
        if self.fit.tunes_with_labels and not tunes_on_marks_alone(self.fit):
            return (
                "No labelled row is held out for testing. "
                "These results are optimistic, because the threshold was tuned on the same rows."
            )
        return "No labelled row is held out, so there is nothing to check the threshold against."

    @property
    def test_in_words(self) -> str:
        if self.why_no_test:
            return self.why_no_test
        test, intervals = self.test, self.test.intervals
        figures = [
            f"{title} is "
            + with_interval(decimal(getattr(test, name)), *(f"{end:.2f}" for end in intervals.get(name, (0, 0))))
            for name, title in (("precision", "Precision"), ("recall", "recall"), ("f1", "F1"))
        ]
        if "false_alarm_rate" in intervals:
            low, high = (percent(end, 1) for end in intervals["false_alarm_rate"])
            figures.append(f"the false alarm rate is {with_interval(percent(test.false_alarm_rate, 1), low, high)}")
        return (
            f"On {count(test.rows, 'held-out test row')}: {test.tp:,} caught, {test.fn:,} missed and "
            f"{count(test.fp, 'false alarm')}. {listing(figures)}{', with 95% intervals' if intervals else ''}."
        )

    @property
    def test_in_plain_words(self) -> str:
        test, nouns = self.test, self.nouns
        if self.why_no_test:
            return f"No {nouns.rows} with a known answer were kept aside, so the result cannot be checked."
        return (
            f"As a check, {test.rows:,} {nouns.rows} were kept aside while the method was set up. "
            f"Among them, {test.tp:,} of the {count(test.tp + test.fn, f'{nouns.anomalous} one')} "
            f"{is_or_are(test.tp, test.tp + test.fn)} caught, "
            f"and the {nouns.normal} ones get {count(test.fp, 'false alarm')}."
        )

    def evaluate(self, rows: Ints) -> Evaluation:
        labels = self.data.labels[rows]
        sweep = Sweep.of_labelled(self.scores[rows], labels)
        counts = asdict(Counts.of(self.flagged[rows], labels))
        stretches = in_time.stretches(self.fit, rows)
        by_stretch = counts_by_stretch(self.flagged, stretches) if stretches else ()
        return Evaluation(
            **counts, roc_auc=sweep.roc_auc, average_precision=sweep.average_precision, by_stretch=by_stretch
        )

    def by_score(self, rows: Ints) -> Ints:
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    def mistakes(self, rows: Ints) -> Ints:
        labels = self.data.labels[rows]
        return self.by_score(rows[(labels != UNKNOWN) & (labels != self.flagged[rows])])

    def outcomes(self, rows: Ints) -> list[str]:
        pairs = zip(self.data.labels[rows].tolist(), self.flagged[rows].tolist(), strict=True)
        return [OUTCOMES.get(pair, "flagged" if pair[1] else "passed") for pair in pairs]

    def describe_rows(self, rows: Ints) -> dict[str, Any]:
        shown = [self.fit.scale.text(score) for score in self.scores[rows]]
        return {"Outcome": self.outcomes(rows), "p(x)" if self.fit.scale.density else "Score": pd.array(shown)}

    def at(self, threshold: float | str) -> "Result":
        """The same fit with a threshold set by hand, which is ε for a density."""
        if self.flag_when is not None:
            raise AdlabError("A rule has no threshold. Run it again with other limits.")
        return Result(self.experiment.but(rule={"key": "manual", "params": {"value": str(threshold)}}), self.fit)

    def __repr__(self) -> str:
        from adlab.sharing.notebook import result_text

        return result_text(self)

    def _repr_html_(self) -> str:
        from adlab.sharing.notebook import result_html

        return result_html(self)

    def verdict(self, against: str = "") -> "Verdict":
        """Compares the detector with simple baselines, on the test rows if there are any.

        `against` is a further rule to compare with, such as “TSH above 6”.
        """
        from adlab.judging.verdict import final_verdict

        return final_verdict(self, against)

    def summary(self, against: str = "") -> dict[str, Any]:
        verdict = self.verdict(against)
        return {
            "rows": {name: len(rows) for name, rows in self.fit.split.named.items()},
            "threshold": self.threshold,
            "threshold_text": self.line.text,
            "threshold_score": self.line.score,
            "flag_when": self.flag_when,
            "flagged": int(self.flagged.sum()),
            "validation": self.validation.as_dict(),
            "test": self.test.as_dict(),
            "causes": [asdict(cause) for cause in self.causes],
            **({} if self.data.runs is None else {"runs": by_run(self)}),
            "verdict": verdict.text,
            "baselines": [asdict(baseline) for baseline in verdict.baselines],
            "notes": list(filter(None, [*self.all_notes(), self.why_no_test])),
            "experiment": self.experiment.model_dump(mode="json"),
        }

    @property
    def what_is_flagged(self) -> str:
        rows = f"{int(self.flagged.sum()):,} of {count(len(self.data), 'row')}"
        if self.flag_when is None:
            lasting = f" in {self.fit.lasts:,} rows without a break" if self.fit.lasts > 1 else ""
            return f"{self.fit.entry.title} flags {rows}, where {self.fit.scale.condition} {self.line.text}{lasting}."
        return f"The rule flags {rows}, where {self.flag_when}."

    @property
    def what_is_flagged_in_plain_words(self) -> str:
        rows = f"{int(self.flagged.sum()):,} of {len(self.data):,} {self.nouns.rows}"
        return (
            f"The rule flags {rows}, where {self.flag_when}."
            if self.flag_when
            else f"The most unusual {rows} {is_or_are(self.flagged.sum())} flagged."
        )

    @property
    def on_all_rows(self) -> str:
        """A sentence on how a typed rule fares on all labelled rows. It learnt from none, so all can judge it."""
        counts = Counts.of(self.flagged[self.data.kept], self.data.labels[self.data.kept])
        if self.experiment.detector.key != TYPED_RULE or not counts.rows:
            return ""
        return (
            f"On all {count(counts.rows, 'labelled row')}: {counts.tp:,} of "
            f"{count(counts.tp + counts.fn, 'anomaly', 'anomalies')} {is_or_are(counts.tp, counts.tp + counts.fn)} "
            f"caught, with {count(counts.fp, 'false alarm')}."
        )

    def in_words(self) -> list[str]:
        """The main figures, as the command line and a script print them."""
        by_cause = causes_in_words(self.causes)
        by_cause = by_cause and f"By cause, among all rows: {by_cause}"
        return list(filter(None, [self.what_is_flagged, self.on_all_rows, self.test_in_words, by_cause]))

    def all_notes(self) -> list[str]:
        preparing = self.fit.prepared.notes if self.fit.entry.takes_steps else []
        why = self.experiment.auto.why if self.experiment.auto else ""
        why += f" {self.fit.hindsight_in_words}" if isinstance(self.fit, PatternFit) else ""
        return list(filter(None, [why.strip(), *self.data.notes, self.data.label_situation, *preparing, *self.notes]))
