"""Works out which columns and layout a new file should have, from the training rows. None of it needs a fit."""

from collections.abc import Mapping
from typing import Any

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.informing import new_columns
from adlab.new_data.matching import CARRIED, Read, Training, unmatched
from adlab.new_data.names import Match, checked_match
from adlab.reading.choices import Reading


def keys_of(data: Dataset) -> list[str]:
    """The columns that name a row's group or series."""
    if data.group is None:
        return []
    return list(data.source.series) if data.source and len(data.source.series) > 1 else [str(data.group.name)]


def training_of(data: Dataset, match: Match, label: str | None = None, anomalies: tuple[str, ...] = ()) -> Training:
    reading, others = Reading(), [*keys_of(data), *data.table]
    if source := data.source:
        guessed = {name: getattr(source.guesses, name) for name in CARRIED if getattr(source.reading, name) is None}
        is_earlier = source.reading.as_in_version_2 or source.guesses.are_before_version_3
        reading = source.reading.but(**guessed, as_in_version_2=is_earlier)
        others += source.guesses.roles or {}  # a model file holds only the columns that it needs
    if label is not None:
        reading = reading.but(roles=reading.roles | {label: "label"}, anomalies=anomalies)
    made = new_columns(data.knowledge)
    needed = [name for name in data.features if name not in made]
    columns = [name for name in dict.fromkeys([*needed, *others, *reading.roles]) if name not in made]
    return Training(reading, columns, needed, checked_match(match))


def check_columns(training: Training, read: Read, choices: Mapping[str, Any]) -> None:
    if (absent := unmatched(training, read, choices)).missing:
        raise AdlabError(absent.with_flag)
