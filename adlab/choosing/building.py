"""The one way to an experiment: from a preset, the user's own choices and the data."""

from collections.abc import Mapping
from typing import Any

from adlab.choosing import auto
from adlab.choosing.changes import for_other_scores, with_detector, with_groups
from adlab.choosing.presets import AUTO, FIXED_PRESETS, from_preset
from adlab.core.catalogue import Catalogue, Entry
from adlab.datasets import Dataset
from adlab.datasets.knowledge import Knowledge
from adlab.experiment.informing import informed
from adlab.experiment.value import RECIPE_FIELDS, Choice, Experiment

_ABOUT_AUTO = "Chooses the steps and the detector for your data. With labels, it tries a few on the validation rows."
PRESETS: Catalogue[Entry[Any]] = Catalogue("preset", Entry(AUTO, "Auto", _ABOUT_AUTO, auto.choose), *FIXED_PRESETS)


def build(preset: str, choices: Mapping[str, Any], data: Dataset, dataset: str | Choice | None) -> Experiment:
    """Makes an experiment from a preset and the user's choices.

    `choices` may hold any field of an experiment, and `within` to measure each number against its own group.
    """
    fields = {name: value for name, value in choices.items() if name not in ("detector", "within")}
    if "knowledge" in choices:
        data = informed(Knowledge.parse(choices["knowledge"]), data)
    is_within = bool(choices.get("within"))
    if PRESETS[preset].key == AUTO:
        own = ["split"] if "split" in choices else []
        experiment = auto.choose(from_preset("recommended", data, dataset).but(**fields, own=own), data, is_within)
    else:
        experiment = from_preset(preset, data, dataset)
    if "detector" in choices:
        experiment = with_detector(experiment, data, choices["detector"])
    experiment = experiment.but(**fields)
    return with_groups(experiment, True) if is_within else experiment


def choices_in(experiment: Experiment) -> dict[str, Any]:
    """What `build` needs to make it again on other data, or from another preset."""
    own = experiment.own
    choices: dict[str, Any] = {name: getattr(experiment, name) for name in RECIPE_FIELDS if name in own}
    if "detector" in own and "settings" not in own:
        choices["detector"] = experiment.detector.key
    choices |= {name: getattr(experiment, name) for name in ("flag_when", "counts_all_rows")}
    return choices | {"within": "within" in own, "seed": experiment.seed, "costs": experiment.costs}


def chosen_again(experiment: Experiment, data: Dataset) -> Experiment:
    """Lets `auto` choose again for this data. All that is no part of the recipe stays."""
    choices = {name: value for name, value in choices_in(experiment).items() if name != "detector"}
    chosen = build(AUTO, choices | {"gap": experiment.gap}, data, experiment.dataset)
    recipe = {name: getattr(chosen, name) for name in (*RECIPE_FIELDS, "auto", "imitates")}
    return experiment.but(**recipe, own=experiment.own_without("detector", "settings"))


def with_picked_detector(experiment: Experiment, data: Dataset, key: str) -> Experiment:
    """Changes the detector. Going back to the detector that `auto` chose also brings back its settings."""
    if experiment.preset == AUTO and "steps" not in experiment.own:
        again = chosen_again(for_other_scores(experiment, data), data)
        if again.detector.key == key:
            return again
    return with_detector(experiment, data, key)
