"""The fixed presets. Each gives a whole recipe for some data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from adlab.core.arrays import ANOMALY, NORMAL
from adlab.core.catalogue import Catalogue, Entry
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.evaluation.rules import CLEARLY_ODD, FOLLOW_MARKS
from adlab.experiment.splits import ANOMALIES_FOR_THREE_PARTS, in_order
from adlab.experiment.value import Choice, Experiment, key_and_params

AUTO = "auto"
USUAL_DETECTOR = "gaussian"
ALL_ROWS_TRAIN = "unsupervised:train=1:validation=0"
TWO_PARTS = "normal-only:validation=1"
HALVES_WITH_ANOMALIES = "three-way:train=0.5:validation=0.5:leak=1"


@dataclass(frozen=True)
class Recipe:
    """`supervised_split` keeps the training anomalies that `split` leaves out, for a detector that learns from them."""

    split: str
    supervised_split: str
    steps: str
    rule: str
    tuned: dict[str, tuple[str, str]] = field(default_factory=dict)  # detector key -> its settings and its rule
    in_time: Callable[[], dict[str, str]] = dict  # the split and the rule for a detector that needs a series

    def fields(self, detector: object) -> dict[str, object]:
        key, params = key_and_params(detector)
        settings, rule = self.tuned.get(key, (key, self.rule))
        return {
            "split": self.supervised_split if DETECTORS[key].supervised else self.split,
            "steps": self.steps,
            "detector": {"key": key, "params": key_and_params(settings)[1] | params},
            "rule": rule,
        } | (self.in_time() if DETECTORS[key].needs_series else {})


def in_time(data: Dataset) -> dict[str, str]:
    """Splits by time. It uses the best F1 only if the validation rows have both classes."""
    if not (data.anomalies and (data.labels == NORMAL).any() and data.uninformed.labelled):
        return {"split": ALL_ROWS_TRAIN, "rule": FOLLOW_MARKS if data.has_marks_of_both_kinds else CLEARLY_ODD}
    validation = data.labels[in_order(data, np.random.default_rng(0), 0.6, 0.2).validation]
    return {"split": "in-order", "rule": "best-f1" if ANOMALY in validation and NORMAL in validation else CLEARLY_ODD}


def chapter(data: Dataset) -> Recipe:
    tuned = {
        "gaussian": ("gaussian:combine=mean", "chapter-sweep"),
        "iforest": ("iforest:trees=200", "contamination:share=0.35"),
    }
    split = "three-way:stratify=false"
    return Recipe(split, f"{split}:leak=1", "chapter-log,row-minmax", "fewest-errors", tuned, partial(in_time, data))


def recommended(data: Dataset) -> Recipe:
    has_both_classes = bool(data.anomalies and (data.labels == NORMAL).any())
    if data.parts is not None:
        splits = "given", "given"
    elif not has_both_classes:
        splits = ALL_ROWS_TRAIN, ALL_ROWS_TRAIN
    elif data.anomalies >= ANOMALIES_FOR_THREE_PARTS:
        splits = "three-way", "three-way:leak=1"
    elif data.labelled < len(data) / 2:  # the unlabelled rows are then the better training set
        splits = "three-way:train=0.01:validation=0.99", HALVES_WITH_ANOMALIES
    else:
        splits = TWO_PARTS, HALVES_WITH_ANOMALIES
    without_labels = FOLLOW_MARKS if data.has_marks_of_both_kinds else "contamination:share=0.01"
    rule = "best-f1" if has_both_classes else without_labels
    return Recipe(*splits, "standard", rule, in_time=partial(in_time, data))


FIXED_PRESETS: Catalogue[Entry[Recipe]] = Catalogue(
    "preset",
    Entry("chapter", "Chapter", "Follows the textbook chapter exactly, including its flaws.", chapter),
    Entry("recommended", "Recommended", "Gives a safe start on any data, with or without labels.", recommended),
)


def usual_preset(dataset: str | Choice | None) -> str:
    return "chapter" if dataset and key_and_params(dataset)[0] == "wisconsin" else "recommended"


def from_preset(
    preset: str, data: Dataset, dataset: str | Choice | None, detector: object = USUAL_DETECTOR
) -> Experiment:
    recipe = FIXED_PRESETS[preset].build(data).fields(detector)
    origin = {"dataset": dataset, "file": data.source, "knowledge": data.knowledge, "preset": preset}
    return Experiment.parse(origin | recipe)
