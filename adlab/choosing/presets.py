"""Recipes that fill in a whole experiment for some data."""

from dataclasses import dataclass, field

import numpy as np

from adlab.core.arrays import NORMAL
from adlab.core.catalogue import Catalogue, Entry
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.splits import ANOMALIES_FOR_THREE_PARTS, SPLITS
from adlab.experiment.value import Choice, Experiment, choose, key_and_params

RECIPE_FIELDS = ("split", "steps", "detector", "rule")
TWO_PARTS = "normal-only:validation=1"
ALL_ROWS_TRAIN = "unsupervised:train=1:validation=0"


@dataclass(frozen=True)
class Recipe:
    split: str
    steps: str
    rule: str
    tuned: dict[str, tuple[str, str]] = field(default_factory=dict)  # detector key -> its settings and its rule

    def detector_and_rule(self, detector: object) -> dict[str, object]:
        key, params = key_and_params(detector)
        settings, rule = self.tuned.get(key, (key, self.rule))
        return {"detector": {"key": key, "params": key_and_params(settings)[1] | params}, "rule": rule}


def chapter(data: Dataset) -> Recipe:
    tuned = {
        "gaussian": ("gaussian:combine=mean", "chapter-sweep"),
        "iforest": ("iforest:trees=200", "contamination:share=0.35"),
    }
    return Recipe("three-way:stratify=false", "chapter-log,row-minmax", "fewest-errors", tuned)


def recommended(data: Dataset) -> Recipe:
    normals = int((data.labels == NORMAL).sum())
    rule = "best-f1" if data.anomalies and normals else "contamination:share=0.01"
    if data.parts is not None:
        return Recipe("given", "standard", rule)
    if not data.anomalies or not normals:
        return Recipe(ALL_ROWS_TRAIN, "standard", rule)
    if data.anomalies >= ANOMALIES_FOR_THREE_PARTS:
        return Recipe("three-way", "standard", rule)
    # With some labels only, the unlabelled rows are the better training set.
    few_labels = data.labelled < len(data) / 2
    return Recipe("three-way:train=0.01:validation=0.99" if few_labels else TWO_PARTS, "standard", rule)


PRESETS: Catalogue[Entry[Recipe]] = Catalogue(
    "preset",
    Entry("chapter", "Chapter", "Follows the textbook chapter exactly, including its flaws.", chapter),
    Entry("recommended", "Recommended", "Gives a safe start on any data, with or without labels.", recommended),
)


def split_for(detector: object, usual: str | Choice) -> Choice:
    """A supervised detector keeps the training anomalies that the usual split leaves out."""
    split = choose(SPLITS, usual)
    if not DETECTORS[key_and_params(detector)[0]].supervised:
        return split
    if split == choose(SPLITS, TWO_PARTS) or split.params.get("validation") == 0.99:
        return choose(SPLITS, "three-way:train=0.5:validation=0.5:leak=1")
    if split.params.get("leak") == SPLITS["three-way"].param("leak").default:
        return choose(SPLITS, {"key": split.key, "params": {**split.params, "leak": 1.0}})
    return split


def _split_after(experiment: Experiment, usual: str, detector: object) -> Choice:
    """The split for another detector. One that the user set up stays."""
    splits = [choose(SPLITS, usual), experiment.split]
    if experiment.split.key == "three-way":
        leak = SPLITS["three-way"].param("leak").default
        splits.insert(1, choose(SPLITS, {"key": "three-way", "params": {**experiment.split.params, "leak": leak}}))
    plain = next(
        (split for split in splits if split_for(experiment.detector, split) == experiment.split), experiment.split
    )
    return split_for(detector, plain)


def from_preset(preset: str, data: Dataset, dataset: str | Choice | None, detector: object = "gaussian") -> Experiment:
    recipe = PRESETS[preset].build(data)
    fields = {
        "dataset": dataset,
        "file": data.source,
        "split": split_for(detector, recipe.split),
        "steps": recipe.steps,
    }
    return Experiment.parse(fields | recipe.detector_and_rule(detector))


def default_preset(dataset: str | Choice | None) -> str:
    return "chapter" if dataset and key_and_params(dataset)[0] == "wisconsin" else "recommended"


def usual_experiment(data: Dataset, dataset: Choice | None, detector: object = "gaussian") -> Experiment:
    return from_preset(default_preset(dataset), data, dataset, detector)


def is_unchanged(experiment: Experiment, preset: str, data: Dataset) -> bool:
    """Whether it is exactly what the preset gives for its detector."""
    made = from_preset(preset, data, experiment.dataset, experiment.detector.key)
    return all(getattr(made, name) == getattr(experiment, name) for name in RECIPE_FIELDS)


def possible_splits(data: Dataset) -> list[str]:
    """Those that leave rows to train on."""

    def works(key: str) -> bool:
        try:
            return len(SPLITS[key].build(data, np.random.default_rng(0), **SPLITS[key].complete({})).train) > 1
        except AdlabError:
            return False

    return [entry.key for entry in SPLITS if works(entry.key)]


def preset_of(experiment: Experiment, data: Dataset) -> str | None:
    """The preset whose split and steps the experiment has."""
    for preset in PRESETS:
        made = from_preset(preset.key, data, experiment.dataset)
        if (split_for(experiment.detector, made.split), made.steps) == (experiment.split, experiment.steps):
            return preset.key
    return None


def with_detector(experiment: Experiment, data: Dataset, detector: object) -> Experiment:
    """Another detector, set up as the preset would. A rule that the user chose stays if it can."""
    recipe = PRESETS[preset_of(experiment, data) or "recommended"].build(data)
    usual = experiment.but(**recipe.detector_and_rule(experiment.detector))
    changes = recipe.detector_and_rule(detector)
    if experiment.rule != usual.rule and experiment.rule.key not in ("manual", "chapter-sweep"):
        del changes["rule"]
    return experiment.but(**changes, split=_split_after(experiment, recipe.split, detector))


def portable(experiment: Experiment, data: Dataset) -> Experiment:
    """With a rule that still makes sense after the scores change scale."""
    if experiment.rule.key in ("manual", "chapter-sweep"):
        return experiment.but(rule=recommended(data).rule)
    return experiment
