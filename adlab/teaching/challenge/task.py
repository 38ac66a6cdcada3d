"""A round's rows, and how an entry is scored on them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, NORMAL, TEST, TRAIN, UNKNOWN, VALIDATION, Flags, Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.datasets.sampling import capped
from adlab.detectors import TYPED_RULE
from adlab.evaluation.sweep import Sweep
from adlab.experiment.evaluate import evaluate
from adlab.experiment.informing import informed
from adlab.experiment.queue import queue_for
from adlab.experiment.splits import SPLITS, three_way
from adlab.experiment.value import Experiment, choose
from adlab.language.typed_rule import read_rule
from adlab.reading.choices import Reading
from adlab.reading.table import find_column, read

LABEL, ROW = "Is anomaly", "Row ID"
FEWEST_OF_A_CLASS = 10
MOST_ROWS = 20_000


@dataclass(frozen=True)
class RoundRows:
    """The training and test rows of a round. They are all that students may see."""

    train: pd.DataFrame
    test: pd.DataFrame


@dataclass(frozen=True)
class HiddenLabels:
    anomalous: Flags
    public: Flags

    def roc_aucs(self, scores: Floats) -> tuple[float, float]:
        public, private = (
            Sweep.of(scores[part], self.anomalous[part] * 1).roc_auc for part in (self.public, ~self.public)
        )
        if public is None or private is None:
            raise AdlabError("ROC-AUC is undefined in this round, because one of its boards holds only one class.")
        return public, private


def deal(data: Dataset, secret: int) -> tuple[RoundRows, HiddenLabels]:
    """Divides a dataset into a round's rows and its hidden labels.

    Half of the rows train, a fifth make the public board, and the rest the private one.
    Only features are handed out, in an order that the secret sets, as IDs or positions could give labels away.
    """
    data = capped(data, MOST_ROWS)
    if min(data.anomalies, np.sum(data.labels == NORMAL)) < FEWEST_OF_A_CLASS:
        raise AdlabError(f"A round needs at least {FEWEST_OF_A_CLASS} labelled anomalies, and as many normal rows.")
    rng = np.random.default_rng([secret, 1])
    split = three_way(data, rng, train=0.5, validation=0.2, leak=1, stratify=True)
    train, test = rng.permutation(split.train), rng.permutation(np.append(split.validation, split.test))
    features = data.features.rename(columns={name: f"{name} (original)" for name in (LABEL, ROW)})
    labels = pd.array(np.where(data.labels == UNKNOWN, np.nan, data.labels)[train], "Int8")
    training, testing = (features.iloc[rows].reset_index(drop=True) for rows in (train, test))
    testing.insert(0, ROW, np.arange(1, len(test) + 1))
    return RoundRows(training.assign(**{LABEL: labels}), testing), HiddenLabels(
        data.labels[test] == ANOMALY, np.isin(test, split.validation)
    )


def scores_by_experiment(rows: RoundRows, experiment: Experiment) -> Floats:
    """Scores the round's test rows with an experiment's steps and detector.

    They are trained on the training rows that are not known anomalies.
    What the user knows applies too, apart from marks and causes, which belong to the rows of their own table.
    """
    known = rows.train[LABEL].fillna(UNKNOWN).to_numpy(np.int8)
    features = pd.concat([rows.train.drop(columns=LABEL), rows.test.drop(columns=ROW)], ignore_index=True)
    labels = np.append(known, np.full(len(rows.test), UNKNOWN, np.int8))
    parts = np.append(np.where(known == ANOMALY, VALIDATION, TRAIN), np.full(len(rows.test), TEST))
    data = Dataset("Round", features, features, labels, parts=parts)
    knowledge = experiment.knowledge.but(marks={}, causes=(), stretches=())
    entered = experiment.but(split=choose(SPLITS, "given"), marks={}, knowledge=knowledge, imitates=None)
    try:
        data = informed(knowledge, data)
        if entered.detector.key == TYPED_RULE:
            read_rule(entered.flag_when, data, is_strict=False)
    except AdlabError as error:
        raise AdlabError(
            f"Your rule, or what you told adlab on Data, does not fit this round's rows. {error}"
        ) from error
    with queue_for([entered], data).turn():
        run = evaluate(entered, data, "test")
    return run.result.scores[run.result.fit.split.test]


def _id_column(values: pd.DataFrame) -> str | None:
    """Finds the column of row IDs by its name, or else takes the one that pandas writes for its index."""
    names = {re.sub(r"[\W_]", "", name).lower(): name for name in values}
    named = next((names[key] for key in ("rowid", "row", "id", "index") if key in names), None)
    first = values.columns[0]
    return named or (first if values.shape[1] > 1 and re.fullmatch(r"Column 1|Unnamed: 0", first) else None)


def scores_from_file(raw: bytes, name: str, size: int) -> Floats:
    """Reads the scores that a student hands in.

    It takes the column named anomaly_score or score, or the only one. Rows are matched by their ID if there is one.
    """
    values = read(raw, name, Reading()).values
    row = _id_column(values)
    others = [column for column in values if column != row]
    column = find_column("anomaly_score", others) or find_column("score", others) or (len(others) == 1 and others[0])
    if not column:
        raise AdlabError("Name the column of scores “score”, or leave the other columns out.")
    if len(values) != size:
        raise AdlabError(f"The file has {count(len(values), 'row')}, and the round has {size:,} test rows.")
    if values[column].dtype.kind != "f" or values[column].isna().any():
        raise AdlabError(f"Every row needs a number in {column}.")

    def counts_rows(name: str) -> bool:
        return set(values[name]) in (set(range(size)), set(range(1, size + 1)))

    if row and not counts_rows(row):
        raise AdlabError(f"{row} must hold each number from 1 to {size:,} once.")
    if not row and (unknown := [name for name in others if name != column and counts_rows(name)]):
        raise AdlabError(f"{unknown[0]} looks like the rows' IDs. If it is, name it “{ROW}”. If not, leave it out.")
    return (values.sort_values(row) if row else values)[column].to_numpy()
