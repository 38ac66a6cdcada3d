"""The cached steps from an experiment to what a page shows."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.fit import Prepared, fit, load_dataset
from adlab.experiment.result import Result
from adlab.experiment.value import Choice, Experiment
from adlab.explanation.reasons import Explainer, Reason
from adlab.live.payload import Payload
from adlab.ui.work import SLOW, Lane, lane_for, remember

T = TypeVar("T")


def _lane_if_slow(experiment: Experiment, data: Dataset) -> Lane | None:
    """One quick fit never queues behind other visitors' studies."""
    return SLOW if lane_for(data, [experiment.detector]) is SLOW else None


def dataset(choice: Choice) -> Dataset:
    return remember(("dataset", str(choice)), lambda: load_dataset(choice))


def prepared(experiment: Experiment, data: Dataset) -> Prepared:
    key = ("prepared", data.digest, experiment.preparation_key)
    return remember(key, lambda: Prepared(experiment, data), "Preparing the rows")


def result(experiment: Experiment, data: Dataset) -> Result:
    title = f"Fitting {DETECTORS.title(experiment.detector.key)}"
    key, lane = ("fit", data.digest, experiment.fit_key), _lane_if_slow(experiment, data)
    return Result(experiment, remember(key, lambda: fit(experiment, data), title, lane))


def of_fit(result: Result, name: Hashable, compute: Callable[[], T], title: str = "") -> T:
    """Remembers something that depends on the fit, and on whatever else `name` holds."""
    lane = _lane_if_slow(result.experiment, result.data) if title else None
    return remember((name, result.data.digest, result.experiment.fit_key), compute, title, lane)


def study(name: Hashable, data: Dataset, detectors: Iterable[Choice], compute: Callable[[], T], title: str) -> T:
    detectors = list(detectors)
    return remember((name, data.digest, *map(str, detectors)), compute, title, lane_for(data, detectors))


def payload(result: Result) -> Payload:
    return of_fit(result, "payload", lambda: Payload(result))


def explainer(result: Result) -> Explainer:
    return of_fit(result, "explainer", lambda: Explainer(result.fit))


def alert_reasons(result: Result) -> dict[int, Reason]:
    explaining, rows = explainer(result), result.alerts
    return of_fit(
        result,
        ("reasons", min(len(rows), explaining.limit)),
        lambda: explaining.of_flagged(result.fit.prepared.coded, result.scores, rows),
        "Explaining the alerts",
    )
