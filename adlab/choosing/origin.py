"""The preset of an experiment that records none, as those of versions 1 and 2 do not."""

from adlab.choosing.presets import AUTO, FIXED_PRESETS, USUAL_DETECTOR, from_preset, usual_preset
from adlab.datasets import Dataset
from adlab.experiment.value import RECIPE_FIELDS, Experiment
from adlab.preprocessing import STEPS
from adlab.preprocessing.base import Stage


def differences(experiment: Experiment, preset: str, data: Dataset) -> list[str]:
    """The parts in which it differs from what a fixed preset gives for its detector."""
    usual = from_preset(preset, data, experiment.dataset, experiment.detector.key)
    return [name for name in RECIPE_FIELDS if getattr(usual, name) != getattr(experiment, name)]


def with_origin(experiment: Experiment, data: Dataset) -> Experiment:
    """Gives a preset to an experiment that records none.

    It takes the nearest preset, and whatever differs from that as the user's own choices.
    """
    if experiment.preset:
        return experiment
    if experiment.auto:
        own = ["rule"] if str(experiment.rule) != experiment.auto.rule else []
        own += ["within" for step in experiment.steps if STEPS[step.key].stage == Stage.GROUP]
        return experiment.but(preset=AUTO, own=own)

    def distance(preset: str) -> tuple[int, int]:
        differing = differences(experiment, preset, data)
        return len({"split", "steps"}.intersection(differing)), len(differing)

    preset = min([usual_preset(experiment.dataset), *FIXED_PRESETS.keys()], key=distance)
    own = differences(experiment, preset, data)
    if "detector" in own:
        own.append("settings")
    elif experiment.detector.key != USUAL_DETECTOR:
        own.append("detector")
    return experiment.but(preset=preset, own=own)


def is_unchanged(experiment: Experiment, data: Dataset) -> bool:
    """Whether it is exactly what its preset gives."""
    if experiment.preset in FIXED_PRESETS:
        return not differences(experiment, str(experiment.preset), data)
    return experiment.auto is not None and str(experiment.rule) == experiment.auto.rule
