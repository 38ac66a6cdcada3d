"""The results table: a CSV file with one line for each run. Each line is saved to disk before the next is added."""

import csv
import gzip
import io
import os
from pathlib import Path

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.paths import DATA
from adlab.core.spreadsheet import guarded_cell
from adlab.core.wording import listing

VERSION = 1
METRICS = {"roc_auc": "ROC-AUC", "average_precision": "Average precision"}
COLUMNS = {
    "version": "int64",
    **dict.fromkeys(["dataset", "anomaly_type", "split", "steps", "detector"], "str"),
    "seed": "int64",
    **dict.fromkeys(["status", "message"], "str"),
    **dict.fromkeys([*METRICS, "fit_seconds", "score_seconds", "rows", "features", "anomaly_share"], "float64"),
    **dict.fromkeys(["data_type", "domain", "max_rows", "data_digest", "experiment", "libraries"], "str"),
}
STORED = DATA / "benchmark" / "results.csv.gz"


def as_table(rows: list[dict[str, object]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def parse(raw: bytes) -> pd.DataFrame:
    """Reads a results table from CSV. A last line with no line break is ignored, as a killed process cut it off."""
    try:
        table = pd.read_csv(
            io.BytesIO(raw[: raw.rfind(b"\n") + 1]),
            dtype=COLUMNS,
            keep_default_na=False,
            na_values=[""],
        )
    except ValueError as error:
        raise AdlabError(f"This is not a results table from “adlab benchmark” ({error}).") from error
    if "version" in table and (table["version"] != VERSION).any():
        raise AdlabError(f"These results are not in format version {VERSION}. Update adlab.")
    if missing := [name for name in COLUMNS if name not in table]:
        raise AdlabError(f"This is not a results table from “adlab benchmark”: it lacks {listing(missing)}.")
    return table[list(COLUMNS)]


def stored() -> pd.DataFrame:
    return parse(gzip.decompress(STORED.read_bytes()))


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists() or not path.stat().st_size:
            path.write_text(",".join(COLUMNS) + "\n", "utf-8")
        raw = path.read_bytes()
        self.earlier = parse(raw)
        os.truncate(path, raw.rfind(b"\n") + 1)

    def append(self, rows: list[dict[str, object]]) -> None:
        with self.path.open("a", encoding="utf-8", newline="") as file:
            lines = ([guarded_cell(row.get(name)) for name in COLUMNS] for row in rows)
            csv.writer(file, lineterminator="\n").writerows(lines)
            file.flush()
            os.fsync(file.fileno())
