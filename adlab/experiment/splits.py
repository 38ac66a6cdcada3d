"""The catalogue of ways to divide rows. Unlabelled rows can train, and count in no figure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from adlab.core.arrays import ANOMALY, NORMAL, TEST, TRAIN, UNKNOWN, VALIDATION, Ints
from adlab.core.catalogue import Catalogue, Entry, Param
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset

ANOMALIES_FOR_THREE_PARTS = 10


@dataclass(frozen=True)
class Split:
    train: Ints
    validation: Ints
    test: Ints

    @property
    def named(self) -> dict[str, Ints]:
        return {"train": self.train, "validation": self.validation, "test": self.test}


@dataclass(frozen=True)
class SplitEntry(Entry[Split]):
    shuffles: bool = True
    keeps_time: bool = False  # whether later rows are held out from earlier ones


def _cut(rows: Ints, train: float, validation: float) -> list[Ints]:
    if train + validation > 1 + 1e-9:
        raise AdlabError("The training and validation shares add up to more than 1. Lower one of them.")
    first = int(train * len(rows) + 1e-9)
    second = len(rows) if train + validation > 1 - 1e-9 else first + int(validation * len(rows) + 1e-9)
    return np.split(rows, [first, second])


def _join(*groups: list[Ints]) -> list[Ints]:
    return [np.sort(np.concatenate(part)) for part in zip(*groups, strict=True)]


def _shuffled(data: Dataset, label: int, rng: Generator) -> Ints:
    return rng.permutation(np.flatnonzero(data.labels == label))


def three_way(data: Dataset, rng: Generator, train: float, validation: float, leak: float, stratify: bool) -> Split:
    if stratify:
        parts = _join(*(_cut(_shuffled(data, label, rng), train, validation) for label in (NORMAL, ANOMALY)))
    else:
        parts = _cut(rng.permutation(np.flatnonzero(data.labels != UNKNOWN)), train, validation)
    normal, odd = (parts[0][data.labels[parts[0]] == label] for label in (NORMAL, ANOMALY))
    # Isolation Forest samples rows by position, so this order is part of the chapter's result.
    train_rows = [normal, odd[rng.random(len(odd)) < leak], np.flatnonzero(data.labels == UNKNOWN)]
    return Split(np.concatenate(train_rows), parts[1], parts[2])


def normal_only(data: Dataset, rng: Generator, train: float, validation: float) -> Split:
    if not np.any(data.labels == NORMAL):
        raise AdlabError("The normal-only split needs rows labelled normal. Use the unsupervised split.")
    normal = _cut(_shuffled(data, NORMAL, rng), train, (1 - train) * validation)
    return Split(*_join(normal, _cut(_shuffled(data, ANOMALY, rng), 0, validation)))


def unsupervised(data: Dataset, rng: Generator, train: float, validation: float) -> Split:
    return Split(*_join(_cut(rng.permutation(len(data)), train, min(validation, 1 - train))))


def in_order(data: Dataset, rng: Generator, train: float, validation: float) -> Split:
    return Split(*_cut(data.order, train, validation))


def by_run(data: Dataset, rng: Generator, train: float, validation: float) -> Split:
    """Trains on the start of each run, and gives the rest of that run to validation or to test.

    The rest is not cut again, because a fault tends to fill the middle of a run.
    """
    if data.runs is None:
        raise AdlabError("This split needs several files as runs of one machine. Choose another split.")
    runs = pd.factorize(data.runs)[0][data.order]
    parts = []
    for run in range(runs.max() + 1):
        validates = np.ceil((run + 1) * validation - 1e-9) > np.ceil(run * validation - 1e-9)
        parts.append(_cut(data.order[runs == run], train, 1 - train if validates else 0))
    return Split(*_join(*parts))


def no_training(data: Dataset, rng: Generator, validation: float) -> Split:
    """Splits into validation and test rows only, for scores that come with the table.

    The validation rows stand in where training rows are asked for.
    """
    tuned, _, test = _join(*(_cut(_shuffled(data, label, rng), validation, 0) for label in (NORMAL, ANOMALY)))
    return Split(np.setdiff1d(np.arange(len(data)), test), tuned, test)


def dte_paper(data: Dataset, rng: Generator) -> Split:
    normal = np.flatnonzero(data.labels == NORMAL)
    train = normal[: round(len(normal) / 2)]
    return Split(train, train[:0], np.setdiff1d(np.arange(len(data)), train))


def given(data: Dataset, rng: Generator) -> Split:
    if data.parts is None:
        raise AdlabError(f"{data.title} brings no split of its own. Choose another split.")
    return Split(*(np.flatnonzero(data.parts == part) for part in (TRAIN, VALIDATION, TEST)))


_TRAIN = Param("train", "Training share", 0.6, 0.01, 1.0)
_VALIDATION = Param("validation", "Validation share", 0.2, 0.0, 0.99)

SPLITS = Catalogue(
    "split",
    SplitEntry(
        "three-way",
        "Three-way",
        "Shuffles into training, validation and test rows, and keeps most anomalies out of training.",
        three_way,
        (
            _TRAIN,
            _VALIDATION,
            Param("leak", "Share of training anomalies kept", 0.1, 0.0, 1.0),
            Param("stratify", "Same anomaly share in each part", True),
        ),
    ),
    SplitEntry(
        "normal-only",
        "Normal only",
        "Trains on some of the normal rows. "
        "The other normal rows and all anomalies are used for validation or testing.",
        normal_only,
        (
            Param("train", "Share of normal rows used for training", 0.5, 0.01, 0.99),
            Param("validation", "Share of the rest used for validation", 0.5, 0.0, 1.0),
        ),
    ),
    SplitEntry(
        "unsupervised",
        "Unsupervised",
        "Chooses training rows without looking at labels, so the training rows include anomalies.",
        unsupervised,
        (_TRAIN, _VALIDATION),
    ),
    SplitEntry(
        "in-order",
        "In order",
        "Uses the earliest rows for training, the next for validation, and the latest for testing. "
        "The order comes from the time column, or else from the file.",
        in_order,
        (_TRAIN, _VALIDATION),
        shuffles=False,
        keeps_time=True,
    ),
    SplitEntry(
        "by-run",
        "By run",
        "Trains on the early part of each run. The rest of each run is used for validation or for testing, in turn.",
        by_run,
        (
            Param("train", "Share of each run used for training", 0.3, 0.01, 0.99),
            Param("validation", "Share of the runs used for validation", 0.5, 0.0, 1.0),
        ),
        shuffles=False,
        keeps_time=True,
    ),
    SplitEntry(
        "dte-paper",
        "As in the DTE paper",
        "Trains on the first half of the normal rows, unshuffled. Use it only to reproduce published figures.",
        dte_paper,
        shuffles=False,
    ),
    SplitEntry(
        "given", "As given", "Uses the training and validation rows that the file names.", given, shuffles=False
    ),
    unlisted=[
        SplitEntry(
            "no-training",
            "No training",
            "Sets no rows aside for training, because the scores come with the table. Any other rows are test rows.",
            no_training,
            (Param("validation", "Validation share", 1.0, 0.05, 1.0),),
        )
    ],
)


def possible_splits(data: Dataset) -> list[str]:
    """The keys of the splits that work on this data and leave rows to train on."""

    def works(entry: SplitEntry) -> bool:
        try:
            return len(entry.build(data, np.random.default_rng(0), **entry.complete({})).train) > 1
        except AdlabError:
            return False

    return [entry.key for entry in SPLITS if works(entry)]
