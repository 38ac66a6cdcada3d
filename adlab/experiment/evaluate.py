"""The one way from an experiment to its figures. Every page and study goes through it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from adlab.core import progress
from adlab.core.arrays import Ints
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS, TYPED_RULE, DetectorEntry
from adlab.evaluation.metrics import Evaluation
from adlab.experiment import in_time
from adlab.experiment.cache import remember
from adlab.experiment.fit import Fit, Prepared, load_dataset
from adlab.experiment.informing import informed
from adlab.experiment.lasting import lasting, why_no_lasting
from adlab.experiment.parts import PartName
from adlab.experiment.pattern_fit import PatternFit
from adlab.experiment.queue import SLOW, WORKER_FIT_SECONDS, QueueFull, effort, is_heavy
from adlab.experiment.result import Result
from adlab.experiment.rule_fit import RuleFit
from adlab.experiment.score_fit import ScoreFit
from adlab.experiment.value import Choice, Experiment
from adlab.experiment.workers import fit_apart, fit_within


@dataclass(frozen=True)
class Run:
    """How an experiment ended. Unless it is ok, `message` says why."""

    experiment: Experiment
    part: PartName
    status: Literal["ok", "failed", "timed out"]
    message: str = ""
    outcome: Result | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def result(self) -> Result:
        """The run's result. If the run is not ok, this raises an AdlabError with the reason."""
        if self.outcome is None:
            raise AdlabError(self.message)
        return self.outcome

    @property
    def rows(self) -> Ints:
        return self.result.fit.parts[self.part].rows

    @cached_property
    def figures(self) -> Evaluation:
        return self.result.evaluate(self.rows)


def dataset(choice: Choice) -> Dataset:
    return remember(load_dataset, choice, title="Loading the data")


def with_knowledge(experiment: Experiment, data: Dataset) -> Dataset:
    """The data as this experiment sees it."""
    if data.knowledge == experiment.knowledge:
        return data
    return remember(informed, experiment.knowledge, data.uninformed, title="Applying what you know")


def prepare(experiment: Experiment, data: Dataset) -> Prepared:
    """The split and the steps alone, for a view that needs no detector."""
    inputs = with_knowledge(experiment, data), experiment.split, experiment.running_steps, experiment.seed
    return remember(Prepared, *inputs, title="Preparing the rows")


def _scored_fit(kind: type[Fit], *inputs: Any) -> Fit:
    with progress.part(0, 0.7):
        fitted = kind(*inputs)
    with progress.part(0.7, 1):
        _ = fitted.scores, in_time.training_scores(fitted)
    return fitted


def _rule_fit(experiment: Experiment, data: Dataset, shared: bool) -> Fit:
    typed, imitated = experiment.flag_when, None
    if experiment.detector.key != TYPED_RULE:
        typed = ""
        if experiment.imitates:
            imitated = evaluate(experiment.but(detector=experiment.imitates), data, shared=shared).result.flagged
    if not shared:
        return _scored_fit(RuleFit, Prepared.of(experiment, data), experiment.detector, None, typed, imitated)
    inputs = prepare(experiment, data), experiment.detector, None, typed, imitated
    return remember(_scored_fit, RuleFit, *inputs, title="Applying the rule")


def _kind_of(experiment: Experiment) -> type[Fit]:
    entry = DETECTORS[experiment.detector.key]
    return PatternFit if entry.needs_series else ScoreFit if entry.is_given else Fit


def _fit_in_a_worker(seconds: float, kind: type[Fit], prepared: Prepared, detector: Choice) -> Fit:
    fitted = fit_apart(seconds, _scored_fit, kind, prepared, detector)
    fitted.attach(prepared)
    return fitted


def _shared_fit(experiment: Experiment, data: Dataset) -> Fit:
    title = f"Fitting {DETECTORS.title(experiment.detector.key)}"
    inputs = _kind_of(experiment), prepare(experiment, data), experiment.detector
    seconds = effort(experiment, data)
    if seconds > WORKER_FIT_SECONDS and DETECTORS[experiment.detector.key].available:
        return remember(_fit_in_a_worker, seconds, *inputs, title=title, queue=SLOW)
    queue = SLOW if is_heavy(experiment, data) else None  # one quick fit never waits behind others' studies
    return remember(_scored_fit, *inputs, title=title, queue=queue)


def evaluate(
    experiment: Experiment,
    data: Dataset,
    part: PartName = "validation",
    timeout: float | None = None,
    *,
    shared: bool = True,
    own: DetectorEntry | None = None,
) -> Run:
    """Fits, places the threshold and scores one part. Choose on "validation"; "test" is for the final report.

    timeout: In seconds. The run is then a measurement: it is fitted afresh on one core, and is not cached.
        It does not queue, so the caller decides how many run at once.
    shared: Whether the fit goes through the cache and the queue. A program gets a fit of its own, which it may change.
    own: A detector from Python, whose fit is never shared.
    """
    try:
        if experiment.is_rule:
            fitted = _rule_fit(experiment, data, shared and timeout is None)
        elif timeout is not None:
            fitted = fit_within(timeout, experiment, data, _kind_of(experiment))
        elif shared and not own:
            fitted = _shared_fit(experiment, data)
        else:
            fitted = _scored_fit(_kind_of(experiment), Prepared.of(experiment, data), experiment.detector, own)
        if experiment.lasts > 1 and not why_no_lasting(fitted, experiment.lasts):
            is_shared = shared and not own and timeout is None
            fitted = remember(lasting, fitted, experiment.lasts) if is_shared else lasting(fitted, experiment.lasts)
        return Run(experiment, part, "ok", outcome=Result(experiment, fitted))
    except TimeoutError:
        return Run(experiment, part, "timed out", f"Stopped after {timeout:g} seconds.")
    except QueueFull:
        raise
    except AdlabError as error:
        return Run(experiment, part, "failed", str(error))


def evaluate_all(experiments: Sequence[Experiment], data: Dataset, part: PartName = "validation") -> list[Run]:
    return progress.each(lambda experiment: evaluate(experiment, data, part), experiments)
