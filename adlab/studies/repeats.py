"""The same experiment over several seeds, and whether a lead survives them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.datasets import Dataset
from adlab.evaluation.metrics import mean_interval
from adlab.experiment.parts import PartName
from adlab.experiment.value import Experiment
from adlab.studies.compare import unequal_footing
from adlab.studies.trials import Trial, failures, over_seeds

METRICS = {"f1": "F1", "roc_auc": "ROC-AUC", "average_precision": "Average precision"}
ROUNDING_ERROR = 1e-12


def margin(values: Floats, judged_per_training_row: float) -> float:
    """Half the width of the 95% interval for a mean over k splits that overlap (Nadeau and Bengio, 2003):

        t * sqrt((1 / k + judged rows / training rows) * variance)

    Identical values say nothing about the noise, so their margin is undefined.
    """
    if len(values) < 2 or np.ptp(values) < ROUNDING_ERROR:
        return np.nan
    low, high = mean_interval(values, 1 + len(values) * judged_per_training_row)
    return (high - low) / 2


class Repeats:
    """The figures of several experiments over several seeds.

    `table` has a row for each seed and a column for each name, best first. `trials` holds each cell's experiment.
    """

    def __init__(self, trials: Mapping[str, Sequence[Trial]], metric: str, part: PartName) -> None:
        self.trials = trials
        self.metric = METRICS[metric]
        values = {name: [trial.figure(metric, part) for trial in done] for name, done in trials.items()}
        table = pd.DataFrame(values).rename_axis("Seed").dropna()
        self.table = table[table.mean().sort_values(ascending=False, kind="stable").index]
        first = next(iter(trials.values()))[0]
        self._judged_per_training_row = first.judged_per_training_row(part)
        experiments = {name: done[0].experiment for name, done in trials.items()}
        self.unequal_footing = unequal_footing(experiments) if metric == "f1" else ""

    @property
    def pairs(self) -> pd.DataFrame:
        def pair(ahead: str, behind: str) -> list[object]:
            leads = (self.table[ahead] - self.table[behind]).to_numpy()
            mean = leads.mean()
            half = margin(leads, self._judged_per_training_row)
            return [ahead, behind, mean, mean - half, mean + half, int(np.sum(leads > 0))]

        columns = ["Ahead", "Behind", "Mean lead", "95% from", "to", "Seeds won"]
        return pd.DataFrame([pair(*names) for names in combinations(self.table, 2)], columns=columns)

    def _close_behind(self) -> pd.Index:
        leads = self.pairs[self.pairs["Ahead"] == self.table.columns[0]].set_index("Behind")
        return leads.index[(leads["95% from"] <= 0) | (leads["Mean lead"] < ROUNDING_ERROR)]

    @property
    def is_within_noise(self) -> bool:
        return len(self._close_behind()) > 0

    @property
    def verdict(self) -> str:
        if len(self.table) < 2:
            return "Too few seeds left both classes among the judged rows."
        return f"{self._lead_in_words} {self.unequal_footing}".strip()

    @property
    def _lead_in_words(self) -> str:
        leader = self.table.columns[0]
        best = self.table[leader].mean()
        opening = f"Over {count(len(self.table), 'seed')}, {leader} has the best mean {self.metric} ({best:.2f})"
        leads = self.pairs.query("Ahead == @leader").set_index("Behind")
        if leads.empty:
            return f"{opening}."
        if self.is_within_noise:
            return f"{opening}, but its lead over {listing(self._close_behind())} is within noise."
        unchanging = leads.index[leads["95% from"].isna()]
        if len(unchanging):
            return (
                f"{opening}. Every seed gives the same lead over {listing(unchanging)}, "
                "so these runs cannot show how much of it is luck."
            )
        return f"{opening}." if self.unequal_footing else f"{opening}, and its lead is clear."


def repeated(
    experiments: Mapping[str, Experiment],
    data: Dataset,
    seeds: int,
    metric: str,
    part: PartName,
    repeat: Callable[..., list[Trial]] = over_seeds,
) -> Repeats:
    trials = {name: repeat(experiment, data, range(seeds)) for name, experiment in experiments.items()}
    for done in trials.values():
        if reasons := failures(done):
            raise AdlabError(" ".join(reasons))
    return Repeats(trials, metric, part)
