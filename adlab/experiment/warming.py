"""A detector's first fit also imports its libraries. A tiny fit does that before any clock starts."""

from contextlib import suppress

import numpy as np

from adlab.detectors import DETECTORS
from adlab.experiment.value import Choice

_MOST_COLUMNS = 30

_warm: set[str] = set()


def warm_up(detector: Choice, columns: int) -> None:
    """Fits the detector once on a few random rows, so that its libraries are loaded.

    `columns` matters, because a wide table can take another path through a detector than a narrow one.
    """
    columns = min(columns, _MOST_COLUMNS)
    entry = DETECTORS[detector.key]
    least_work = {param.key: param.low for param in entry.params if type(param.default) is int and param.low}
    named = {param.key: detector.params[param.key] for param in entry.params if param.choices}
    if (name := f"{entry.key} {named} {columns}") in _warm:
        return
    rows = np.random.default_rng(0).normal(size=(40, columns))
    with suppress(Exception):  # the real fit meets the same fault, and reports it
        entry.train(rows, named | least_work, seed=0, labels=np.arange(len(rows)) % 2).score(rows)
        _warm.add(name)
