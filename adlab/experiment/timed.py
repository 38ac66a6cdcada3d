"""Fits under a time limit. They run in a process of their own, because compiled code cannot be stopped in a thread."""

import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, LifoQueue
from threading import TIMEOUT_MAX

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.fit import Fit, Prepared
from adlab.experiment.value import Experiment
from adlab.experiment.warming import warm_up

_IDLE_SECONDS = 20
# One thread a fit, so that sums are added in the same order on any number of cores.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"], "1"
)

_idle_workers: LifoQueue[ProcessPoolExecutor] = LifoQueue()


@contextmanager
def _worker() -> Iterator[ProcessPoolExecutor]:
    """One process, for the caller alone. It is killed unless its work ends well or is refused."""
    try:
        worker = _idle_workers.get_nowait()
    except Empty:
        multiprocessing.current_process().daemon = False  # Dask's workers are daemons, which may start no process
        worker = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, env=_ONE_THREAD)
    try:
        yield worker
    except AdlabError:
        _idle_workers.put(worker)
        raise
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


def fit_within(seconds: float, experiment: Experiment, data: Dataset, kind: type[Fit] = Fit) -> Fit:
    """Raises TimeoutError once the fit has been stopped. Starting and importing do not count."""
    try:
        with _worker() as worker:
            worker.submit(warm_up, experiment.detector, sum(data.widths)).result()
            work = worker.submit(_fit, kind, experiment, data)
            while not (work.running() or work.done()):  # loky prints an error if it is stopped with work unsent
                time.sleep(0.001)
            return work.result(min(seconds, TIMEOUT_MAX))
    except BrokenProcessPool as error:
        raise AdlabError("The fit's process ended unexpectedly. It may have run out of memory.") from error
