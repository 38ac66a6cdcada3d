"""A user's table as a dataset."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from adlab.core.arrays import TRAIN, UNKNOWN, VALIDATION, Floats
from adlab.core.errors import AdlabError
from adlab.datasets.dataset import Dataset
from adlab.datasets.given_scores import GivenScores
from adlab.datasets.logs import understood
from adlab.datasets.nouns import Nouns
from adlab.datasets.own_nouns import label_nouns
from adlab.reading.archives import pack
from adlab.reading.choices import Guesses, Reading, Role
from adlab.reading.limits import check_runs, check_size
from adlab.reading.table import Table, find_column, read


def file_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise AdlabError(f"Cannot read {path}: {error.strerror}.") from error


def read_path(path: Path, reading: Reading, guesses: Guesses | None = None) -> Table:
    return read(file_bytes(path), path.name, reading, guesses)


def read_paths(paths: Sequence[Path], reading: Reading, guesses: Guesses | None = None) -> Table:
    """Reads files as runs of one machine. Files of the same name are told apart by their folders."""
    paths = list({path.resolve(): path for path in paths}.values())
    check_runs(len(paths))
    names = Counter(path.name for path in paths)
    name, raw = pack(
        (f"{path.resolve().parent.name}/{path.name}" if names[path.name] > 1 else path.name, file_bytes(path))
        for path in paths
    )
    return read(raw, name, reading, guesses)


def _severity(table: Table) -> Floats | None:
    name = find_column("severity", table.named("ignored"))
    return (
        table.values[name].fillna(0).clip(lower=0).to_numpy() if name and table.values[name].dtype.kind == "f" else None
    )


def _nouns(table: Table) -> Nouns:
    if not table.label:
        return Nouns()
    normals = [value for value in table.class_counts.index if value not in table.anomalies]
    return label_nouns(table.label, table.anomalies, normals)


def from_table(table: Table) -> Dataset:
    shown, features, labels, parts = table.shown, table.features, table.labels, None
    scores = GivenScores.of(table)
    if features.columns.empty:
        features = table.values[list(scores.columns)]
    if features.columns.empty:
        raise AdlabError(" ".join(["No column can serve as a feature.", *table.findings]))
    if table.training is not None:
        extra = len(table.training)
        parts = np.repeat([VALIDATION, TRAIN], [len(shown), extra])
        shown = pd.concat([shown, table.training], ignore_index=True)
        codes = {name: [*table.reading.codes_of(name), np.inf, -np.inf] for name in table.training.columns}
        training = table.training.mask(table.training.isin(codes))
        features = pd.concat([features, training.reindex(columns=features.columns)], ignore_index=True)
        labels = np.append(labels, np.full(extra, UNKNOWN, np.int8))

    def first(role: Role) -> pd.Series | None:
        return next((shown[name] for name in table.named(role)), None)

    time, time_columns = (table.stamps.time.reindex(shown.index), table.stamps.columns) if table.stamps else (None, [])
    data = Dataset(
        table.source.name,
        shown,
        features,
        labels,
        ids=first("id"),
        time=time,
        time_columns=tuple(time_columns),
        group=first("group"),
        runs=table.runs,
        ignored=tuple(name for name, role in table.roles.items() if role not in ("feature", "label")),
        leaks=() if scores.are_all else tuple(table.leaks),
        given_scores=scores,
        doubts=tuple(f"{doubt} You can change that on Data." for doubt in table.code_warnings.values()),
        causes=table.classes.reindex(shown.index) if len(table.anomalies) > 1 else None,
        severity=_severity(table) if parts is None else None,
        parts=parts,
        nouns=_nouns(table),
        source=table.source,
        sheet=table.used.get("sheet", ""),
        records=table.records if parts is None else None,
        saved=table.saved if parts is None else None,
        notes=tuple(note for note in table.findings if not (scores.are_all and note == table.leak_warning)),
    )
    return understood(data, table)
