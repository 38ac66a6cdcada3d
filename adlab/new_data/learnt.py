"""Saves and loads what the detector `patterns` has learnt, as a part of a model file.

This detector is not fitted again on loading, so the model needs only some of the rows.
"""

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from adlab.core.arrays import Floats, Ints, sample_rows
from adlab.datasets import Dataset
from adlab.detectors.patterns import Patterns
from adlab.experiment.pattern_fit import Learnt, PatternFit

MEMBER = "patterns.json"
SAMPLE_ROWS = 5000  # of the training rows, to compare a new file with
_AS_JSON = TypeAdapter(Patterns)


def rows_to_keep(fit: PatternFit) -> tuple[Ints, Ints]:
    """The last rows of each series, from which a new file may go on, and a sample of the training rows."""
    timeline, train = fit.data.rows.timeline, fit.split.train
    last = pd.Series(timeline.order).groupby(timeline.units).tail(fit.patterns.memory).to_numpy()
    numbers = fit.data.features.select_dtypes("number")
    # Keep the extremes and one row of each category, so that the page New data knows the whole training range.
    extremes = [
        train[pick(column.to_numpy()[train])]
        for _, column in numbers.items()
        if column.iloc[train].count()
        for pick in (np.nanargmin, np.nanargmax)
    ]
    texts = fit.data.features.drop(columns=numbers.columns)
    kinds = [row for _, column in texts.items() for row in train[~column.iloc[train].duplicated()]]
    return last, np.union1d(sample_rows(train, SAMPLE_ROWS), np.array([*extremes, *kinds], int))


def dumps(fit: PatternFit) -> bytes:
    return _AS_JSON.dump_json(fit.patterns)


def loads(raw: bytes, data: Dataset, scores: Floats, history: int) -> Learnt:
    """Reads the saved patterns. It scores the history once, to check that the parts of the file fit together."""
    learnt = Learnt(_AS_JSON.validate_json(raw), scores, data.kept_rows.take(np.arange(history)))
    learnt.patterns.findings(learnt.history)
    return learnt
