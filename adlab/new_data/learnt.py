"""The part of a model file that holds what `patterns` has learnt. It is not fitted again, so its size has no cost."""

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
    # The extremes and one row of each category keep true what New data says of the training range.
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
    """Scoring the history once shows that the parts fit together."""
    learnt = Learnt(_AS_JSON.validate_json(raw), scores, data.kept_rows.take(np.arange(history)))
    learnt.patterns.findings(learnt.history)
    return learnt
