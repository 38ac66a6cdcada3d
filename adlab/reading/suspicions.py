"""What looks wrong in a table but is the user's to decide."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints
from adlab.core.wording import listing

_CODES = (-1.0, -9.0, -99.0, -200.0, -999.0, -9999.0, -99999.0, -999.25, -999.9, 999.0, 9999.0, 99999.0, 999999.0)


def missing_codes(features: pd.DataFrame) -> dict[float, list[str]]:
    """Finds numbers such as -999 that may stand for a missing value, each with the columns that hold it.

    Such a number is a column's smallest or largest value, and stands apart from the other values.
    """
    found: dict[float, list[str]] = {}
    for name, column in features.select_dtypes("number").items():
        values = _present(column.to_numpy())
        for code in {values.min(), values.max()}.intersection(_CODES) if len(values) else ():
            rest = column[column != code].dropna()
            if (column == code).sum() < 1 + (abs(code) < 200) or rest.nunique() < 3:
                continue
            apart = (rest - code).abs().min() > 2 * (rest.quantile(0.9) - rest.quantile(0.1))
            if apart or code < 0 <= rest.min():
                found.setdefault(float(code), []).append(str(name))
    return found


def _present(values: Floats) -> Floats:
    is_missing = np.isnan(values)
    return values[~is_missing] if is_missing.any() else values


def _gives_away(column: pd.Series, anomalous: pd.Series) -> bool:
    if column.dtype.kind == "f" and len(np.unique(_present(column.to_numpy()[:1000]))) > 2:
        values, is_anomaly = column.to_numpy(), anomalous.to_numpy()
        odd, usual = _present(values[is_anomaly]), _present(values[~is_anomaly])
        return len(odd) >= 5 and len(usual) > 0 and bool(odd.min() > usual.max() or odd.max() < usual.min())
    groups = anomalous.groupby(column).agg(["mean", "size"])
    by_chance = anomalous.mean() ** groups["size"]
    return bool(((groups["mean"] >= 0.98) & (groups["size"] >= 5) & (by_chance < 1e-4)).any())


def leaks(features: pd.DataFrame, labels: Ints) -> list[str]:
    """Features that give the label away, and the other 0/1 flags in a block of such features."""
    known = labels != UNKNOWN
    features = features if known.all() else features[known]
    anomalous = pd.Series(labels[known] == ANOMALY, features.index)
    if anomalous.all() or not anomalous.any():
        return []
    sure = np.array([_gives_away(column, anomalous) for _, column in features.items()], bool)
    if sure.sum() >= 2:
        is_flag = features.isin([0, 1]).all().to_numpy()
        blocks = np.cumsum(~is_flag)
        sure |= is_flag & (np.bincount(blocks, sure & is_flag)[blocks] >= 2)
    return list(features.columns[sure])


def leak_warning(names: Sequence[str]) -> str:
    if not names:
        return ""
    return f"{listing(names, 12)} may reveal the label. Ignore any that is known only after the outcome."
