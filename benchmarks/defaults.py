"""What someone gets who touches nothing, against PyOD's automatic choice and Isolation Forest."""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score, roc_auc_score

from adlab.choosing.building import build
from adlab.core.arrays import ANOMALY, UNKNOWN, Floats, Ints, sample_rows
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.evaluate import evaluate
from adlab.experiment.fit import Fit
from adlab.experiment.value import Choice, choose
from benchmarks.harness import SHARED

MOST_ROWS, FEWEST_ANOMALIES = 3000, 60
# An experiment must name its data. Nothing here loads that name, because the rows are passed beside it.
ANY_NAME: Choice = choose(DATASETS, "wisconsin")


def as_dataset(title: str, X: Floats, labels: Ints) -> Dataset:
    features = pd.DataFrame(X, dtype=float).add_prefix("x")
    return Dataset(title, features, features, labels.astype(np.int8))


@cache
def shared_sets() -> dict[str, Dataset]:
    """By name. Each is capped at 3,000 rows that keep its share of anomalies, but at least 60 or all of them."""
    sets = {}
    for path in sorted((SHARED / "adbench").glob("*.npz")):
        with np.load(path) as arrays:
            X, labels = arrays["X"], arrays["y"].ravel()
        wanted = max(round(MOST_ROWS * labels.mean()), FEWEST_ANOMALIES) if len(X) > MOST_ROWS else len(X)
        odd = sample_rows(np.flatnonzero(labels == ANOMALY), wanted)
        rows = np.sort(np.append(odd, sample_rows(np.flatnonzero(labels != ANOMALY), MOST_ROWS - len(odd))))
        name = path.stem.partition("_")[2]
        sets[name] = as_dataset(name, X[rows], labels[rows])
    return sets


def auto_fit(data: Dataset, **choices: str) -> Fit:
    return evaluate(build("auto", choices, data, ANY_NAME), data, shared=False).result.fit


def _auto_scores(X: Floats) -> Floats:
    return auto_fit(as_dataset("Unlabelled", X, np.full(len(X), UNKNOWN))).scores


def _engine_scores(X: Floats) -> Floats:
    from pyod.utils.ad_engine import ADEngine

    with warnings.catch_warnings(action="ignore"):
        return ADEngine(random_state=0).investigate(X).consensus["scores"]


def _forest_scores(X: Floats) -> Floats:
    return -IsolationForest(random_state=0).fit(X).score_samples(X)


def processor_seconds(work: Callable[[], object]) -> float:
    """Processor time, summed over threads, so that other programs do not count."""
    started = time.process_time()
    work()
    return time.process_time() - started


def auto_unlabelled() -> Iterator[str]:
    yield "Target: a mean ROC-AUC of at least 0.78, above both peers, in less time than ADEngine."
    sets = shared_sets().values()
    for name, score in {"auto": _auto_scores, "Isolation Forest": _forest_scores, "ADEngine": _engine_scores}.items():
        score(np.random.default_rng(0).normal(size=(200, 5)))  # imports and compiles
        started = time.process_time()
        areas = [roc_auc_score(data.labels, score(data.features.to_numpy(copy=True))) for data in sets]
        yield f"{name}, no labels, {len(areas)} sets: {np.mean(areas):.3f} in {time.process_time() - started:.1f} s"


def auto_labelled() -> Iterator[str]:
    yield "Target: a test ROC-AUC of at least 0.87, and an average precision of at least 0.62."
    figures = []
    for data in shared_sets().values():
        fitted = auto_fit(data, split="three-way")
        labels, scores = data.labels[fitted.split.test], fitted.scores[fitted.split.test]
        figures.append((roc_auc_score(labels, scores), average_precision_score(labels, scores)))
    for name, part in {"all sets": figures, "development half": figures[1::2], "other half": figures[::2]}.items():
        area, precision = np.mean(part, axis=0)
        yield f"auto with labels, {name}: ROC-AUC {area:.3f}, average precision {precision:.3f}"


def auto_cost() -> Iterator[str]:
    yield "Target: at most 20 forests at 100,000 × 20, and at most 12 times the cost for 10 times the rows."
    rng = np.random.default_rng(0)
    labels = (rng.random(1_000_000) < 0.01).astype(np.int8)
    X = rng.normal(size=(len(labels), 20)) * (1 + labels[:, None])
    forest = min(processor_seconds(partial(_forest_scores, X[:100_000])) for _ in range(2))
    for name, known in {"no labels": np.full(len(X), UNKNOWN), "labels": labels}.items():
        small, large = (
            processor_seconds(partial(auto_fit, as_dataset("Timed", X[:rows], known[:rows])))
            for rows in (100_000, 1_000_000)
        )
        yield f"auto, {name}: {small:.1f} s, or {small / forest:.1f} forests; {large / small:.1f} times at 1,000,000"
