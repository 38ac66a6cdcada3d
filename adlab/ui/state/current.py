"""The experiment on screen, its data and its result."""

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment import evaluate
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.ui.state import uploads, url
from adlab.ui.state.visitor import workspace


def experiment() -> Experiment:
    return url.view().experiment


def subject_of(experiment: Experiment) -> str:
    """The name under which the workspace keeps what belongs to this data."""
    if experiment.file:
        return experiment.file.digest
    assert experiment.dataset
    return experiment.dataset.key


def put(new: Experiment) -> None:
    """Makes this the experiment on screen, and keeps it in the workspace. Call it from a callback under `attempt`."""
    url.show(url.view().with_experiment(new))
    keep(new)


def change(**fields: object) -> None:
    put(experiment().but(**fields))


def keep(experiment: Experiment) -> None:
    """Saves the experiment as the last one on its data. Its marks and comments are saved separately, by record."""
    if not experiment.file or workspace().has_file(experiment.file.digest):
        workspace().keep_experiment(subject_of(experiment), experiment.model_copy(update={"marks": {}, "comments": {}}))


def awaits_file() -> bool:
    file = experiment().file
    return file is not None and not workspace().has_file(file.digest)


def data_of(experiment: Experiment) -> Dataset:
    return evaluate.with_knowledge(experiment, uninformed_data_of(experiment))


def uninformed_data_of(experiment: Experiment) -> Dataset:
    if experiment.file:
        return uploads.open_file(experiment.file).data
    assert experiment.dataset
    return evaluate.dataset(experiment.dataset)


def dataset() -> Dataset:
    return data_of(experiment())


def dataset_if_any() -> Dataset | None:
    """Gives the current data, or None if it cannot be loaded.

    It is for controls that stay on screen while the page says why there is no data.
    """
    try:
        return dataset()
    except AdlabError:
        return None


def result() -> Result:
    return evaluate.evaluate(experiment(), dataset()).result
