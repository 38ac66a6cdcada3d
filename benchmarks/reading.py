"""Reading a CSV into a dataset, against `pandas.read_csv`."""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from adlab.datasets.own import from_table
from adlab.reading.choices import Reading
from adlab.reading.table import read

SHAPES = ((4_000, 500), (1_000_000, 10))


def labelled_csv(rows: int, columns: int) -> bytes:
    random = np.random.default_rng(0)
    table = {f"sensor {number}": random.normal(50, 10, rows).round(4) for number in range(columns - 2)}
    table |= {"site": random.choice(["north", "south", "east"], rows), "label": (random.random(rows) < 0.02) * 1}
    file = io.BytesIO()
    pa.csv.write_csv(pa.table(table), file, pa.csv.WriteOptions(quoting_style="none"))
    return file.getvalue()


def as_dataset(raw: bytes) -> object:
    return from_table(read(raw, "table.csv", Reading()))


def seconds(work: Callable[[], object]) -> float:
    """Processor time over all threads, which other programs disturb less than the time on the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def reading() -> Iterator[str]:
    for rows, columns in SHAPES:
        raw = labelled_csv(rows, columns)
        theirs = min(seconds(partial(pd.read_csv, io.BytesIO(raw))) for _ in range(2))
        ours = min(seconds(partial(as_dataset, raw)) for _ in range(2))
        yield f"Reading {rows:,} × {columns}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.1f}×"
