"""New files to try a model on, made from rows that it was not trained on."""

import numpy as np
import pandas as pd

from adlab.core.arrays import sample_rows
from adlab.core.errors import AdlabError
from adlab.experiment.result import Result

UNCHANGED, MOVED = "example-unchanged.csv", "example-moved.csv"
MOST_ROWS = 2000
MOVED_BY = 3  # standard deviations


def unchanged(result: Result) -> pd.DataFrame:
    """Held-out rows, with the classes in the same proportion as in the whole dataset."""
    labels = result.data.labels
    others = np.setdiff1d(np.arange(len(labels)), result.fit.split.train)
    pool = others if len(others) else np.arange(len(labels))
    by_class = {label: pool[labels[pool] == label] for label in np.unique(labels[pool])}
    totals = {label: np.sum(labels == label) for label in by_class}
    share = min(len(rows) / totals[label] for label, rows in by_class.items())
    chosen = [sample_rows(rows, max(1, round(share * totals[label]))) for label, rows in by_class.items()]
    return result.data.table.iloc[np.sort(sample_rows(np.concatenate(chosen), MOST_ROWS))]


def movable(result: Result) -> str | None:
    """The first numeric feature that varies."""
    spreads = result.data.features.std(numeric_only=True)
    return next((str(name) for name, spread in spreads.items() if spread > 0), None)


def moved(result: Result) -> pd.DataFrame:
    """Returns the rows of `unchanged` with one column shifted, as if its sensor had drifted."""
    if (column := movable(result)) is None:
        raise AdlabError(f"{result.data.title} has no column of numbers to move. Choose another new file.")
    rows, values = unchanged(result).copy(), result.data.features[column]
    rows[column] = values[rows.index] + MOVED_BY * values.std()
    return rows


EXAMPLES = {UNCHANGED: unchanged, MOVED: moved}
