"""Runs every combination once, wherever joblib puts it. An error or a time-out is a row like any other."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from adlab.benchmarking import results
from adlab.benchmarking.subjects import REAL, Subject, expand, subjects
from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.core.libraries import library_versions
from adlab.datasets import Dataset
from adlab.datasets.anomaly_types import ANOMALY_TYPES
from adlab.detectors import DETECTORS
from adlab.experiment.evaluate import Run, evaluate
from adlab.experiment.splits import SPLITS
from adlab.experiment.value import Experiment, brief

_ONLY_WHEN_NAMED = ("ensemble", "mean-distance")
CLASSIC = tuple(
    entry.key
    for entry in DETECTORS
    if not (entry.neural or entry.supervised or not entry.takes_steps or entry.key in _ONLY_WHEN_NAMED)
)
DEFAULT_SPLIT = "normal-only:validation=0"
IDENTITY = ["dataset", "anomaly_type", "split", "steps", "detector", "seed"]
Row = dict[str, Any]


def _libraries() -> str:
    return " ".join(f"{name}={version}" for name, version in library_versions().items())


def _unfinished(status: str, message: str) -> Row:
    return {"status": status, "message": " ".join(message.split())}


def _outcome(run: Run) -> Row:
    if not run.ok:
        return _unfinished("timeout" if run.status == "timed out" else "error", run.message)
    if run.result.test.roc_auc is None:
        return _unfinished("error", "The test rows do not hold both classes.")
    fit = run.result.fit
    figures = {name: getattr(run.result.test, name) for name in results.METRICS}
    seconds = {"fit_seconds": round(fit.fit_seconds, 4), "score_seconds": round(fit.score_seconds, 4)}
    return {"status": "ok", "message": " ".join(fit.training_notes) or None} | figures | seconds


def run_one(row: Row, experiment: Experiment, data: Dataset | str, timeout: float) -> Row:
    if isinstance(data, str):
        return row | _unfinished("error", data)
    return row | {"libraries": _libraries()} | _outcome(evaluate(experiment, data, "test", timeout))


def _row(subject: Subject, experiment: Experiment) -> Row:
    return subject.facts | {
        "version": results.VERSION,
        "split": brief(SPLITS, experiment.split),
        "steps": experiment.steps_text,
        "detector": brief(DETECTORS, experiment.detector),
        "seed": experiment.seed,
        "experiment": None if isinstance(subject.data, str) else experiment.model_dump_json(),
    }


def _key(row: Row) -> tuple[str, ...]:
    fields = [*IDENTITY, "data_digest"]
    return tuple("" if pd.isna(row.get(name)) else str(row[name]).lstrip("'") for name in fields)


@contextmanager
def _workers(jobs: int, scheduler: str | None) -> Iterator[None]:
    if not scheduler:
        with joblib.parallel_config("threading", n_jobs=jobs):  # each thread waits for a process of its own
            yield
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=10)
    except ImportError as error:
        raise AdlabError('A cluster needs Dask. In adlab\'s folder, run: pip install ".[cluster]"') from error
    except (OSError, ValueError) as error:
        raise AdlabError(f"No Dask scheduler answers at {scheduler}.") from error
    with client, joblib.parallel_config("dask", n_jobs=-1):
        yield


def benchmark(
    data: Sequence[str | Path],
    *,
    detectors: Sequence[str] = CLASSIC,
    steps: Sequence[str] = ("standard",),
    seeds: Sequence[int] = (0, 1, 2),
    split: str = DEFAULT_SPLIT,
    anomaly_types: Sequence[str] = (REAL,),
    max_rows: int = 10_000,
    timeout: float = 600,
    out: str | Path | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Runs every combination, and gives one row for each.

    data: Datasets' keys, labelled files, or folders of such files.
    detectors: Detectors' keys, which may carry parameters.
    steps: Chains of steps to compare. Each is a list of keys joined by commas, or "none".
    seeds: Each one draws its own split.
    split: The key of a way to divide the rows.
    anomaly_types: "real" for the data's own anomalies, or "local", "global", "dependency" or "clustered".
    max_rows: A larger table is sampled down to this.
    timeout: The seconds after which one run is stopped.
    out: A CSV file to which each run is added as it ends. Runs that are already there are not repeated.
    jobs: The number of processes. -1 means one for each core.
    scheduler: The address of a Dask scheduler to run on.
    """
    if unknown := set(anomaly_types) - {REAL, *ANOMALY_TYPES}:
        raise AdlabError(
            f"There is no anomaly type “{min(unknown)}”. Choose from: {', '.join([REAL, *ANOMALY_TYPES])}."
        )
    common = {"dataset": "blob", "split": split, "rule": "contamination"}
    recipes = [
        Experiment.parse(common | {"steps": chain, "detector": detector, "seed": seed})
        for chain, seed, detector in product(steps, seeds, detectors)
    ]
    sources = expand([data] if isinstance(data, str | Path) else data)
    journal = results.Journal(Path(out)) if out else None
    earlier = {_key(row): row for row in journal.earlier.to_dict("records")} if journal else {}
    rows: list[Row] = []

    def tasks() -> Iterator[Any]:
        for subject in (subject for source in sources for subject in subjects(source, anomaly_types, max_rows)):
            for recipe in recipes:
                experiment = recipe.but(**{"dataset": None} | subject.origin)
                row = _row(subject, experiment)
                if _key(row) in earlier:
                    rows.append(earlier[_key(row)])
                else:
                    yield joblib.delayed(run_one)(row, experiment, subject.data, timeout)

    with _workers(jobs, scheduler):
        for row in joblib.Parallel(return_as="generator_unordered", batch_size=1, max_nbytes=None)(tasks()):
            if journal:
                journal.append([row])
            rows.append(row)
            progress.report(len(rows) / (len(sources) * len(anomaly_types) * len(recipes)))
    return results.as_table(rows).sort_values(IDENTITY, ignore_index=True)
