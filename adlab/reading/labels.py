"""Which column is the label, and which of its values are anomalies."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from adlab.core.arrays import UNKNOWN, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import listing

MAX_CLASSES = 30
_SURE_NAMES = {"label", "labels", "anomaly", "anomalous", "outlier", "fraud", "failure", "attack", "diagnosis", "truth"}
_LIKELY_NAMES = {"class", "target", "y", "category", "status", "result", "outcome", "fault", "defect"}
_CLEAR_NORMAL = {"normal", "ok", "benign", "inlier", "healthy", "legit", "legitimate", "genuine", "nominal"}
_NORMAL = _CLEAR_NORMAL | {"0", "no", "n", "false", "negative", "good", "pass", "nein", "non"}
_ANOMALOUS = {"anomaly", "anomalous", "abnormal", "outlier", "fraud", "malignant", "yes", "y", "true", "bad", "fail"}
_UNKNOWN = {"unknown", "unsure", "unlabelled", "unlabeled", "-"}


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("([a-z])([A-Z])", r"\1 \2", name).lower())


def canonical(value: object) -> str:
    """So that 1, 1.0 and 1,0 are one label, and so are Yes and YES."""
    with suppress(ValueError):
        return f"{float(str(value).replace(',', '.')) + 0.0:.15g}"
    return str(value).strip().lower()


def classes_of(column: pd.Series) -> pd.Series:
    names = {value: canonical(value) for value in column.dropna().unique()}
    return column.map({value: name for value, name in names.items() if name not in _UNKNOWN}).astype("str")


def _evidence(name: str, column: pd.Series, is_last: bool, has_header: bool) -> int:
    if column.head(5000).nunique() > MAX_CLASSES:
        return 0
    shares, words = classes_of(column).value_counts(normalize=True), set(words_of(name))
    values = set(shares.index)
    familiar = values <= _NORMAL | _ANOMALOUS | {"1", "-1"} or values in ({"2", "4"}, {"1", "2"})
    has_majority = len(values) > 1 and shares.iloc[0] >= 0.5
    if words & _SURE_NAMES and (len(words) == 1 or familiar or values & _CLEAR_NORMAL):
        return 4
    if words & _LIKELY_NAMES and has_majority and (familiar or values & _CLEAR_NORMAL):
        return 3
    if is_last and has_majority and (values & _CLEAR_NORMAL or (words & _LIKELY_NAMES - {"y"})):
        return 2
    return int(is_last and len(values) == 2 and (not has_header or (familiar and shares.iloc[0] > 0.6)))


def guess_label(columns: Mapping[str, pd.Series], has_header: bool) -> str | None:
    names = list(columns)
    if len(names) < 2:
        return None
    evidence = {name: _evidence(name, columns[name], name == names[-1], has_header) for name in reversed(names)}
    best = max(evidence, key=evidence.__getitem__)
    return best if evidence[best] else None


def choose_anomalies(name: str, counts: pd.Series, wanted: Iterable[str] | None) -> tuple[str, ...]:
    """`counts` has the commonest class first."""
    values = list(counts.index)
    if len(values) > MAX_CLASSES:
        raise AdlabError(f"{name} has {len(values):,} different values, too many for a label. Choose another column.")
    if wanted is not None:
        chosen = tuple(dict.fromkeys(map(canonical, wanted)))
        if absent := [value for value in chosen if value not in values]:
            raise AdlabError(f"{name} has no value “{absent[0]}”. It has: {listing(values, MAX_CLASSES)}.")
        return chosen
    if _NORMAL.intersection(values):
        return tuple(value for value in values if value not in _NORMAL)
    if _ANOMALOUS.intersection(values) or values in (["1"], ["x"]):
        return tuple(value for value in values if value in _ANOMALOUS or len(values) == 1)
    return tuple(values[1:])


def as_labels(classes: pd.Series, anomalies: tuple[str, ...]) -> Ints:
    return np.where(classes.isna(), UNKNOWN, classes.isin(anomalies)).astype(np.int8)
