"""A study is a list of experiments. Each goes through `evaluate`, and leaves a small summary that is remembered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from adlab.core import progress
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.evaluation.costs import Costs
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Evidence, Threshold
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import Run, evaluate, evaluate_all
from adlab.experiment.fit import Fit
from adlab.experiment.parts import PartName
from adlab.experiment.queue import queue_for
from adlab.experiment.result import FALLBACK_RULE, place
from adlab.experiment.value import Choice, Experiment, choose
from adlab.studies.resampling import dealt_again, shuffles, with_its_split


def sweep_of(fit: Fit, part: PartName) -> Sweep:
    rows = fit.parts[part].rows
    return Sweep.of_labelled(fit.scores[rows], fit.data.labels[rows])


def number(figure: float | None) -> float:
    """Turns an undefined figure into NaN, for a table."""
    return np.nan if figure is None else figure


def name_of(detector: Choice) -> str:
    """The detector's name. It includes the way that it combines its parts, as that changes it so much."""
    title = DETECTORS.title(detector.key)
    if "column" in detector.params:
        return f"Column {detector.params['column']}"
    if "combine" in detector.params:
        return f"{title} ({detector.params['combine']})"
    return title


def detector_beside(base: Experiment, detector: str) -> Choice:
    """The choice for a detector's key. The key of the experiment's own detector keeps all of its settings."""
    return base.detector if detector == base.detector.key else choose(DETECTORS, detector)


def is_supervised(key: str) -> bool:
    return DETECTORS[key].supervised


def without_threshold(experiment: Experiment) -> Experiment:
    """The experiment without what only the threshold depends on, so that all that share a fit are equal."""
    plain = {"rule": FALLBACK_RULE, "costs": Costs(), "marks": {}, "nouns": None, "auto": None, "own": ()}
    plain |= {"note": "", "counts_all_rows": False}
    if experiment.imitates:  # the flags that it learns from depend on the threshold
        plain |= {"rule": experiment.rule, "costs": experiment.costs}
    return experiment.model_copy(update=plain)


@dataclass(frozen=True)
class Trial:
    """What is left of a run. Any rule can still be tried on it. If the run failed, `message` says why."""

    experiment: Experiment
    message: str = ""
    evidence: Evidence | None = None
    sweeps: dict[PartName, Sweep] = field(default_factory=dict)
    fixed_line: Threshold | None = None

    @classmethod
    def of(cls, run: Run) -> "Trial":
        if not run.ok:
            return cls(run.experiment, run.message)
        sweeps = {part: sweep_of(run.result.fit, part) for part in get_args(PartName)}
        return cls(run.experiment, evidence=run.result.evidence, sweeps=sweeps, fixed_line=run.result.fixed_line)

    def figure(self, metric: str, part: PartName) -> float:
        """One metric on one part. It is NaN if the run failed, or the part lacks a class."""
        if self.evidence is None or self.sweeps[part].roc_auc is None:
            return np.nan
        sweep = self.sweeps[part]
        if metric != "f1":
            return getattr(sweep, metric)
        line = self.fixed_line or place(self.experiment.rule, replace(self.evidence, costs=self.experiment.costs))
        return float(sweep.f1[sweep.cut_at(np.array([line.score]))][0])

    def judged_per_training_row(self, part: PartName) -> float:
        if self.evidence is None:
            return np.nan
        return self.sweeps[part].alerts[-1] / len(self.evidence.train_scores)


def _summarise(experiments: Sequence[Experiment], data: Dataset) -> list[Trial]:
    return [Trial.of(run) for run in evaluate_all(experiments, data)]


def run_trials(experiments: Sequence[Experiment], data: Dataset) -> list[Trial]:
    """Runs the experiments, and keeps a summary of each.

    The summaries are remembered apart from the fits, which are large and leave the cache sooner.
    """
    fits = [without_threshold(experiment) for experiment in experiments]
    done = remember(_summarise, fits, data, title="Running the study", queue=queue_for(fits, data))
    return [replace(trial, experiment=experiment) for trial, experiment in zip(done, experiments, strict=True)]


def _repeat(experiment: Experiment, data: Dataset, seeds: Sequence[int], most_rows: int | None) -> list[Trial]:
    def one(seed: int) -> Trial:
        if not shuffles(experiment) and most_rows is None:
            return Trial.of(evaluate(experiment.but(seed=seed), data))
        split = remember(with_its_split, experiment.split, data, experiment.seed, most_rows)
        rows = remember(dealt_again, split, seed) if shuffles(experiment) else split
        return Trial.of(evaluate(experiment.but(split="given", seed=seed), rows))

    return progress.each(one, seeds)


def over_seeds(
    experiment: Experiment, data: Dataset, seeds: Iterable[int], most_rows: int | None = None
) -> list[Trial]:
    """Each seed deals the training and validation rows again, and seeds the detector. The test rows never change.

    With `most_rows`, all of this happens on one sample of that size.
    """
    seeds = list(seeds)
    queue = queue_for([experiment] * len(seeds), data, most_rows)
    done = remember(
        _repeat, without_threshold(experiment), data, seeds, most_rows, title="Running the study", queue=queue
    )
    return [replace(trial, experiment=experiment.but(seed=seed)) for trial, seed in zip(done, seeds, strict=True)]


def over_whole_splits(experiment: Experiment, data: Dataset, seeds: Iterable[int]) -> list[Trial]:
    """Each seed draws all three parts, as a paper would. It is for a lesson, where nothing is chosen afterwards."""
    return run_trials([experiment.but(seed=seed) for seed in seeds], data)


def failures(trials: Iterable[Trial]) -> list[str]:
    """The reasons why trials failed, each once."""
    return list(dict.fromkeys(trial.message for trial in trials if trial.message))
