"""Finds the training columns in a new file, where some may have another name, and some codes another spelling."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import listing
from adlab.reading.choices import column_named, find_column

Match = Mapping[str, str]  # from a column's name in training to its name in the new file
_WHOLE_WITH_DECIMALS = r"^(-?[0-9]+)[.,]00?$"  # three zeros could be a thousand


def checked_match(match: object) -> dict[str, str]:
    if not isinstance(match, Mapping) or not all(isinstance(name, str) for pair in match.items() for name in pair):
        raise AdlabError('“match” leads from training names to new names, such as {"temp": "Temperature"}.')
    return dict(match)


def new_names(old: Collection[str], new: Collection[str], match: Match) -> dict[str, str]:
    """Maps each training column that the new file has to its name there.

    A new column that `match` gives to one training column is not also found under its own name.
    """
    chosen = {}
    for before, now in match.items():
        if (name := find_column(before, old)) is None:
            raise AdlabError(f"“{before}” is no training column. Those are: {listing(old, 20)}.")
        chosen[name] = column_named(now, new)
    if len(set(chosen.values())) < len(chosen):
        raise AdlabError("One column of the new file is matched with two training columns. Give each its own.")
    free = [name for name in new if name not in chosen.values()]
    return {column: name for column in old if (name := chosen.get(column) or find_column(column, free))}


@dataclass(frozen=True)
class Unmatched:
    """The training columns that a new file lacks, and its `spare` columns, which may be those under other names."""

    missing: list[str]
    spare: list[str]

    @property
    def in_words(self) -> str:
        others = f"Columns that the earlier file did not have: {listing(self.spare, 20)}." if self.spare else ""
        return f"The new file lacks {listing(self.missing, 20)}. {others}".strip()

    @property
    def with_flag(self) -> str:
        """Returns the message, with advice on how to match a renamed column on the command line or in Python."""
        if not self.spare:
            return self.in_words
        old = self.missing[0]
        [new] = get_close_matches(old, self.spare, 1, cutoff=0)
        return f'{self.in_words} If one was renamed, say so with --match "{old}={new}", or match={ {old: new} }.'


def respelled(cells: pd.Series, known: Iterable[str]) -> pd.Series:
    """Gives codes the spelling that they had in training.

    A program that takes a column of codes for numbers writes 1 as 1.0.
    """
    spellings = pd.Series(list(known), dtype="str")
    by_number = spellings.set_axis(spellings.str.replace(_WHOLE_WITH_DECIMALS, r"\1", regex=True))
    by_number = by_number[~by_number.index.duplicated(keep=False)]  # training told these apart
    unseen = pd.Series(cells[~cells.isin(spellings)].dropna().unique(), dtype="str")
    meant = unseen.str.replace(_WHOLE_WITH_DECIMALS, r"\1", regex=True).map(by_number).set_axis(unseen).dropna()
    return cells.map(meant).fillna(cells).astype("str") if len(meant) else cells
