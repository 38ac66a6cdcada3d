"""Guesses that adlab no longer makes. An experiment of version 1 records none, so it needs them to keep its result."""

import pandas as pd

from adlab.reading import labels
from adlab.reading.roles import Guess

_REASON = "an experiment of version 1 reads it so"


def with_ids(guesses: dict[str, Guess]) -> dict[str, Guess]:
    ends = {name: labels.words_of(name)[:1] + labels.words_of(name)[-1:] for name in guesses}
    ids = [name for name, (role, _) in guesses.items() if role == "feature" and "udi" in ends[name]]
    return guesses | dict.fromkeys(ids, ("id", _REASON))


def label(columns: dict[str, pd.Series]) -> str | None:
    """Guesses the label as version 1 did: a column that holds only 1 and 2, or only 2 and 4.

    It must have a name such as Class, or be the last column and have one value in over 60% of the rows.
    """
    for position, name in enumerate(reversed(columns)):
        shares = labels.classes_of(columns[name]).value_counts(normalize=True)
        is_numbered = set(shares.index) in ({"1", "2"}, {"2", "4"})
        if is_numbered and (labels.hints_at_label(name) or (position == 0 and shares.iloc[0] > 0.6)):
            return name
    return None
