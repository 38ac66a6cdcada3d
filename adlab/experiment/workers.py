"""Fits in a process of their own. There they hold up no visitor, can be stopped, and can run out of memory alone."""

import math
import multiprocessing
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, LifoQueue
from threading import TIMEOUT_MAX, Thread
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.fit import Fit, Prepared
from adlab.experiment.value import Experiment
from adlab.experiment.warming import warm_up

_IDLE_SECONDS = 20
_SECONDS_BETWEEN_REPORTS = 0.25
# One thread a fit, so that sums are added in the same order on any number of cores.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"], "1"
)

_idle_workers: LifoQueue[ProcessPoolExecutor] = LifoQueue()


def _end_first_if_memory_runs_out() -> None:
    """Asks Linux to end this worker first. It would otherwise end the largest process, which may be the server."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def _end_after(server: int) -> None:
    """A server that is killed cannot stop its workers, so each one watches for that."""
    while os.getppid() == server:
        time.sleep(1)
    os._exit(1)


def _set_up_worker() -> None:
    _end_first_if_memory_runs_out()
    Thread(target=_end_after, args=[os.getppid()], daemon=True).start()


@contextmanager
def _worker() -> Iterator[ProcessPoolExecutor]:
    """One process, for the caller alone. It is killed unless its work ends well or is refused."""
    try:
        worker = _idle_workers.get_nowait()
    except Empty:
        multiprocessing.current_process().daemon = False  # Dask's workers are daemons, which may start no process
        worker = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_set_up_worker, env=_ONE_THREAD)
    try:
        yield worker
    except AdlabError:
        _idle_workers.put(worker)
        raise
    except (BrokenProcessPool, MemoryError) as error:
        worker.shutdown(kill_workers=True)
        raise AdlabError("The fit's process ended unexpectedly. It may have run out of memory.") from error
    except BaseException:
        worker.shutdown(kill_workers=True)
        raise
    _idle_workers.put(worker)


def _fit(kind: type[Fit], experiment: Experiment, data: Dataset) -> Fit:
    try:
        fitted = kind(Prepared.of(experiment, data), experiment.detector)
        fitted.score_timing_test_rows()
    except Exception as error:  # such as a lack of memory, which must not end a long benchmark
        raise AdlabError(str(error) or type(error).__name__) from error
    return fitted


def _started(work: Future[Fit]) -> Future[Fit]:
    while not (work.running() or work.done()):  # loky prints an error if it is stopped with work unsent
        time.sleep(0.001)
    return work


def fit_within(seconds: float, experiment: Experiment, data: Dataset, kind: type[Fit] = Fit) -> Fit:
    """Fits in a worker, and stops it with a TimeoutError after this many seconds.

    The time for starting and importing does not count.
    """
    with _worker() as worker:
        worker.submit(warm_up, experiment.detector, sum(data.widths)).result()
        return _started(worker.submit(_fit, kind, experiment, data)).result(min(seconds, TIMEOUT_MAX))


def fit_apart(expected_seconds: float, fit: Callable[..., Fit], *arguments: Any) -> Fit:
    """Gives `fit(*arguments)`. The progress is guessed from the time, and a listener that raises stops the fit."""
    with _worker() as worker:
        work, start = _started(worker.submit(fit, *arguments)), time.monotonic()
        while wait([work], _SECONDS_BETWEEN_REPORTS).not_done:
            progress.report(1 - math.exp((start - time.monotonic()) / expected_seconds))
        return work.result()
