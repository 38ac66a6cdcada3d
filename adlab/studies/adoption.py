"""From a study's cells to experiments that a user can go on with."""

from collections.abc import Iterable

from adlab.choosing.changes import for_other_scores, with_detector
from adlab.choosing.origin import with_origin
from adlab.choosing.presets import USUAL_DETECTOR
from adlab.datasets import Dataset
from adlab.experiment.value import Experiment
from adlab.studies.trials import Trial


def ranking_base(experiment: Experiment, data: Dataset) -> Experiment:
    """Where a study of rankings starts. A rule ranks nothing, so a detector takes its place."""
    if not experiment.is_rule:
        return experiment
    return with_detector(experiment, data, experiment.imitates or USUAL_DETECTOR)


def adopted(base: Experiment, data: Dataset, cell: Experiment) -> Experiment:
    """The cell's steps and detector, with the user's seed, split and costs, and a rule that suits the new scores."""
    if (cell.steps, cell.detector) == (base.steps, base.detector):
        return base
    return for_other_scores(with_origin(base, data), data).but(steps=cell.steps, detector=cell.detector)


def adoptable(base: Experiment, data: Dataset, names: Iterable[str], trials: Iterable[Trial]) -> dict[str, Experiment]:
    """One experiment for each name whose trial ran."""
    cells = {name: trial.experiment for name, trial in zip(names, trials, strict=True) if not trial.message}
    return {name: adopted(base, data, cell) for name, cell in cells.items()}
