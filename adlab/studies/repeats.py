"""The same experiment over several seeds, and whether a lead survives them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from adlab.core import progress
from adlab.core.wording import listing
from adlab.datasets import Dataset
from adlab.evaluation.metrics import mean_interval
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Evidence
from adlab.experiment.fit import fit
from adlab.experiment.result import Result, place
from adlab.experiment.value import Experiment

METRICS = {"f1": "F1", "roc_auc": "ROC-AUC", "average_precision": "Average precision"}


@dataclass(frozen=True)
class Trial:
    """What is left of a fit that any rule can still be tried on."""

    evidence: Evidence
    judged: Sweep

    def figure(self, metric: str, experiment: Experiment) -> float:
        if self.judged.roc_auc is None:
            return np.nan
        if metric != "f1":
            return getattr(self.judged, metric)
        line = place(experiment.rule, replace(self.evidence, costs=experiment.costs))
        return float(self.judged.f1[self.judged.cut_at(np.array([line.score]))][0])


def trials(experiment: Experiment, data: Dataset, seeds: Sequence[int]) -> list[Trial]:
    def one(seed: int) -> Trial:
        seeded = experiment.but(seed=seed)
        result = Result(seeded, fit(seeded, data))
        rows = result.fit.judged_rows
        return Trial(result.evidence, Sweep.of_labelled(result.scores[rows], data.labels[rows]))

    return progress.each(one, seeds)


class Repeats:
    """Splits of one table overlap, so intervals carry Nadeau and Bengio's correction for that."""

    def __init__(self, runs: Mapping[str, tuple[Experiment, Sequence[Trial]]], metric: str) -> None:
        values = {
            name: [trial.figure(metric, experiment) for trial in done] for name, (experiment, done) in runs.items()
        }
        table = pd.DataFrame(values).rename_axis("Seed").dropna()
        self.table, self.metric = table[table.mean().sort_values(ascending=False, kind="stable").index], METRICS[metric]
        first = next(iter(runs.values()))[1][0]
        self._inflation = 1 + len(table) * first.judged.alerts[-1] / len(first.evidence.train_scores)

    @property
    def pairs(self) -> pd.DataFrame:
        def pair(ahead: str, behind: str) -> list[object]:
            lead = (self.table[ahead] - self.table[behind]).to_numpy()
            return [ahead, behind, lead.mean(), *mean_interval(lead, self._inflation), int(np.sum(lead > 0))]

        columns = ["Ahead", "Behind", "Mean lead", "95% from", "to", "Seeds won"]
        return pd.DataFrame([pair(*names) for names in combinations(self.table, 2)], columns=columns)

    @property
    def verdict(self) -> str:
        if len(self.table) < 2:
            return "Too few seeds left both classes among the judged rows."
        leader, pairs = self.table.columns[0], self.pairs
        opening = (
            f"Over {len(self.table)} seeds, {leader} has the best mean {self.metric} ({self.table[leader].mean():.2f})"
        )
        if pairs.empty:
            return f"{opening}."
        close = pairs[(pairs["Ahead"] == leader) & (pairs["95% from"] <= 0)]["Behind"]
        if len(close):
            return f"{opening}, but its lead over {listing(close)} is within noise."
        return f"{opening}, and its lead is clear."
