"""The datasets of a benchmark: found, capped, and described for slicing."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.arrays import NORMAL
from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS, Dataset, adbench
from adlab.datasets.anomaly_types import with_anomaly_type
from adlab.datasets.own import from_table, read_path
from adlab.datasets.sampling import capped
from adlab.experiment.fit import load_dataset
from adlab.experiment.value import choose, key_and_params
from adlab.reading.choices import Reading
from adlab.reading.formats import COMPANIONS, SUFFIXES

REAL = "real"


@dataclass(frozen=True)
class Subject:
    """One dataset of a benchmark, with facts about it. If it could not be loaded, `data` is the error message."""

    data: Dataset | str
    facts: dict[str, object]
    origin: dict[str, object] = field(default_factory=dict)  # the experiment's dataset or file


def expand(sources: Sequence[str | Path]) -> list[str | Path]:
    """Lists the datasets to run on. A catalogue key stays text, and a folder is replaced by the tables in it."""
    found: list[str | Path] = []
    for source in sources:
        if isinstance(source, str) and key_and_params(source)[0] in DATASETS and not Path(source).is_dir():
            found.append(source)
        elif Path(source).is_dir():
            kinds = set(SUFFIXES) - set(COMPANIONS)
            found += sorted(path for path in Path(source).iterdir() if path.suffix[1:].lower() in kinds)
        elif Path(source).is_file():
            found.append(Path(source))
        else:
            raise AdlabError(f"“{source}” is neither a dataset's key nor a file or folder.")
    if not found:
        raise AdlabError("There is no table to run on. Name a folder that holds some, or a dataset.")
    return found


def _data_type(data: Dataset) -> str:
    few_values = (data.features.head(2000).nunique() <= 20).mean()
    return "discrete" if few_values >= 0.9 else "continuous" if few_values <= 0.1 else "mixed"


def subjects(source: str | Path, anomaly_types: Sequence[str], max_rows: int) -> Iterator[Subject]:
    name, domain = str(source), "unknown"
    if isinstance(source, Path):
        name = source.name
        if name in adbench.FILES:
            name, domain = adbench.short_name(name), adbench.FILES[name]["domain"]
    for kind in anomaly_types:
        facts: dict[str, object] = {"dataset": name, "anomaly_type": kind, "domain": domain, "max_rows": str(max_rows)}
        try:
            if isinstance(source, Path):
                whole = from_table(read_path(source, Reading()))
            else:
                whole = load_dataset(choose(DATASETS, source))
            if not whole.anomalies or not np.any(whole.labels == NORMAL):
                raise AdlabError("A benchmark needs rows labelled normal and rows labelled as anomalies.")
            data = capped(whole, max_rows)
            data = data if kind == REAL else with_anomaly_type(data, kind)
        except AdlabError as error:
            yield Subject(str(error), facts, {"dataset": "blob"})
            continue
        facts |= {"rows": len(whole), "features": whole.features.shape[1], "data_type": _data_type(data)}
        facts |= {"anomaly_share": whole.anomalies / len(whole), "data_digest": data_digest(data)}
        yield Subject(data, facts, {"file": whole.source} if whole.source else {"dataset": source})


def data_digest(data: Dataset) -> str:
    """Returns a hash that identifies the data in a results file.

    Stored results hold these hashes, so what goes into them must never change.
    """
    digest = hashlib.sha256(data.labels.astype(np.int8).tobytes())
    digest.update(repr([list(data.table.columns), list(data.features.columns)]).encode())
    if data.parts is not None:
        digest.update(data.parts.astype(np.int8).tobytes())
    if data.source:
        left_out: dict[str, Any] = {"guesses": True, "reading": set() if data.source.reading.keep_na else {"keep_na"}}
        digest.update(data.source.model_dump_json(exclude=left_out).encode())
    else:
        digest.update(pd.util.hash_pandas_object(data.table, index=False).to_numpy().tobytes())
    return digest.hexdigest()
