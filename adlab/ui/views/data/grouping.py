"""The control that measures each value against its own group, such as a card, a machine or a store."""

from adlab.choosing.changes import is_within_groups
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.experiment.cache import remember
from adlab.experiment.value import Experiment
from adlab.studies.groups import possible_groups
from adlab.ui import widgets
from adlab.ui.state import choosing
from adlab.ui.widgets import say


def control(experiment: Experiment, data: Dataset) -> None:
    columns, suggested = remember(possible_groups, data)
    if not columns:
        return
    is_on = data.group is not None and is_within_groups(experiment)
    if data.is_series and not is_on and not DETECTORS[experiment.detector.key].takes_steps:
        return  # a series is judged by its own usual values already
    chosen = str(data.group.name) if is_on and data.group is not None else ""
    columns = [*columns, chosen] if chosen else columns  # a group made of two keys is not in the list
    titles = {"": "The whole table"} | {name: f"Its own {name}" for name in columns}
    widgets.pick("Measure each value against", chosen, titles, choosing.measure_within, "within", width=300)
    if suggested and not is_on:
        say.aside(
            f"{suggested} looks like an ID that repeats. Choose it to find values that are odd for their own group."
        )
