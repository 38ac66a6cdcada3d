"""The preset auto on real series with their labels unseen, and on tables whose time column means nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

import adlab
from adlab.core.arrays import UNKNOWN, Ints
from adlab.datasets import Dataset
from adlab.experiment.result import Result
from benchmarks.defaults import auto_fit, shared_sets
from benchmarks.harness import SHARED

SKAB_TRAINING_ROWS = 400
NEAR = 50  # rows between the highest score and an anomaly
Runs = list[tuple[Ints, Result]]


def _unlabelled(data: Dataset) -> Dataset:
    return replace(data, labels=np.full(len(data), UNKNOWN, np.int8))


def _runs(folder: str, training_rows: int = 0) -> Runs:
    runs = []
    for path in sorted((SHARED / "series" / folder).glob("*.csv*")):
        data = adlab.load(path, label="anomaly", anomaly=1)
        split = f"in-order:train={(training_rows + 0.5) / len(data)}:validation=0" if training_rows else None
        runs.append((data.labels, adlab.run(_unlabelled(data), split=split)))
    return runs


def _mixed(runs: Runs) -> str:
    precision = np.mean([average_precision_score(labels, result.scores) for labels, result in runs])
    tops = [np.abs(np.flatnonzero(labels) - result.scores.argmax()).min() <= NEAR for labels, result in runs]
    return f"average precision {precision:.3f}, top score at an anomaly in {np.mean(tops):.0%}"


def _nab(runs: Runs) -> str:
    return f"ROC-AUC {np.mean([roc_auc_score(labels, result.scores) for labels, result in runs]):.3f}"


def _skab(runs: Runs) -> str:
    later = slice(SKAB_TRAINING_ROWS, None)
    area = np.mean([roc_auc_score(labels[later], result.scores[later]) for labels, result in runs])
    labels = np.concatenate([labels[later] for labels, _ in runs])
    flags = np.concatenate([result.flagged[later] for _, result in runs])
    return (
        f"ROC-AUC {area:.3f}, F1 {f1_score(labels, flags):.3f}, {flags[labels == 0].mean():.1%} of normal rows flagged"
    )


def series() -> Iterator[str]:
    figures: dict[str, Callable[[Runs], str]] = {"mixed": _mixed, "nab": _nab, "skab": _skab}
    for folder, in_words in figures.items():
        runs = _runs(folder, SKAB_TRAINING_ROWS if folder == "skab" else 0)
        yield f"{folder}: {sum(result.is_series for _, result in runs)} of {len(runs)} are taken as series."
        for name, part in (("all", runs), ("development half", runs[::2]), ("other half", runs[1::2])):
            yield f"  {name}: {in_words(part)}"


def random_times() -> Iterator[str]:
    rng, areas = np.random.default_rng(0), []
    for data in shared_sets().values():
        times = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.uniform(0, 90, len(data)), "D"))
        pair = _unlabelled(data), replace(_unlabelled(data), time=times)
        areas.append([roc_auc_score(data.labels, auto_fit(each).scores) for each in pair])
    yield "Mean ROC-AUC without and with a random time column: {:.3f} and {:.3f}".format(*np.mean(areas, axis=0))
