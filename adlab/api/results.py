"""What a caller can make of a result: scored rows, a model, events and reasons."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from adlab.api.loading import Data, read_table, reading_of
from adlab.core.errors import AdlabError
from adlab.core.files import write_file
from adlab.datasets.own import file_bytes
from adlab.experiment.result import Result
from adlab.explanation.events import events_of
from adlab.explanation.explainers import explainer_for
from adlab.new_data import model_file
from adlab.new_data.expected import check_columns, training_of
from adlab.new_data.model import refit
from adlab.new_data.names import Match
from adlab.new_data.new_rows import NewRows
from adlab.sharing import rows


def scored_rows(
    result: Result, new_data: Data | None = None, *, match: Match | None = None, **reading: Any
) -> pd.DataFrame:
    """Each row in its order, with `anomaly_score`, `flagged` and `reason`. Notes are in `attrs["notes"]`.

    result: What `run` gave.
    new_data: Other rows to score with the same steps and threshold. Without it, the result's own rows are given.
    match: For columns that were renamed, the new name by the training name, such as `{"temp": "Temperature"}`.
    reading: Corrections to the way in which `new_data` is read, as for `load`.
    """
    if new_data is None:
        return rows.scored_rows(result)
    choices = reading_of(**reading).model_dump(exclude_unset=True)
    return _with_notes(NewRows(result, partial(read_table, new_data), match=match, **choices))


def _with_notes(new: NewRows, warnings: Sequence[str] = ()) -> pd.DataFrame:
    notes = [*warnings, *new.notes]
    new.table.attrs |= {"notes": notes, "summary": new.summary() | {"notes": notes}}
    new.table.attrs["sentences"] = [*new.sentences, *warnings]
    return new.table


def save_model(result: Result, path: str | Path) -> None:
    """Saves all that `score` needs. The file holds the training rows.

    result: What `run` gave. Its threshold is frozen in the file.
    path: Where to write. The usual ending is .adlab.
    """
    write_file(path, model_file.dumps(result))


def score(model: str | Path, data: Data, *, match: Match | None = None, **reading: Any) -> pd.DataFrame:
    """New rows with `anomaly_score`, `flagged` and `reason`. `attrs["summary"]` says how they differ from training.

    model: The path of a model file.
    data: A file, a data frame or an array with the training rows' columns.
    match: For columns that were renamed, the new name by the training name, such as `{"temp": "Temperature"}`.
    reading: Corrections to the way in which the file is read, as for `load`.
    """
    unpacked, read = model_file.unpack(file_bytes(Path(model))), partial(read_table, data)
    choices = reading_of(**reading).model_dump(exclude_unset=True)
    check_columns(training_of(unpacked.data, match or {}, unpacked.description.figures.label), read, choices)
    loaded = refit(unpacked)
    return _with_notes(NewRows(loaded.result, read, loaded.figures, match, **choices), loaded.warnings)


def events(result: Result) -> pd.DataFrame:
    """The events of a series, with `start`, `end`, `peak`, `rows` and `reason`.

    result: What `run` gave for rows that form a series.
    """
    if not result.is_series:
        raise AdlabError("These rows do not form a series, so they have no events.")
    return events_of(result)


def explain(result: Result, row: int) -> str:
    """What is most unusual about a row, in one sentence.

    result: What `run` gave.
    row: The row's position, counted from 0.
    """
    return explainer_for(result.fit).of_rows(np.array([row]))[0].sentence
