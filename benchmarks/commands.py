"""Whole commands against scripts that do the same job. Each starts in a new process, and pays for its imports."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.baselines.pyod_loop import PYOD
from benchmarks.numerics import published_sets

BASELINES = Path(__file__).parent / "baselines"
TURNS = 3


def _seconds(arguments: Sequence[str | Path]) -> float:
    """In a new folder, so that a benchmark finds no results to go on from."""
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started


def _race(ours: Sequence[str | Path], theirs: Sequence[str | Path]) -> str:
    turns = [(_seconds(["-m", "adlab", *ours]), _seconds(theirs)) for _ in range(TURNS)]
    first, second = map(median, zip(*turns, strict=True))
    return f"{first:.1f} s against {second:.1f} s, {second / first:.2f}× faster"


def runner() -> Iterator[str]:
    paths = list(published_sets().values())
    ours = ["benchmark", *(f"--data={path}" for path in paths), f"--detectors={','.join(PYOD)}"]
    yield f"Benchmark of ten sets, from a cold start: {_race(ours, [BASELINES / 'pyod_loop.py', *paths])}"


def export() -> Iterator[str]:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(100_000, 20)) * (1 + (rng.random((100_000, 1)) < 0.01))
    with TemporaryDirectory() as folder:
        pd.DataFrame(values.round(4)).add_prefix("Sensor ").to_csv(path := Path(folder, "rows.csv"), index=False)
        race = _race(["run", path, "--out=scored.csv"], [BASELINES / "engine_export.py", path, "scored.csv"])
    yield f"A CSV of 100,000 × 20 to a scored export: {race}"
