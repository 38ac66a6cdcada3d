"""A signal just before and after one row, for the picture beside that row's reason."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from adlab.core.arrays import Ints
from adlab.experiment.fit import Fit
from adlab.experiment.pattern_fit import PatternFit
from adlab.explanation.pattern_reasons import signal_named

REACH = 60  # rows on each side, or more where the odd window is wider
_JUDGED_AS = {"total": "Rise of {} in one step", "angle": "Turn of {}"}


@dataclass(frozen=True)
class Surroundings:
    """One signal in the rows around a row.

    `table` has a line for each of the `rows`: its Time and Value, and with `patterns` also Expected, Low and High.
    `place` is the line of the row itself.
    """

    title: str
    rows: Ints
    place: int
    table: pd.DataFrame


def surroundings(fit: Fit, row: int, name: str) -> Surroundings | None:
    """One column's values around a row, within the row's own series. None for a column of text."""
    placed, column = fit.data.rows, fit.data.features[name]
    if placed.moments is None or not pd.api.types.is_numeric_dtype(column):
        return None
    timeline = placed.timeline
    place = int(np.argmax(timeline.order == row))
    reach = max(REACH, int(fit.judged().findings.width[row]) if isinstance(fit, PatternFit) else 0)
    near = slice(max(0, place - reach), place + reach + 1)
    rows = timeline.order[near][timeline.units[near] == timeline.units[place]]
    times = placed.clock if timeline.is_dated else placed.moments
    table = pd.DataFrame({"Time": times.iloc[rows].to_numpy(), "Value": column.iloc[rows].to_numpy(float)})
    title = name
    if isinstance(fit, PatternFit) and (signal := signal_named(fit.judged().place_of(row)[0], name)):
        table[["Value", "Expected", "Low", "High"]] = fit.kept(_band, name)[:, rows].T
        title = _JUDGED_AS.get(signal.kind, "{}").format(name)
    return Surroundings(title, rows, int(np.argmax(rows == row)), table)


def _band(fit: PatternFit, name: str) -> np.ndarray:
    return fit.judged().with_band(name)


def is_provisional(fit: Fit, row: int) -> bool:
    return isinstance(fit, PatternFit) and bool(fit.judged().provisional[row])
