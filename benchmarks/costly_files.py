"""Small files that would take gigabytes if they were loaded before they were measured."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from xlsxwriter import Workbook

# A program inherits the peak memory of the one that starts it, and a fork does not.
_READ = """
import os, resource, sys
if os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
import adlab
try:
    outcome = f"read {len(adlab.load(sys.argv[1])):,} rows"
except adlab.AdlabError as error:
    outcome = f"refused ({error})"
print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB, {outcome}")
"""


def shared_string(path: Path, rows: int = 50_000) -> None:
    text = "x" * 32_000
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        for row in range(rows):
            sheet.write_number(row, 0, row % 97)
            sheet.write_string(row, 1, text)


def dictionary_column(path: Path, rows: int = 50_000) -> None:
    text = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), ["x" * 32_000])
    pq.write_table(pa.table({"value": np.arange(rows) % 97, "text": text}), path, store_schema=False)


def stray_cell(path: Path, rows: int = 40) -> None:
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["value", *range(rows)])
        sheet.write("Z1048576", "x")


FILES = {
    "shared-string.xlsx": shared_string,
    "dictionary.parquet": dictionary_column,
    "stray-cell.xlsx": stray_cell,
}


def costly() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, write in FILES.items():
            path = Path(folder, name)
            write(path)
            start = time.perf_counter()
            outcome = subprocess.check_output([sys.executable, "-c", _READ, path], text=True).strip()
            yield f"{name}, {path.stat().st_size / 1000:,.0f} kB: {time.perf_counter() - start:.1f} s, {outcome}"
