"""Mean ranks, Friedman's test, and Wilcoxon's with Holm's correction."""

from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import scipy

from adlab.core.arrays import Flags, Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing

ALPHA = 0.05


def wilcoxon(first: pd.Series, second: pd.Series) -> float:
    differences = (first - second).round(12)
    return float(scipy.stats.wilcoxon(differences).pvalue) if differences.any() else 1.0


def holm(p_values: Floats) -> Flags:
    order = np.argsort(p_values, kind="stable")
    passes = p_values[order] <= ALPHA / np.arange(len(order), 0, -1)
    return np.logical_and.accumulate(passes)[np.argsort(order)]


class Ranking:
    """Ranks detectors over several datasets, and tests which of them differ.

    `figures` has a row for each dataset and a column for each detector. Incomplete rows are left out.
    """

    def __init__(self, figures: pd.DataFrame) -> None:
        complete = figures.dropna().round(12).sort_index().sort_index(axis=1)
        if complete.shape[1] < 2 or complete.empty:
            raise AdlabError("A ranking needs two detectors that have results on the same datasets.")
        self.left_out = list(figures.index.difference(complete.index))
        self.mean_ranks = complete.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
        self.figures = complete[self.mean_ranks.index]

    @cached_property
    def friedman_p(self) -> float | None:
        """Returns the p-value of Friedman's test. With two detectors it is None, and only Wilcoxon's test is used."""
        if self.figures.shape[1] < 3:
            return None
        all_tied = (self.figures.nunique(axis=1) == 1).all()
        return 1.0 if all_tied else float(scipy.stats.friedmanchisquare(*self.figures.to_numpy().T).pvalue)

    @property
    def datasets_needed(self) -> int:
        """Returns the fewest datasets with which any pair can differ significantly.

        With n datasets, Wilcoxon's p cannot be below 2 / 2ⁿ, and Holm's correction divides α by the number of pairs.
        """
        return int(np.ceil(np.log2(2 * comb(len(self.mean_ranks), 2) / ALPHA)))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Tests each pair of detectors. No pair is significant unless Friedman's test has found some difference."""
        pairs = pd.DataFrame(combinations(self.figures, 2), columns=["Detector", "Against"])
        p_values = np.array([wilcoxon(self.figures[a], self.figures[b]) for a, b in pairs.to_numpy()])
        can_differ = (self.friedman_p or 0) <= ALPHA and len(self.figures) >= self.datasets_needed
        return pairs.assign(p=p_values, Significant=holm(p_values) & can_differ)

    @cached_property
    def groups(self) -> list[list[str]]:
        """Groups the detectors, in order of rank. Two share a group exactly if they do not differ significantly.

        A group may skip a detector, because a pair's test looks at that pair alone, and not at the mean ranks.
        """
        alike = self.pairs.loc[~self.pairs["Significant"], ["Detector", "Against"]].to_numpy().tolist()
        may_join = {frozenset(pair) for pair in alike}
        groups: list[list[str]] = []
        for first, second in alike:
            if any(first in group and second in group for group in groups):
                continue
            members = {first, second}
            for name in self.figures:
                if all(frozenset((name, member)) in may_join for member in members):
                    members.add(name)
            groups.append([name for name in self.figures if name in members])
        return groups

    def joined_with(self, name: str) -> list[str]:
        """Lists the other detectors that share a group with this one."""
        joined = {member for group in self.groups if name in group for member in group}
        return [other for other in self.figures if other in joined and other != name]

    def place(self, name: str) -> int:
        """Returns the detector's place, counted from 1. Detectors with the same mean rank share the better place."""
        return 1 + int((self.mean_ranks < self.mean_ranks[name]).sum())

    def place_in_words(self, name: str) -> str:
        place = f"place {self.place(name)} of {len(self.mean_ranks)}"
        tied = [other for other in self.figures if other != name and self.place(other) == self.place(name)]
        return f"shares {place} with {_all_of(tied)}" if tied else f"comes in {place}"

    @property
    def leaders(self) -> list[str]:
        return [name for name in self.figures if self.place(name) == 1]

    @property
    def verdict(self) -> str:
        leaders, size = self.leaders, len(self.figures)
        have = "has" if len(leaders) == 1 else "share"
        opening = (
            f"On {count(size, 'dataset')}, {_all_of(leaders)} {have} the best mean rank ({self.mean_ranks.min():.2f})"
        )
        if size < self.datasets_needed:
            return (
                f"{opening}. That is too few datasets: "
                f"the test needs {self.datasets_needed} to show any difference here."
            )
        if len(leaders) > 1:
            return " ".join([f"{opening}.", *(f"{name} {self._differences(name)}." for name in leaders)])
        return f"{opening}, {'but' if self.joined_with(leaders[0]) else 'and'} {self._differences(leaders[0])}."

    def _differences(self, name: str) -> str:
        if joined := self.joined_with(name):
            return f"does not differ significantly from {_all_of(joined)}"
        return "differs significantly from all the others"


def _all_of(names: list[str]) -> str:
    return listing(names, limit=len(names))
