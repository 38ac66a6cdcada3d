"""How good a short rule is, and what it costs, against `auto` and a decision tree of about the same size."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier

from adlab.choosing.building import build
from adlab.core.arrays import UNKNOWN
from adlab.datasets import Dataset
from adlab.experiment.evaluate import Run, evaluate
from benchmarks.defaults import ANY_NAME, as_dataset, processor_seconds, shared_sets

SEEDS = (42, 1, 2)  # the usual seed, and two more splits
LEAVES = 6


def _run(data: Dataset, preset: str, **choices: object) -> Run:
    return evaluate(build(preset, choices, data, ANY_NAME), data, "test", shared=False)


def _figures(data: Dataset, seed: int) -> dict[str, float]:
    """All three share the test rows. The tree learns from the same rows as the rule."""
    rule = _run(data, "recommended", detector="short-rule", split="three-way", seed=seed)
    auto = _run(data, "auto", split="three-way", seed=seed)
    split, X = auto.result.fit.split, data.features.to_numpy()
    rows = np.setdiff1d(np.arange(len(data)), np.append(split.validation, split.test))
    tree = DecisionTreeClassifier(max_leaf_nodes=LEAVES, random_state=0).fit(X[rows], data.labels[rows])
    return {
        "rule": (rule.figures.f1 or 0) if rule.ok else 0,
        "conditions": len(re.findall(r" (above|below) ", str(rule.result.flag_when))) if rule.ok else 0,
        "auto": auto.figures.f1 or 0,
        "tree": f1_score(data.labels[split.test], tree.predict(X[split.test])),
    }


def short_rule() -> Iterator[str]:
    yield "Target: a mean test F1 of at least 0.69, with at most five conditions on average."
    sets = shared_sets().values()
    table = pd.DataFrame([pd.DataFrame([_figures(data, seed) for seed in SEEDS]).mean() for data in sets])
    for name, part in {"all sets": table, "development half": table[1::2], "other half": table[::2]}.items():
        mean = part.mean()
        yield (
            f"{name} ({len(part)}): short rule {mean['rule']:.3f} with {mean['conditions']:.1f} conditions, "
            f"auto {mean['auto']:.3f}, tree with {LEAVES} leaves {mean['tree']:.3f}"
        )


def _seconds(share: float, is_labelled: bool, seed: int) -> list[float]:
    """Of `auto` and of the short rule. Each seed gives a new table, so that nothing comes from the cache."""
    rng = np.random.default_rng(seed)
    labels = (rng.random(100_000) < share).astype(np.int8)
    X = rng.normal(size=(len(labels), 20)) * (1 + labels[:, None])
    data = as_dataset("Timed", X, labels if is_labelled else np.full(len(X), UNKNOWN))
    works = partial(_run, data, "auto"), partial(_run, data, "recommended", detector="short-rule")
    return [processor_seconds(work) for work in works]


def short_rule_cost() -> Iterator[str]:
    yield "Target: at most three times the processor time of auto, at 100,000 × 20."
    cases = {"1% anomalies": (0.01, True), "20% anomalies": (0.2, True), "no labels": (0.01, False)}
    for name, case in cases.items():
        auto, rule = np.min([_seconds(*case, seed) for seed in SEEDS], axis=0)
        yield f"{name}: short rule {rule:.2f} s, auto {auto:.2f} s, so {rule / auto:.1f} times"
