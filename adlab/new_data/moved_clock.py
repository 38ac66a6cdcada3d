"""Notices that the daily pattern of new rows has moved by an hour, as it does in UTC when summer time begins."""

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset

MOST_ROWS, MOST_SIGNALS, FEWEST_HOURS = 50_000, 20, 48


def moved_clock_note(old: Dataset, new: Dataset) -> str:
    if old.time is None or new.time is None or not old.is_series or not old.rows.timeline.is_dated:
        return ""
    names = [name for name in old.features.select_dtypes("number") if name in new.features][:MOST_SIGNALS]
    try:
        before, after = _by_hour(old, names), _by_hour(new, names)
    except AdlabError:  # the new dates can be read in two ways
        return ""
    if before is None or after is None:
        return ""
    misfit = {hours: ((after - np.roll(before, hours, axis=0)) ** 2).mean(axis=0) for hours in (-2, -1, 0, 1, 2)}
    for hours, word in ((-1, "earlier"), (1, "later")):
        # The moved day must fit closely, and far better than any other.
        others = np.min([misfit[other] for other in misfit if other != hours], axis=0)
        moved = (misfit[hours] < 0.4 * others) & (misfit[hours] < 0.1 * before.var(axis=0))
        if moved.any():
            return (
                f"The daily pattern of {names[int(moved.argmax())]} has moved by an hour: it comes {word} than in the "
                "training rows. This happens when summer time begins or ends. Set the training file's time zone on "
                "Data, or train with --timezone, such as --timezone Europe/Berlin."
            )
    return ""


def _by_hour(data: Dataset, names: list[str]) -> np.ndarray | None:
    """Returns each signal's usual day: its median in each of the 24 hours, minus the mean of those medians.

    It returns None if the rows have no dates, or cover less than two whole days.
    """
    if not data.rows.timeline.is_dated:
        return None
    rows = data.order[-MOST_ROWS:]
    clock: pd.Series = data.rows.clock.iloc[rows]
    medians = data.features[names].iloc[rows].groupby(clock.dt.hour.to_numpy()).median()
    if len(medians) < 24 or clock.dt.floor("h").nunique() < FEWEST_HOURS:
        return None
    return (medians - medians.mean()).to_numpy()
