"""From a study's cells to experiments that a user can go on with."""

from collections.abc import Iterable

from adlab.choosing.changes import for_other_scores, with_detector
from adlab.choosing.origin import with_origin
from adlab.choosing.presets import USUAL_DETECTOR
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.value import Experiment
from adlab.preprocessing import STEPS
from adlab.preprocessing.base import Stage
from adlab.studies.trials import Trial


def rival_of(base: Experiment, data: Dataset, detector: str) -> Experiment:
    """The experiment with another detector.

    A rival of `patterns` also gets steps that set its rows in time, as it would be blind to time without them.
    """
    rival = with_detector(base, data, detector)
    is_blind = DETECTORS[rival.detector.key].takes_steps and all(
        STEPS[step.key].stage != Stage.WINDOWS for step in rival.steps
    )
    if not (DETECTORS[base.detector.key].needs_series and is_blind and data.time is not None):
        return rival
    wanted = (
        ["within-group"] * (data.group is not None) + ["usual-for-time"] * data.rows.timeline.is_dated + ["windows"]
    )
    return rival.but(steps=[*wanted, *(step for step in rival.steps if step.key not in wanted)])


def ranking_base(experiment: Experiment, data: Dataset) -> Experiment:
    """Where a study of rankings starts. A rule ranks nothing and `patterns` takes no steps, so each gets a stand-in."""
    if (entry := DETECTORS[experiment.detector.key]).needs_series or entry.is_given:
        return rival_of(experiment, data, USUAL_DETECTOR)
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
