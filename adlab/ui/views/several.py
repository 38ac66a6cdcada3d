"""Results of several detectors on one page. One that fails gives its reason while the rest finish."""

from collections.abc import Mapping, Sequence

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.studies import objectives
from adlab.studies.repeats import Repeats, trials
from adlab.ui import runs
from adlab.ui.widgets import say


def results(experiments: Mapping[str, Experiment], data: Dataset) -> dict[str, Result]:
    finished, failures = {}, []
    for name, experiment in experiments.items():
        try:
            finished[name] = runs.result(experiment, data)
        except AdlabError as error:
            failures.append(str(error))
    if not finished:
        raise AdlabError(" ".join(dict.fromkeys(failures)))
    say.warnings(dict.fromkeys(failures))
    return finished


def repeats(experiments: Mapping[str, Experiment], data: Dataset, seeds: int, metric: str) -> Repeats:
    def over_seeds(name: str, experiment: Experiment) -> list:
        key = ("trials", experiment.but(seed=0).fit_key, seeds)
        title = f"Repeating {name} over {seeds} seeds"
        return runs.study(key, data, [experiment.detector], lambda: trials(experiment, data, range(seeds)), title)

    return Repeats(
        {name: (experiment, over_seeds(name, experiment)) for name, experiment in experiments.items()}, metric
    )


def measured(results: Mapping[str, Result], keys: Sequence[str]) -> pd.DataFrame:
    def one(name: str, result: Result) -> pd.DataFrame:
        key = ("objectives", result.line.score, *keys)
        return runs.of_fit(result, key, lambda: objectives.measure({name: result}, keys), f"Measuring {name}")

    return pd.concat([one(name, result) for name, result in results.items()])
