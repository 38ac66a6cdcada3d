"""The time and the memory that auto needs for long series, and for new rows under its model."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

import adlab

_PEAK_MEMORY = """
import resource, sys, adlab
adlab.save_rows(adlab.scored_rows(adlab.run(sys.argv[1]))[["anomaly_score", "flagged", "reason"]], sys.argv[1] + ".csv")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6)
"""


def sensors(rows: int, signals: int = 1) -> pd.DataFrame:
    """One row a minute, with a daily cycle and noise that remembers."""
    noise = np.random.default_rng(0).normal(size=(signals, rows))
    values = 10 * np.sin(np.arange(rows) * 2 * np.pi / 1440) + scipy.signal.lfilter([1], [1, -0.9], noise)
    frame = pd.DataFrame(values.T.round(1)).add_prefix("sensor ")
    return frame.assign(time=pd.date_range("2024-01-01", periods=rows, freq="min").strftime("%Y-%m-%d %H:%M"))


def _processor_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def series_speed() -> Iterator[str]:
    import stumpy

    short, long = sensors(100_000), sensors(1_000_000)
    values = short["sensor 0"].to_numpy()
    adlab.run(short[:3000]), stumpy.stump(values[:3000], 64)  # imports and compiling do not count
    ours, peer = _processor_seconds(lambda: adlab.run(short)), _processor_seconds(lambda: stumpy.stump(values, 64))
    yield f"100,000 rows: {ours:.1f} s against {peer:.1f} s for stumpy at one width, {peer / ours:.0f}× faster"
    yield f"Ten times the rows: {_processor_seconds(lambda: adlab.run(long)) / ours:.1f} times as long"


def series_memory() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        sensors(300_000, 100).to_csv(path := Path(folder, "sensors.csv"), index=False)
        started = time.perf_counter()
        done = subprocess.run([sys.executable, "-c", _PEAK_MEMORY, path], capture_output=True, text=True, check=True)
        seconds, size = time.perf_counter() - started, path.stat().st_size / 1e6
    yield f"100 sensors × 300,000 rows ({size:.0f} MB): {float(done.stdout):.1f} GB at the peak, {seconds:.0f} s"


def series_model() -> Iterator[str]:
    for rows in (30_000, 300_000):
        frame = sensors(rows + 200, 20)
        with tempfile.TemporaryDirectory() as folder:
            adlab.save_model(adlab.run(frame[:rows]), path := Path(folder, "model.adlab"))
            seconds = _processor_seconds(partial(adlab.score, path, frame[rows:]))
            size = path.stat().st_size / 1e6
        yield f"200 new rows of 20 sensors, with a model of {rows:,} rows ({size:.0f} MB): {seconds:.1f} s"
