"""The arithmetic, against bare numpy and PyOD."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import adlab
from adlab.core.arrays import Floats
from adlab.detectors import DETECTORS
from adlab.evaluation.sweep import Sweep
from benchmarks.baselines.pyod_loop import PYOD, from_pyod
from benchmarks.harness import SHARED, best_times


def published_sets() -> dict[str, Path]:
    names = pd.read_csv(SHARED / "published-roc-auc.csv")["dataset"].unique()
    return {name: next((SHARED / "adbench").glob(f"*_{name}.npz")) for name in names}


def gaussian() -> Iterator[str]:
    rng = np.random.default_rng(0)
    X, labels = rng.normal(size=(1_000_000, 10)), (rng.random(1_000_000) < 0.01).astype(np.int8)

    def ours() -> object:
        return Sweep.of(DETECTORS["gaussian"].train(X, {}, 0).score(X), labels).f1.argmax()

    def bare() -> object:
        mean, variance = X.mean(axis=0), X.var(axis=0)
        scores = (0.5 * np.log(2 * np.pi * variance) + (X - mean) ** 2 / (2 * variance)).sum(axis=1)
        caught = labels[np.argsort(-scores)].cumsum()
        return (2 * caught / (np.arange(1, len(X) + 1) + caught[-1])).argmax()

    first, second = best_times(ours, bare)
    yield f"Gaussian fit, score and sweep: {first:.2f} s against {second:.2f} s, {first / second:.2f}×"


def detectors() -> Iterator[str]:
    train, new = np.random.default_rng(0).normal(size=(2, 10_000, 10))

    def ours(key: str) -> Floats:
        return DETECTORS[key].train(train, {}, 0).score(new)

    def theirs(key: str) -> Floats:
        return from_pyod(key).fit(train).decision_function(new)

    for key in PYOD:
        first, second = best_times(partial(ours, key), partial(theirs, key), repeats=3)
        yield f"{DETECTORS.title(key)}: {first:.3f} s against {second:.3f} s, {first / second:.2f}×"


def scaling() -> Iterator[str]:
    def measure(rows: int, folder: str) -> tuple[float, float]:
        # Written by a child, since a process's peak memory starts at its parent's.
        key = f"wild-feature:rows={rows * 99 // 100}:anomalies={rows // 100}"
        write = f"import adlab; adlab.load('{key}').table.to_csv('a.csv', index=False)"
        subprocess.run([sys.executable, "-c", write], cwd=folder, check=True)
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "adlab", "run", "a.csv", "--json"], cwd=folder, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert not status
        return time.perf_counter() - started, usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)

    with tempfile.TemporaryDirectory() as folder:
        (small, _), (large, peak) = measure(100_000, folder), measure(1_000_000, folder)
    yield (
        f"adlab run on a CSV, 100,000 to 1,000,000 rows: {small:.1f} s to {large:.1f} s, "
        f"{large / small:.1f}×, peak {peak:.2f} GB"
    )


def published() -> Iterator[str]:
    table = pd.read_csv(SHARED / "published-roc-auc.csv")
    figures = table.set_index([table["detector"].str.lower().str.removesuffix("-c"), "dataset"])["roc_auc"]
    for key, seeds in {"knn": 1, "lof": 1, "ocsvm": 1, "iforest": 5, "goad": 3, "dte": 1, "dagmm": 3}.items():
        gaps = []
        for name, path in published_sets().items():
            if not DETECTORS[key].neural or name in ("cardio", "vowels", "yeast", "fault"):
                runs = [adlab.run(path, detector=key, split="dte-paper", seed=seed) for seed in range(seeds)]
                gaps.append(f"{name} {np.mean([run.test.roc_auc or 0 for run in runs]) - figures[key, name]:+.4f}")
        yield f"{DETECTORS.title(key)}, ours less the published ROC-AUC: {', '.join(gaps)}"
