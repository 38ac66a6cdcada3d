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
from adlab.experiment.fit import split_rows
from adlab.experiment.splits import ANOMALIES_FOR_THREE_PARTS, SPLITS
from adlab.experiment.value import Choice, Experiment, choose, key_and_params

AUTO = "auto"
USUAL_DETECTOR = "gaussian"
ALL_ROWS_TRAIN = "unsupervised:train=1:validation=0"
TWO_PARTS = "normal-only:validation=1"
HALVES_WITH_ANOMALIES = "three-way:train=0.5:validation=0.5:leak=1"
EARLY_PARTS_TRAIN = "by-run:validation=1"
# For a series with labels, in the order in which they are tried. The last ones give up the test rows.
SPLITS_IN_ORDER = [
    "in-order",
    *(
        f"in-order:train={train}:validation={validation}"
        for train, validation in ((0.4, 0.3), (0.3, 0.5), (0.6, 0.3), (0.1, 0.6), (0.6, 0.4), (0.3, 0.7), (0.1, 0.9))
    ),
]
SPLITS_BY_RUN = ["by-run", EARLY_PARTS_TRAIN, "by-run:train=0.1:validation=1"]
LEAST_NORMAL_SHARE = 0.2  # With fewer normal validation rows, flagging every row has nearly the best F1.
FAULTS_TO_TUNE_ON = 5  # Where the user's faults are the only labels, fewer are too few to hold some out.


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
        if choose(DETECTORS, detector).params.get("density"):  # a user's own density gets the Gaussian's method
            _, rule = self.tuned.get(USUAL_DETECTOR, (key, rule))
        fields: dict[str, object] = {
            "split": self.supervised_split if DETECTORS[key].supervised else self.split,
            "steps": self.steps,
            "detector": {"key": key, "params": key_and_params(settings)[1] | params},
            "rule": rule,
        }
        return {**fields, **self.in_time()} if DETECTORS[key].needs_series else fields


def in_time(data: Dataset, split: Choice | None = None) -> dict[str, str]:
    """Splits by time, unless a `split` is given. It uses the best F1 only if the validation rows have both classes."""
    faults = sum(stretch.kind == "fault" for stretch in data.knowledge.stretches)
    has_both_classes = data.anomalies and (data.labels == NORMAL).any()
    if not (has_both_classes and (data.uninformed.labelled or faults >= FAULTS_TO_TUNE_ON)):
        usual = ALL_ROWS_TRAIN if data.runs is None else EARLY_PARTS_TRAIN
        return {"split": str(split or usual), "rule": FOLLOW_MARKS if data.has_marks_of_both_kinds else CLEARLY_ODD}
    ways = [str(split)] if split else SPLITS_IN_ORDER if data.runs is None else SPLITS_BY_RUN
    balances = {way: _balance(way, data) for way in ways}
    best = max(ways, key=lambda way: balances[way])  # the first of equals
    return {"split": best, "rule": "best-f1" if balances[best] else CLEARLY_ODD}


def _balance(way: str, data: Dataset) -> int:
    """2 if the validation rows can judge, 1 if they hold both classes but few normal rows, and otherwise 0."""
    labels = data.labels[split_rows(choose(SPLITS, way), data, 0).validation]
    normals, anomalies = np.sum(labels == NORMAL), np.sum(labels == ANOMALY)
    return 0 if not (normals and anomalies) else 2 if normals >= LEAST_NORMAL_SHARE * (normals + anomalies) else 1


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
