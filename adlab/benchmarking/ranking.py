"""Mean ranks, Friedman's test, and Wilcoxon's with Holm's correction."""

from functools import cached_property
from itertools import combinations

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
    """`figures` has a row for each dataset and a column for each detector. Incomplete rows are left out."""

    def __init__(self, figures: pd.DataFrame) -> None:
        complete = figures.dropna().round(12).sort_index().sort_index(axis=1)
        if complete.shape[1] < 2 or complete.empty:
            raise AdlabError("A ranking needs two detectors that have results on the same datasets.")
        self.left_out = list(figures.index.difference(complete.index))
        self.mean_ranks = complete.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
        self.figures = complete[self.mean_ranks.index]

    @cached_property
    def friedman_p(self) -> float | None:
        """None with two detectors, where Wilcoxon's test stands alone."""
        if self.figures.shape[1] < 3:
            return None
        all_tied = (self.figures.nunique(axis=1) == 1).all()
        return 1.0 if all_tied else float(scipy.stats.friedmanchisquare(*self.figures.to_numpy().T).pvalue)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        pairs = pd.DataFrame(combinations(self.figures, 2), columns=["Ahead", "Behind"])
        p_values = np.array([wilcoxon(self.figures[a], self.figures[b]) for a, b in pairs.to_numpy()])
        return pairs.assign(p=p_values, Significant=holm(p_values))

    @property
    def datasets_needed(self) -> int:
        """With n datasets, Wilcoxon's p cannot be below 2 / 2ⁿ."""
        return int(np.ceil(np.log2(2 * len(self.pairs) / ALPHA)))

    @property
    def differing(self) -> set[tuple[str, str]]:
        """Pairs count only once Friedman's test has found some difference."""
        if (self.friedman_p or 0) > ALPHA:
            return set()
        return {(a, b) for a, b in self.pairs[self.pairs["Significant"]][["Ahead", "Behind"]].to_numpy()}

    @property
    def groups(self) -> list[list[str]]:
        """The longest runs of neighbours in rank with no significant pair among them."""
        names, differing, groups, reached = list(self.figures), self.differing, [], 0
        for start in range(len(names)):
            end = start + 1
            while end < len(names) and not any((name, names[end]) in differing for name in names[start:end]):
                end += 1
            if end > max(reached, start + 1):
                groups.append(names[start:end])
            reached = max(reached, end)
        return groups

    @property
    def verdict(self) -> str:
        leader, size = self.figures.columns[0], len(self.figures)
        opening = f"On {count(size, 'dataset')}, {leader} has the best mean rank ({self.mean_ranks[leader]:.2f})"
        if size < self.datasets_needed:
            return (
                f"{opening}. That is too few datasets: "
                f"the test needs {self.datasets_needed} to show any difference here."
            )
        if close := [name for name in self.figures.columns[1:] if (leader, name) not in self.differing]:
            return f"{opening}, but does not differ significantly from {listing(close)}."
        return f"{opening}, and differs significantly from all the others."
