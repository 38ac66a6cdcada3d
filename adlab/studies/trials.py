"""A study is a list of experiments. Each goes through `evaluate`, and leaves a small summary that is remembered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from adlab.core.arrays import Ints
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.evaluation.costs import Costs
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Evidence
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import Part, Run, evaluate_all
from adlab.experiment.fit import Fit
from adlab.experiment.queue import queue_for
from adlab.experiment.result import FALLBACK_RULE, place
from adlab.experiment.value import Choice, Experiment


def rows_of(fit: Fit, part: Part) -> Ints:
    """Without labels there is nothing to hold back, so every row counts."""
    if part == "test" or not fit.data.labelled:
        return fit.judged_rows
    return fit.tuning_rows


def sweep_of(fit: Fit, part: Part) -> Sweep:
    rows = rows_of(fit, part)
    return Sweep.of_labelled(fit.scores[rows], fit.data.labels[rows])


def number(figure: float | None) -> float:
    """A table writes an undefined figure as NaN."""
    return np.nan if figure is None else figure


def name_of(detector: Choice) -> str:
    """With the way that it combines its parts, which makes it another detector in all but name."""
    title = DETECTORS.title(detector.key)
    if "combine" in detector.params:
        return f"{title} ({detector.params['combine']})"
    return title


def is_supervised(key: str) -> bool:
    return DETECTORS[key].supervised


def without_threshold(experiment: Experiment) -> Experiment:
    """Equal for all experiments that share a fit."""
    return experiment.model_copy(update={"rule": FALLBACK_RULE, "costs": Costs(), "marks": {}})


@dataclass(frozen=True)
class Trial:
    """What is left of a run. Any rule can still be tried on it. If the run failed, `message` says why."""

    experiment: Experiment
    message: str = ""
    evidence: Evidence | None = None
    sweeps: dict[Part, Sweep] = field(default_factory=dict)

    @classmethod
    def of(cls, run: Run) -> "Trial":
        if not run.ok:
            return cls(run.experiment, run.message)
        sweeps = {part: sweep_of(run.result.fit, part) for part in get_args(Part)}
        return cls(run.experiment, evidence=run.result.evidence, sweeps=sweeps)

    def figure(self, metric: str, part: Part) -> float:
        """NaN if the run failed, or the part lacks a class."""
        if self.evidence is None or self.sweeps[part].roc_auc is None:
            return np.nan
        sweep = self.sweeps[part]
        if metric != "f1":
            return getattr(sweep, metric)
        line = place(self.experiment.rule, replace(self.evidence, costs=self.experiment.costs))
        return float(sweep.f1[sweep.cut_at(np.array([line.score]))][0])

    def judged_per_training_row(self, part: Part) -> float:
        if self.evidence is None:
            return np.nan
        return self.sweeps[part].alerts[-1] / len(self.evidence.train_scores)


def _summarise(experiments: Sequence[Experiment], data: Dataset) -> list[Trial]:
    return [Trial.of(run) for run in evaluate_all(experiments, data)]


def run_trials(experiments: Sequence[Experiment], data: Dataset) -> list[Trial]:
    """The summaries are remembered apart from the fits, which are large and leave the cache sooner."""
    fits = [without_threshold(experiment) for experiment in experiments]
    done = remember(_summarise, fits, data, title="Running the study", queue=queue_for(fits, data))
    return [replace(trial, experiment=experiment) for trial, experiment in zip(done, experiments, strict=True)]


def over_seeds(experiment: Experiment, data: Dataset, seeds: Iterable[int]) -> list[Trial]:
    return run_trials([experiment.but(seed=seed) for seed in seeds], data)


def failures(trials: Iterable[Trial]) -> list[str]:
    """Each reason once."""
    return list(dict.fromkeys(trial.message for trial in trials if trial.message))
