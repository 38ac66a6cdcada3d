"""Where an experiment starts: from a fixed recipe, or from the one that `auto` chooses for the data."""

from typing import Any

from adlab.choosing import auto
from adlab.choosing.presets import PRESETS, from_preset, with_detector
from adlab.core.catalogue import Catalogue, Entry
from adlab.datasets import Dataset
from adlab.experiment.value import Choice, Experiment
from adlab.preprocessing.steps import WITHIN_GROUP

AUTO = "auto"
_ABOUT_AUTO = "Chooses the steps and the detector for your data. With labels, it tries a few on the validation rows."
STARTS: Catalogue[Entry[Any]] = Catalogue("preset", Entry(AUTO, "Auto", _ABOUT_AUTO, auto.choose), *PRESETS)


def start(
    preset: str,
    data: Dataset,
    dataset: str | Choice | None,
    detector: object = None,
    seed: int = 42,
    split: Any = None,
    within: bool = False,
) -> Experiment:
    """A `detector` takes the place of the preset's own. With `within`, `auto` measures rows within their groups."""
    if STARTS[preset].key != AUTO:
        made = from_preset(preset, data, dataset, detector or "gaussian")
        return made.but(seed=seed, split=split or made.split)
    usual = start("recommended", data, dataset, None, seed, split)  # which checks the seed and the split
    chosen = auto.choose(data, usual.dataset, usual.seed, usual.split if split else None, within)
    made = chosen.experiment.but(auto={"why": chosen.why, "rule": str(chosen.experiment.rule)})
    return with_detector(made, data, detector) if detector else made


def is_within_groups(experiment: Experiment) -> bool:
    return any(step.key == WITHIN_GROUP for step in experiment.steps)


def with_groups(experiment: Experiment, wanted: bool) -> Experiment:
    if is_within_groups(experiment) == wanted:
        return experiment
    others = [step for step in experiment.steps if step.key != WITHIN_GROUP]
    return experiment.but(steps=[WITHIN_GROUP, *others] if wanted else others)
