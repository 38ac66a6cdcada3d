"""Makes data/benchmark/results.csv.gz. Usage: store_benchmark.py ADBENCH_FOLDER WORK_FILE.csv

It takes about two core-hours, and goes on from WORK_FILE if it was stopped.
"""

import sys
from pathlib import Path

import pandas as pd

from adlab.benchmarking.results import STORED
from adlab.benchmarking.runner import CLASSIC, benchmark
from adlab.datasets.adbench import FILES, short_name
from adlab.datasets.anomaly_types import ANOMALY_TYPES

CHEAP = [*CLASSIC, "gaussian:combine=mean", "goad"]
NEURAL = ["dte:rows=1000", "deep-svdd:rows=2000", "dagmm:rows=2000"]
# Sets with few, continuous features, on which a Gaussian mixture is a fair model of the normal rows.
MODELLED = {
    *("annthyroid", "cardio", "fault", "glass", "Ionosphere", "letter", "magic.gamma", "PageBlocks"),
    *("pendigits", "Pima", "Stamps", "vertebral", "vowels", "Waveform", "Wilt", "yeast"),
}


def main(folder: Path, out: Path) -> None:
    modelled = [folder / file for file in FILES if short_name(file) in MODELLED]
    types = list(ANOMALY_TYPES)
    tables = [
        benchmark([folder], detectors=CHEAP, steps=["standard", "none"], out=out),
        benchmark([folder], detectors=NEURAL, out=out),
        benchmark([folder], detectors=NEURAL[:2], steps=["none"], out=out),
        benchmark(modelled, detectors=CHEAP, anomaly_types=types, max_rows=1000, out=out),
        benchmark(modelled, detectors=NEURAL, anomaly_types=types, max_rows=1000, seeds=[0], out=out),
    ]
    pd.concat(tables).to_csv(STORED, index=False, lineterminator="\n", compression={"method": "gzip", "mtime": 0})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
