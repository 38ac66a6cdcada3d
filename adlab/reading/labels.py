"""Which column is the label, and which of its values are anomalies."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from adlab.core.arrays import UNKNOWN, Ints
from adlab.core.errors import AdlabError
from adlab.core.wording import listing

MAX_CLASSES = 30
MAX_CLASSES_BESIDE_NORMAL = 1000
WEAK = 1  # the evidence when only a column's place and values suggest a label, and no word does
_SURE_NAMES = {"label", "labels", "anomaly", "anomalous", "outlier", "fraud", "failure", "attack", "diagnosis", "truth"}
_LIKELY_NAMES = {"class", "target", "y", "category", "status", "result", "outcome", "fault", "defect"}
_CLEAR_NORMAL = {"normal", "ok", "benign", "inlier", "healthy", "legit", "legitimate", "genuine", "nominal"}
_NORMAL = _CLEAR_NORMAL | {"0", "no", "n", "false", "negative", "good", "pass", "nein", "non"}
_ANOMALOUS = {"anomaly", "anomalous", "abnormal", "outlier", "fraud", "malignant", "yes", "y", "true", "bad", "fail"}
_UNKNOWN = {"unknown", "unsure", "unlabelled", "unlabeled"}
_DASH = "-"
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")  # as in camelCase
_FLAG_NAMES = {"flag", "alarm", "alert", "incident", "class", "target", "outcome", "fault", "defect"}
_FAMILIAR = _NORMAL | _ANOMALOUS | {"1", "-1"}
_VERDICT_WORDS = _SURE_NAMES - {"diagnosis"} | {"changepoint"}
_FILLERS = {"is", "has", "flag", "flagged", "predicted", "pred", "true", "ground", "suspected", "detected"}
_TWIN_WORDS = _SURE_NAMES | _LIKELY_NAMES | {"type", "cause", "reason", "kind", "mode"}


def words_of(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", name).lower())


def canonical(value: object) -> str:
    """Returns one spelling for a label value, so that 1, 1.0 and 1,0 are equal, and so are Yes, YES and “yes.”."""
    with suppress(ValueError):
        return f"{float(str(value).replace(',', '.')) + 0.0:.15g}"
    return str(value).strip().lower().removesuffix(".") or "."


def commonest_first(classes: pd.Series) -> pd.Series:
    return classes.value_counts().sort_index().sort_values(ascending=False, kind="stable")


def _dash_is_normal(counts: pd.Series) -> bool:
    """Tells whether a dash means normal in this column, as in logs that write a dash where there is no alert.

    The dash must be the commonest value. If another value says normal, or the classes are numbers, it is a blank.
    """
    others = set(counts.index) - {_DASH}
    numbered = len(others) > 1 and _are_numbers(others)
    return bool(others) and counts.idxmax() == _DASH and not (others & _NORMAL or numbered)


def _class_names(values: pd.Index, counts: Ints) -> pd.Series:
    """The class of each of a column's different values. It is missing where the value says “unknown”."""
    names = pd.Series([canonical(value) for value in values], dtype="str")
    unknown = _UNKNOWN if _dash_is_normal(pd.Series(counts).groupby(names).sum()) else _UNKNOWN | {_DASH}
    return names.mask(names.isin(unknown))


def classes_of(column: pd.Series) -> pd.Series:
    codes, values = pd.factorize(column)
    names = _class_names(values, np.bincount(codes[codes >= 0], minlength=len(values)))
    return pd.Series(names.array.take(codes, allow_fill=True), column.index, name=column.name)


def _class_shares(column: pd.Series) -> pd.Series:
    """Returns each class's share of the labelled rows, the commonest class first."""
    found = column.value_counts()
    counts = found.to_numpy(np.int64)
    totals = pd.Series(counts).groupby(_class_names(found.index, counts)).sum()
    return totals.sort_values(ascending=False) / totals.sum()


def is_label_name(name: str) -> bool:
    return name.lower() in _SURE_NAMES


def hints_at_label(name: str) -> bool:
    return not (_SURE_NAMES | _LIKELY_NAMES).isdisjoint(words_of(name))


def _holds_label_word(name: str) -> bool:
    """Tells whether a name holds a word such as “label”, also inside a longer word, as in Labelb or isfraud."""
    return any(word in name.lower() for word in _SURE_NAMES)


def _are_numbers(values: Iterable[str]) -> bool:
    return all(value.lstrip("-").isdigit() for value in values)


def may_be_label(name: str, column: pd.Series, is_last: bool, has_header: bool) -> bool:
    """Whether a column that was not taken for the label is worth a question."""
    first = column.head(5000)
    if not has_header:
        return name == "Column 1" and 2 <= first.nunique() <= min(10, len(first) / 5)
    if not (is_last or hints_at_label(name) or _holds_label_word(name)) or first.nunique() > MAX_CLASSES:
        return False
    shares = _class_shares(column)
    return len(shares) == 2 and (_are_numbers(shares.index) or set(shares.index) <= _FAMILIAR or shares.iloc[0] >= 0.8)


def _says_normal(values: Iterable[str]) -> bool:
    return bool((_CLEAR_NORMAL | {_DASH}).intersection(values))


