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

_SECONDS_BETWEEN_REPORTS = 0.25

has_turn: ContextVar[bool] = ContextVar("has_turn", default=False)


class QueueFull(AdlabError):
    """Says nothing about the work itself, which may be tried again."""


class WorkQueue:
    def __init__(self, at_once: int, waiting: int) -> None:
        self._running = threading.Semaphore(at_once)
        self._admitted = threading.Semaphore(at_once + waiting)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Work inside a turn does not queue again."""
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
    """Reports progress while it waits, which lets the visitor cancel."""
    while not lock.acquire(timeout=_SECONDS_BETWEEN_REPORTS):
        with progress.task(waiting_for):
            pass
    try:
        yield
    finally:
        lock.release()


def is_heavy(experiment: Experiment, data: Dataset) -> bool:
    keys: Any = experiment.detector.params.get("members", [experiment.detector.key])
    rows, columns = data.features.shape
    is_slow = any(DETECTORS[key].neural or (DETECTORS[key].quadratic and rows > 10_000) for key in keys)
    return is_slow or rows * columns > 1_000_000


def queue_for(experiments: Iterable[Experiment], data: Dataset) -> WorkQueue:
    """For a study, or other work that takes many fits or scorings."""
    return SLOW if any(is_heavy(experiment, data) for experiment in experiments) else ORDINARY
