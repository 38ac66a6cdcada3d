"""Heavy work takes turns, so that one visitor cannot stall the others."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from adlab.core import progress
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.value import Experiment
from adlab.preprocessing import STEPS
from adlab.preprocessing.categories import MAX_CATEGORIES

HEAVY_FIT_SECONDS = 1.0
WORKER_FIT_SECONDS = 3.0  # a shorter fit would be over before a worker process had started
HEAVY_STUDY_SECONDS = 30.0
_SECONDS_TO_ENCODE_A_CELL = 5e-8
_SECONDS_BETWEEN_REPORTS = 0.25

has_turn: ContextVar[bool] = ContextVar("has_turn", default=False)


class QueueFull(AdlabError):
    """Too much work is waiting. Nothing is wrong with the work itself, so it may be tried again."""


class WorkQueue:
    def __init__(self, at_once: int, waiting: int) -> None:
        self._running = threading.Semaphore(at_once)
        self._admitted = threading.Semaphore(at_once + waiting)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits for a free slot in the queue, and holds it. Work inside a turn does not queue again."""
        if has_turn.get():
            yield
            return
        if not self._admitted.acquire(blocking=False):
            raise QueueFull("The queue for slow work is full. Try again in a minute, or choose a quicker detector.")
        token = has_turn.set(True)
        try:
            with holding(self._running, "Waiting for other visitors' work"):
                yield
        finally:
            has_turn.reset(token)
            self._admitted.release()


# Two queues, so that a neural network holds up only other work as slow as itself.
SLOW = WorkQueue(at_once=1, waiting=8)
ORDINARY = WorkQueue(at_once=2, waiting=60)


@contextmanager
def holding(lock: Any, waiting_for: str = "") -> Iterator[None]:
    """Takes the lock and holds it. It reports progress while it waits, which lets the visitor cancel."""
    while not lock.acquire(timeout=_SECONDS_BETWEEN_REPORTS):
        with progress.task(waiting_for):
            pass
    try:
        yield
    finally:
        lock.release()


def effort(experiment: Experiment, data: Dataset, most_rows: int | None = None) -> float:
    """Rough seconds on one core, from the size of the table that the detector really sees."""
    rows = min(len(data), most_rows or len(data))
    columns = sum(min(width, MAX_CATEGORIES) for width in data.widths)
    per_cell = _SECONDS_TO_ENCODE_A_CELL + sum(STEPS[step.key].effort for step in experiment.running_steps)
    detecting = DETECTORS[experiment.detector.key].effort(rows, columns, **experiment.detector.params)
    return per_cell * rows * columns + detecting


def is_heavy(experiment: Experiment, data: Dataset) -> bool:
    return effort(experiment, data) > HEAVY_FIT_SECONDS


def queue_for(experiments: Iterable[Experiment], data: Dataset, most_rows: int | None = None) -> WorkQueue:
    """Chooses the queue for a study, or for other work that takes many fits or scorings."""
    efforts = [effort(experiment, data, most_rows) for experiment in experiments]
    is_slow = max(efforts, default=0) > HEAVY_FIT_SECONDS or sum(efforts) > HEAVY_STUDY_SECONDS
    return SLOW if is_slow else ORDINARY