def evidence(name: str, column: pd.Series, is_last: bool, has_header: bool) -> int:
    """How strongly a column's name, values and place say that it is the label, from 0 to 4."""
    words = set(words_of(name))
    if has_header and not is_last and not hints_at_label(name):
        return 0
    first = column.head(5000)
    if first.nunique() > MAX_CLASSES and not _says_normal(map(canonical, first.value_counts().index[:5])):
        return 0
    shares = _class_shares(column)
    if len(shares) > MAX_CLASSES_BESIDE_NORMAL:
        return 0
    values = set(shares.index)
    familiar, numbered = values <= _FAMILIAR, len(values) == 2 and _are_numbers(values)
    has_majority, clear = len(values) > 1 and shares.iloc[0] >= 0.5, bool(values & _CLEAR_NORMAL)
    if words & _SURE_NAMES and (len(words) == 1 or familiar or numbered or _says_normal(values)):
        return 4
    if words & _LIKELY_NAMES and has_majority and (familiar or clear):
        return 3
    at_an_end = is_last or not has_header
    if at_an_end and len(values) > 1 and clear and (has_majority or not has_header):
        return 2
    if is_last and has_majority and words & _LIKELY_NAMES - {"y"}:
        return 2
    return WEAK if is_last and len(values) == 2 and (not has_header or (familiar and shares.iloc[0] > 0.6)) else 0


def guess_label(columns: Mapping[str, pd.Series], has_header: bool) -> str | None:
    """Returns the column with the strongest evidence of being the label, or None if no column has any.

    In a tie the last column wins, unless its name says that it is another system's verdict.
    """
    names = list(columns)
    if len(names) < 2:
        return None
    candidates = names[::-1] if has_header else [names[-1], *({"Column 1"} & set(names))]
    strength = {name: evidence(name, columns[name], name == names[-1], has_header) for name in candidates}
    verdicts = {"flagged", "predicted", "pred", "suspected", "detected"}
    best = max(strength, key=lambda name: (strength[name], verdicts.isdisjoint(words_of(name))))
    return best if strength[best] else None


def guess_clean_label(columns: Mapping[str, pd.Series]) -> str | None:
    """Finds the label of a file without anomalies: a column with a single value, which says normal.

    If it stayed a feature, it would reveal the anomalies of a new file.
    """
    names = list(columns)
    for name in reversed(names) if len(names) > 1 else ():
        is_named = _holds_label_word(name) or not _FLAG_NAMES.isdisjoint(words_of(name))
        values = columns[name].dropna().unique() if is_named or name == names[-1] else []
        if len(values) == 1 and canonical(values[0]) in (_NORMAL if is_named else _CLEAR_NORMAL):
            return name
    return None


def has_normal_value(values: Iterable[str]) -> bool:
    return bool((_NORMAL | {_DASH}).intersection(values))


def why_second_label(column: pd.Series, label: pd.Series) -> str:
    """Returns the reason why a column is a second label, or "" for an ordinary feature.

    A feature that only predicts the label well does not count. The user decides about that one.
    """
    words = set(" ".join(words_of(str(column.name))).replace("change point", "changepoint").split()) - _FILLERS
    if not words & (_TWIN_WORDS | _VERDICT_WORDS):
        return ""
    step = max(1, len(label) // 50_000)
    column, label = column.iloc[::step], label.iloc[::step]
    if column.dtype.kind in "iuf" and column.nunique() > MAX_CLASSES:
        return ""
    classes = classes_of(column)
    if words <= _VERDICT_WORDS and set(classes.dropna().unique()) <= _FAMILIAR:
        return "it is a second label"
    truth = classes_of(label).dropna()
    if truth.empty:
        return ""
    rare, classes = truth != truth.mode()[0], classes[truth.index].fillna("")
    differs = classes != classes[~rare].mode()[0]
    return (
        f"it repeats the label {label.name}" if rare.sum() >= 5 and (rare != differs).sum() <= rare.sum() / 10 else ""
    )


def can_be_label(values: Collection[str]) -> bool:
    """Tells whether a column with these different values has few enough of them to be a label."""
    return len(values) <= (MAX_CLASSES_BESIDE_NORMAL if _says_normal(values) else MAX_CLASSES)


def choose_anomalies(name: str, counts: pd.Series, wanted: Iterable[str] | None) -> tuple[str, ...]:
    """Returns the label values that mark an anomaly: the `wanted` ones, or else a guess.

    `counts` must have the commonest class first.
    """
    values = list(counts.index)
    if not can_be_label(values):
        raise AdlabError(f"{name} has {len(values):,} different values, too many for a label. Choose another column.")
    if wanted is not None:
        chosen = tuple(dict.fromkeys(map(canonical, wanted)))
        if absent := [value for value in chosen if value not in values]:
            raise AdlabError(f"{name} has no value “{absent[0]}”. It has: {listing(values, MAX_CLASSES)}.")
        return chosen
    if _DASH in values:
        return tuple(value for value in values if value != _DASH)
    if _NORMAL.intersection(values):
        return tuple(value for value in values if value not in _NORMAL)
    if _ANOMALOUS.intersection(values) or values in (["1"], ["x"]):
        return tuple(value for value in values if value in _ANOMALOUS or len(values) == 1)
    return tuple(values[1:])


def as_labels(classes: pd.Series, anomalies: tuple[str, ...], normal_blanks: pd.Series | None = None) -> Ints:
    is_unknown = classes.isna() if normal_blanks is None else classes.isna() & ~normal_blanks
    return np.where(is_unknown, UNKNOWN, classes.isin(anomalies)).astype(np.int8)
