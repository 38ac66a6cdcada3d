"""A lesson step's run, and the figures that its texts and goal refer to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from string import Template
from typing import Any

from adlab.benchmarking import remembered, slices
from adlab.benchmarking.ranking import Ranking
from adlab.choosing.changes import for_other_scores, with_rule
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate, prepare
from adlab.experiment.value import Experiment, detector_title, steps_title
from adlab.explanation.inside import parts_of
from adlab.studies.features import Profile, ranked_profiles
from adlab.studies.repeats import Repeats, repeated
from adlab.studies.trials import Trial, over_whole_splits
from adlab.teaching.gallery import outcome_of
from adlab.teaching.lessons import facts, figures
from adlab.teaching.lessons.step import LessonStep


@dataclass(frozen=True)
class StepRun:
    """Runs one lesson step. `step` is the file's step, with whatever the student has changed."""

    step: LessonStep

    def but(self, **changes: Any) -> "StepRun":
        return replace(self, step=self.step.model_copy(update=changes))

    def with_control(self, name: str, value: Any) -> "StepRun":
        if name not in Experiment.model_fields:
            return self.but(**{name: value})
        experiment = for_other_scores(getattr(self.step, self.step.controlled), self.data)
        return self.but(**{self.step.controlled: experiment.but(**{name: value})})

    def with_threshold(self, text: str) -> "StepRun":
        return self.but(experiment=self.step.experiment.but(rule={"key": "manual", "params": {"value": text}}))

    def with_rule(self, text: str) -> "StepRun":
        return self.but(experiment=with_rule(self.step.experiment, self.data, text))

    def meets_goal(self) -> bool:
        return bool(self.step.goal and self.step.goal.is_met(self.facts()))

    def now(self) -> str:
        return Template(facts.NOW.get(self.step.show, "")).substitute(facts.as_texts(self.facts()))

    @property
    def data(self) -> Dataset:
        return self.step.data

    def facts(self) -> facts.Facts:
        step = self.step
        if step.show == "ranking":
            return facts.of_ranking(self.ranking(), detector_title(step.detectors[0]))
        if step.show == "surface":
            return facts.of_outcome(outcome_of(step.experiment))
        if step.show == "inside":
            fit = evaluate(step.experiment, self.data).result.fit
            return facts.of_parts(parts_of(fit, fit.prepared.coded[fit.scores.argmax()]))
        if step.show == "compare":
            return facts.of_repeats(*self.repeats())
        known = facts.of_result(evaluate(step.experiment, self.data).result)
        if step.show == "histograms":
            known |= {"best_feature": self.profiles()[0].name, "best_overlap": self.profiles()[0].overlap}
        return known

    def profiles(self) -> list[Profile]:
        return remember(ranked_profiles, prepare(self.step.experiment, self.data), True)

    def repeats(self) -> tuple[Repeats, list[str]]:
        pair = [self.step.experiment, self.step.other or self.step.experiment]
        names = [DETECTORS.title(experiment.detector.key) for experiment in pair]
        if names[0] == names[1]:
            names = [f"{letter}: {steps_title(one.steps_text)}" for letter, one in zip("AB", pair, strict=True)]
        experiments = dict(zip(names, pair, strict=True))

        def from_the_first_seed(experiment: Experiment, data: Dataset, seeds: Iterable[int]) -> list[Trial]:
            return over_whole_splits(experiment, data, [self.step.first_seed + seed for seed in seeds])

        return repeated(experiments, self.data, self.step.seeds, "f1", "test", from_the_first_seed), names

    def ranking(self) -> Ranking:
        return remember(_ranking, self.step.detectors, self.step.features, self.step.anomaly_type)


def at_the_start(step: LessonStep) -> tuple[str, str]:
    """The right answer, if there is one, and the explanation. Both are about the step before any control was moved."""
    known = StepRun(step).facts() if step.measure else {}
    explanation = step.revealed(known) if step.version == 1 else worded(step, step.reveal)
    can_change = bool(step.controls) or step.show in ("threshold", "inside")
    if step.version == 1 or (can_change and figures.named_in(step.reveal, step.version)):
        gap = " " if step.version == 1 else "\n\n"
        explanation += f"{gap}(These figures are from the start of the step.)"
    if step.kind == "number":
        return f"{facts.defined(known[step.measure]) if step.measure else step.answer:.12g}", explanation
    return step.right_choice(known) if step.choices else "", explanation


def _starting_figures(step: LessonStep) -> dict[str, str]:
    return facts.as_texts(StepRun(step).facts())


def worded(step: LessonStep, text: str) -> str:
    """Fills in the figures that a text names, as they are at the start. The step runs only if it names any."""
    if set(figures.named_in(text, step.version)).isdisjoint(facts.NAMES[step.show]):
        return text
    return step.filled_in(text, remember(_starting_figures, step))


def _ranking(detectors: Sequence[str], features: str, anomaly_type: str) -> Ranking:
    table, names = remembered.stored().succeeded, list(map(detector_title, detectors))
    if unknown := set(names) - set(table["name"]):
        raise AdlabError(f"This step's field “detectors” names {min(unknown)}, which the stored benchmark lacks.")
    return slices.ranking(table[table["steps"] == features], names, "roc_auc", "Anomaly type", anomaly_type)
