"""The columns that could name a group, such as a card or a store."""

import pandas as pd

from adlab.datasets import Dataset
from adlab.reading.labels import words_of
from adlab.reading.roles import ADDED_COLUMNS

MOST_ROWS, MANY = 50_000, 30
_NAMING_WORDS = {"id", "no", "nr", "num", "number", "card", "account", "customer", "client", "user", "pan", "iban"}


def possible_groups(data: Dataset) -> tuple[list[str], str]:
    """The columns whose values repeat, and the ID among them whose values differ most in their usual numbers."""
    if data.source is None:
        names = [] if data.group is None else [str(data.group.name)]
        return names, next((name for name in names if data.table[name].nunique() > MANY), "")
    roles = (data.source.guesses.roles or {}) | data.source.reading.roles
    naming = [column.name for column in (data.ids, data.group) if column is not None]
    naming += [name for name, role in roles.items() if role in ("id", "group")]
    sample = data.table.head(MOST_ROWS)
    offered = [name for name in sample if name in naming or (name in data.features and sample[name].dtype.kind != "f")]
    others = [name for name in sample if name not in data.unlabelled_table and name not in naming]
    others = [name for name in others if name not in ADDED_COLUMNS]  # as in a file that adlab exported
    ignored_text = [name for name in others if sample[name].dtype == "str" and roles.get(name) != "time"]
    sizes = {name: sample[name].nunique() for name in [*offered[:100], *ignored_text]}
    repeating = [name for name, size in sizes.items() if 2 + 2 * (name in ignored_text) <= size <= len(sample) / 2]
    like_ids = [name for name in repeating if name in naming or _is_like_an_id(name, sample[name], sizes[name])]
    if len(like_ids) < 2:
        return repeating, next(iter(like_ids), "")
    numbers = data.features.head(MOST_ROWS).drop(columns=like_ids, errors="ignore").select_dtypes("number")
    ranks = numbers.iloc[:, :20].rank()
    return repeating, max(like_ids[:10], key=lambda name: _share_explained(ranks, sample[name]))


def _is_like_an_id(name: str, cells: pd.Series, size: int) -> bool:
    if cells.dtype == "str":
        return size > MANY
    if _NAMING_WORDS.intersection(words_of(name)[-1:]):
        return size >= 10
    # Long numbers of one length that repeat often are given out, not measured.
    digits = {len(str(end)) for end in (cells.min(), cells.max())}
    return MANY < size <= len(cells) / 5 and len(digits) == 1 and digits.pop() >= 6


def _share_explained(ranks: pd.DataFrame, groups: pd.Series) -> float:
    """The largest share of any column's variance that the groups explain.

    It allows for the number of groups, as the adjusted R² does.
    """
    squares = ((ranks - ranks.groupby(groups).transform("mean")) ** 2).sum()
    shares = (1 - squares / (groups.count() - groups.nunique()) / ranks.var()).dropna()
    return float(shares.max()) if len(shares) else 0.0
