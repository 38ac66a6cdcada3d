"""Runs every combination once, wherever joblib puts it. An error or a time-out is a row like any other."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from itertools import product
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from cachetools import LRUCache, cached
from threadpoolctl import ThreadpoolController

from adlab.benchmarking import results
from adlab.benchmarking.subjects import REAL, Subject, expand, subjects
from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.datasets.anomaly_types import ANOMALY_TYPES
from adlab.detectors import DETECTORS
from adlab.evaluation.sweep import Sweep
from adlab.experiment.fit import Fit, Prepared
from adlab.experiment.splits import SPLITS
from adlab.experiment.value import Experiment, brief

CLASSIC = tuple(entry.key for entry in DETECTORS if not entry.neural and entry.key != "ensemble")
DEFAULT_SPLIT = "normal-only:validation=0"
IDENTITY = ["dataset", "anomaly_type", "split", "steps", "detector", "seed"]
Row = dict[str, Any]

_thread_pools = cache(ThreadpoolController)


@cache
def _libraries() -> str:
    def installed(name: str) -> str:
        try:
            return f"{name}={version(name)} "
        except PackageNotFoundError:
            return ""

    return "".join(map(installed, ["adlab", "numpy", "scipy", "pandas", "scikit-learn", "pyod", "torch"])).strip()


@cached(LRUCache(1), lambda experiment, data: (data.digest, experiment.preparation_key), threading.Lock())
def _prepared(experiment: Experiment, data: Dataset) -> Prepared:
    """Runs that differ only in their detector follow each other."""
    return Prepared(experiment, data)


def _measure(experiment: Experiment, data: Dataset) -> Row:
    fit = Fit(experiment, _prepared(experiment, data))
    started, rows = time.perf_counter(), fit.split.test
    scores = fit.score(fit.prepared.coded[rows])
    seconds = {"fit_seconds": round(fit.fit_seconds, 4), "score_seconds": round(time.perf_counter() - started, 4)}
    sweep = Sweep.of_labelled(scores, data.labels[rows])
    if sweep.roc_auc is None:
        raise AdlabError("The test rows do not hold both classes.")
    figures = {name: getattr(sweep, name) for name in results.METRICS}
    return {"status": "ok", "message": " ".join(fit.trained.notes) or None} | figures | seconds


def run_one(row: Row, experiment: Experiment, data: Dataset | str, timeout: float) -> Row:
    """Work that overruns is abandoned at once, and stops when it next reports progress."""
    if isinstance(data, str):
        return row | {"status": "error", "message": " ".join(data.split())}
    outcome: list[Row] = []
    overran = threading.Event()

    def stop_if_late(share: float) -> None:
        if overran.is_set():
            raise TimeoutError

    def work() -> None:
        try:
            # One thread a run, so that sums are added in the same order on any number of cores.
            with progress.listening(stop_if_late), _thread_pools().limit(limits=1):
                outcome.append(_measure(experiment, data))
        except Exception as error:
            outcome.append({"status": "error", "message": " ".join(str(error).split()) or type(error).__name__})

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(timeout)
    late = {"status": "timeout", "message": f"Stopped after {timeout:g} seconds."}
    row = row | {"libraries": _libraries()} | (outcome[0] if outcome else late)
    overran.set()
    return row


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
        with joblib.parallel_config(n_jobs=jobs):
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
    """One row for each combination. With `out`, each is saved as it ends, and those already there are not run again."""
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
