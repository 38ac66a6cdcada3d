"""The one way from an experiment to its figures. Every page and study goes through it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from adlab.core import progress
from adlab.core.arrays import Ints
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.cache import remember
from adlab.experiment.fit import Fit, Prepared, fit, load_dataset
from adlab.experiment.queue import SLOW, QueueFull, is_heavy
from adlab.experiment.result import Evaluation, Result
from adlab.experiment.timed import fit_within
from adlab.experiment.value import Choice, Experiment

Part = Literal["validation", "test"]


@dataclass(frozen=True)
class Run:
    """How an experiment ended. Unless it is ok, `message` says why."""

    experiment: Experiment
    part: Part
    status: Literal["ok", "failed", "timed out"]
    message: str = ""
    outcome: Result | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def result(self) -> Result:
        """Refuses, with the reason, unless the run is ok."""
        if self.outcome is None:
            raise AdlabError(self.message)
        return self.outcome

    @property
    def rows(self) -> Ints:
        return self.result.fit.split.test if self.part == "test" else self.result.fit.tuning_rows

    @cached_property
    def figures(self) -> Evaluation:
        return self.result.evaluate(self.rows)


@dataclass(frozen=True)
class _Recipe:
    """An experiment as far as one stage depends on it, so that moving the threshold never refits."""

    experiment: Experiment
    cache_key: str


def _prepare(recipe: _Recipe, data: Dataset) -> Prepared:
    return Prepared(recipe.experiment, data)


def _fit(recipe: _Recipe, data: Dataset) -> Fit:
    return fit(recipe.experiment, data)


def dataset(choice: Choice) -> Dataset:
    return remember(load_dataset, choice, title="Loading the data")


def prepare(experiment: Experiment, data: Dataset) -> Prepared:
    """The split and the steps alone, for a view that needs no detector."""
    return remember(_prepare, _Recipe(experiment, experiment.preparation_key), data, title="Preparing the rows")


def _shared_fit(experiment: Experiment, data: Dataset) -> Fit:
    title = f"Fitting {DETECTORS.title(experiment.detector.key)}"
    queue = SLOW if is_heavy(experiment, data) else None  # one quick fit never waits behind others' studies
    return remember(_fit, _Recipe(experiment, experiment.fit_key), data, title=title, queue=queue)


def evaluate(experiment: Experiment, data: Dataset, part: Part = "validation", timeout: float | None = None) -> Run:
    """Fits, places the threshold and scores one part. Choose on "validation"; "test" is for the final report.

    With a `timeout`, in seconds, the run is a measurement: it is fitted afresh on one core, and is not cached.
    It does not queue, so the caller decides how many run at once.
    """
    try:
        fitted = _shared_fit(experiment, data) if timeout is None else fit_within(timeout, experiment, data)
        return Run(experiment, part, "ok", outcome=Result(experiment, fitted))
    except TimeoutError:
        return Run(experiment, part, "timed out", f"Stopped after {timeout:g} seconds.")
    except QueueFull:
        raise
    except AdlabError as error:
        return Run(experiment, part, "failed", str(error))


def evaluate_all(experiments: Sequence[Experiment], data: Dataset, part: Part = "validation") -> list[Run]:
    return progress.each(lambda experiment: evaluate(experiment, data, part), experiments)
