"""A reviewer's marks beside a result: which rows have one, and which figures rest on them."""

from copy import copy
from dataclasses import replace

import numpy as np

from adlab.core.arrays import UNKNOWN, Ints
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.fit import Fit, split_rows
from adlab.experiment.parts import Parts
from adlab.experiment.value import Experiment, Mark
from adlab.reading.choices import Source


def all_marks(experiment: Experiment) -> dict[int, Mark]:
    """The reviewer's marks, together with those that are used as labels.

    A mark that is in use counts even if the reviewer's own list lacks it, as in a call from Python.
    """
    marks: dict[int, Mark] = dict(experiment.marks)
    for row, mark in experiment.knowledge.marks.items():
        marks.setdefault(row, mark)
    return marks


def mark_text(experiment: Experiment, row: int) -> str:
    """A row's mark and comment, such as “Marked normal: a test run”. Empty if it has neither."""
    mark = experiment.marks.get(row) or experiment.knowledge.marks.get(row)
    return ": ".join(filter(None, [mark and f"Marked {mark}", experiment.comments.get(row)]))


def check_same_rows(experiment: Experiment, data: Dataset) -> None:
    """Refuses to use marks as labels if the file is now read in another way.

    Marks are kept by row number, so they would label other records.
    """
    if not (experiment.knowledge.marks and experiment.file and data.source):
        return
    for name in ("separator", "sheet", "header", "keep_totals"):
        then, now = (_in_force(name, source) for source in (experiment.file, data.source))
        if then is not None and then != now:
            raise AdlabError(
                f"This experiment uses marks as labels, and another “{name}” would move them to other rows. "
                "Read the file as the experiment does, or change the reading in the dashboard, where marks follow."
            )


def _in_force(name: str, source: Source) -> object:
    chosen = getattr(source.reading, name)
    return getattr(source.guesses, name, None) if chosen is None else chosen


def hand_picked(fit: Fit) -> Ints:
    """The rows whose marks are used as labels."""
    if fit.data.marked is None:
        return np.empty(0, int)
    return fit.split.validation[fit.data.marked[fit.split.validation] != UNKNOWN]


def tunes_on_marks_alone(fit: Fit) -> bool:
    return 0 < len(hand_picked(fit)) == len(fit.tuning_rows)


def hand_picked_note(fit: Fit, words: Words = TECHNICAL) -> str:
    """A warning that the figures rest on hand-picked rows. Empty if there are none."""
    picked = len(hand_picked(fit))
    if not picked:
        return ""
    if tunes_on_marks_alone(fit):
        return (
            f"These figures rest on {words.count(picked, 'hand-picked')} alone, "
            f"and do not hold for the other {words.rows}."
        )
    return (
        f"These figures include {words.count(picked, 'hand-picked')}, so they may not hold for the other {words.rows}."
    )


def without_marks(fit: Fit) -> Fit:
    """The same scores, with the data's own labels and the validation rows that the split drew. It is for judging."""
    if not len(hand_picked(fit)):
        return fit
    prepared = fit.prepared
    drawn = split_rows(prepared.way_to_split, replace(prepared.given_data, marked=None), fit.seed)
    unmarked = copy(fit)
    unmarked.data, unmarked.split = prepared.given_data, replace(fit.split, validation=drawn.validation)
    unmarked.parts = Parts(unmarked.split, unmarked.data.labels)
    unmarked.forget()
    return unmarked
