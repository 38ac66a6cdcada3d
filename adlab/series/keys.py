"""Which rows form one series, where a file holds several: a machine, a sensor, or two keys together."""

from itertools import combinations

import numpy as np
import pandas as pd

from adlab.core.wording import listing
from adlab.series.timeline import Timeline, in_seconds

MOST_ROWS, MOST_CANDIDATES, FEWEST_ROWS_EACH = 50_000, 8, 10


def group_of(keys: pd.DataFrame) -> pd.Series:
    """Joins the key columns into one name for each row's series, such as “M1 / speed”."""
    if keys.shape[1] == 1:
        return keys.iloc[:, 0]
    first, *others = (cells.astype("str").str.removesuffix(".0").fillna("") for _, cells in keys.items())
    for cells in others:
        first = first + " / " + cells
    return first.rename(listing(keys.columns))


def find_keys(columns: pd.DataFrame, features: pd.DataFrame, moments: pd.Series) -> tuple[str, ...]:
    """Finds the one or two columns that say which series a row belongs to, or returns none.

    They must tell apart the rows that share a time, and the rows that they group must form series.
    """
    seconds = in_seconds(moments)
    rows = np.argsort(seconds, kind="stable")[:MOST_ROWS]
    stamps = pd.factorize(seconds[rows])[0]
    if stamps.max() + 1 > 0.8 * len(rows):
        return ()
    columns, features, moments = (each.iloc[rows].reset_index(drop=True) for each in (columns, features, moments))
    codes = {
        name: pd.factorize(cells, use_na_sentinel=False)[0]
        for name, cells in columns.items()
        if cells.dtype.kind != "f"
    }
    most = min(len(rows) / FEWEST_ROWS_EACH, 4 * np.bincount(stamps).max())
    candidates = [str(name) for name in codes if 2 <= codes[name].max() + 1 <= most]
    is_measured = {name: name in features and features[name].dtype.kind == "f" for name in candidates}
    candidates = sorted(candidates, key=lambda name: (is_measured[name], codes[name].max()))[:MOST_CANDIDATES]
    choices = [(name,) for name in candidates] + list(combinations(candidates, 2))
    for keys in sorted(choices, key=lambda keys: any(map(is_measured.get, keys))):
        units = pd.factorize(codes[keys[0]] * len(rows) + codes[keys[-1]])[0]
        if units.max() + 1 > most or len(np.unique(stamps * len(rows) + units)) < 0.98 * len(rows):
            continue
        signals = features.drop(columns=list(keys), errors="ignore").select_dtypes("number")
        if any(map(is_measured.get, keys)) and not _is_smoother_apart(signals, units):
            continue
        if Timeline(moments, pd.Series(units)).is_series(signals, signals.columns[signals.nunique() <= 2]):
            return tuple(name for name in columns if name in keys)
    return ()


def _is_smoother_apart(signals: pd.DataFrame, units: np.ndarray) -> bool:
    """Tells whether the signals change less from row to row when the rows are split by `units`.

    This rejects a column that only counts the readings within one second, since those belong to one series.
    """
    ranks = signals.iloc[:, :50].rank()
    return bool(ranks.groupby(units).diff().abs().mean().sum() < ranks.diff().abs().mean().sum())
