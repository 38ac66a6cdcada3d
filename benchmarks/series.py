"""The preset auto on real series with their labels unseen, and on tables whose time column means nothing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import adlab
from adlab.choosing.building import build
from adlab.core.arrays import UNKNOWN, Floats
from adlab.datasets import Dataset
from adlab.experiment.evaluate import evaluate
from adlab.experiment.value import USUAL_GAP
from adlab.series.events import EventFigures
from benchmarks.defaults import auto_fit, shared_sets
from benchmarks.harness import SHARED

SKAB_TRAINING_ROWS = 400


def _unlabelled(data: Dataset) -> Dataset:
    return replace(data, labels=np.full(len(data), UNKNOWN, np.int8))


def _figures(data: Dataset, first: int, scores: Floats, threshold: float) -> list[float]:
    timeline = data.rows.timeline
    rows, seconds = timeline.order[first:], timeline.seconds[first:]
    starts = np.append(True, timeline.starts()[first + 1 :])
    figures = EventFigures(scores[rows], data.labels[rows], starts, seconds, USUAL_GAP)
    found = figures.at(np.array([threshold]))
    days = timeline.days(np.arange(len(data)) >= first)
    return [
        roc_auc_score(data.labels[rows], scores[rows]),
        found["caught"][0] / figures.incidents,
        found["falseAlarms"][0] / days,
    ]


def _methods(data: Dataset, first: int) -> dict[str, list[float]]:
    hidden = _unlabelled(data)
    split = f"in-order:train={(first + 0.5) / len(data)}:validation=0" if first else None
    chosen = build("auto", {"split": split} if split else {}, hidden, None)
    experiments = {"auto": chosen} | {
        key: chosen.but(steps="standard", detector=key) for key in ("gaussian", "iforest")
    }
    results = {name: evaluate(experiment, hidden, shared=False).result for name, experiment in experiments.items()}
    found = {name: _figures(data, first, result.scores, result.line.score) for name, result in results.items()}
    return found | {"random scores": _figures(data, first, np.random.default_rng(0).random(len(data)), 0.99)}


def series() -> Iterator[str]:
    for folder, first, target in (("nab", 0, 0.67), ("skab", SKAB_TRAINING_ROWS, 0.77)):
        sets = [
            adlab.load(path, label="anomaly", anomaly=1) for path in sorted((SHARED / "series" / folder).glob("*.csv*"))
        ]
        runs = [_methods(data, first) for data in sets]
        yield f"{folder}: {sum(data.is_series for data in sets)} of {len(sets)} are taken as series. Target {target}."
        for name in runs[0]:
            area, recall, rate = np.mean([run[name] for run in runs], axis=0)
            yield f"  {name}: ROC-AUC {area:.3f}, event recall {recall:.2f}, {rate:.2f} false alarms per day"


def random_times() -> Iterator[str]:
    rng, areas = np.random.default_rng(0), []
    for data in shared_sets().values():
        times = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.uniform(0, 90, len(data)), "D"))
        pair = _unlabelled(data), replace(_unlabelled(data), time=times)
        areas.append([roc_auc_score(data.labels, auto_fit(each).scores) for each in pair])
    yield "Mean ROC-AUC without and with a random time column: {:.3f} and {:.3f}".format(*np.mean(areas, axis=0))
