"""The order that a time column gives its rows."""

import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from adlab.core.arrays import Ints
from adlab.core.errors import AdlabError


def _readings(times: pd.Series) -> list[pd.Series]:
    """Each way to read all of the cells: as numbers, as ISO dates, or with the month or the day first."""
    if pd.api.types.is_numeric_dtype(times):
        return [times]
    if (iso := pd.to_datetime(times, format="ISO8601", errors="coerce", utc=True)).notna().all():
        return [iso]
    with warnings.catch_warnings(action="ignore"):
        forms = {guess_datetime_format(times.iloc[0], dayfirst=first) for first in (False, True)}
    readings = (pd.to_datetime(times, format=form, errors="coerce", utc=True) for form in forms if form)
    return [reading for reading in readings if reading.notna().all()]


def time_order(times: pd.Series) -> Ints:
    """A blank takes the time of the row above. Cells that are not dates leave the stored order."""
    as_stored, filled = np.arange(len(times)), times.ffill().bfill()
    orders = [reading.argsort(kind="stable").to_numpy() for reading in _readings(filled)] if filled.count() else []
    if not orders or any(np.array_equal(order, as_stored) for order in orders):
        return as_stored
    if not np.array_equal(orders[0], orders[-1]):
        raise AdlabError(
            f"Dates such as “{filled.iloc[0]}” in {times.name} can be read with the day or the month first, and the "
            "order differs. Sort the file by time, or write the year first."
        )
    return orders[0]
