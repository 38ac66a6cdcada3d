"""The arrays that a detector sees, for someone who writes their own."""

from typing import NamedTuple

from adlab.api.loading import Data, load
from adlab.choosing.building import build
from adlab.choosing.presets import usual_preset
from adlab.core.arrays import Floats, Ints
from adlab.datasets import Dataset
from adlab.experiment.fit import Prepared


class Arrays(NamedTuple):
    """The rows for a detector of your own. In `y_validation`, 1 is an anomaly, 0 is normal and -1 is unknown."""

    X_train: Floats
    X_validation: Floats
    y_validation: Ints


def prepare(
    data: Data | Dataset,
    *,
    preset: str | None = None,
    steps: str | None = None,
    split: str | None = None,
    seed: int = 42,
) -> Arrays:
    """The training and validation rows after the steps, as `run` hands them to a detector of your own.

    data: A dataset's key, a file, a data frame, an array or a `Dataset`.
    preset: The recipe that sets the split and the steps.
    steps: The keys of preprocessing steps in place of the recipe's, joined by commas.
    split: The key of a split in place of the recipe's.
    seed: Seeds the split.
    """
    dataset = data if isinstance(data, Dataset) else load(data)
    choices = {
        name: value for name, value in {"steps": steps, "split": split, "seed": seed}.items() if value is not None
    }
    prepared = Prepared.of(build(preset or usual_preset(dataset.key), choices, dataset, dataset.key or None), dataset)
    preparation, rows = prepared.preparation, prepared.split.validation
    validation = preparation.transform(prepared.coded[rows]) if len(rows) else preparation.prepared_train[:0]
    return Arrays(preparation.prepared_train, validation, dataset.labels[rows])
