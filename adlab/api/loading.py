"""From what a caller gives to a dataset."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS, Dataset
from adlab.datasets.given_scores import GivenScores
from adlab.datasets.own import file_bytes, from_table, read_path, read_paths
from adlab.experiment.fit import load_dataset
from adlab.experiment.marks import check_same_rows
from adlab.experiment.value import Experiment, choose, key_and_params
from adlab.reading.choices import Guesses, Reading, Source, find_column
from adlab.reading.table import Table, read_frame

Data: TypeAlias = str | Path | Sequence[str | Path] | pd.DataFrame | np.ndarray
Texts = str | Iterable[str]
Values = str | float | Sequence[str | float]


def read_table(data: Data, reading: Reading, guesses: Guesses | None = None) -> Table:
    if isinstance(data, str | Path):
        if not Path(data).suffix and not Path(data).exists():
            keys = ", ".join(entry.key for entry in DATASETS if entry.available)
            raise AdlabError(f"There is no file or dataset “{data}”. The datasets are: {keys}.")
        return read_path(Path(data), reading, guesses)
    if isinstance(data, list | tuple) and all(isinstance(each, str | Path) for each in data):
        return read_paths([Path(each) for each in data], reading, guesses)
    frame = pd.DataFrame(data)
    return read_frame(
        frame.rename(columns=lambda n: f"Column {n + 1}") if isinstance(data, np.ndarray) else frame,
        reading,
        guesses=guesses,
    )


def reading_of(label: str | None = None, anomaly: Values | None = None, **choices: Any) -> Reading:
    if label is not None:
        others = {name: role for name, role in choices.get("roles", {}).items() if role != "label"}
        choices["roles"] = others | {str(label): "label"}
    if anomaly is not None:
        choices["anomalies"] = [str(value) for value in (anomaly if isinstance(anomaly, list | tuple) else [anomaly])]
    return Reading.parse(choices)


def load(data: Data, *, label: str | None = None, anomaly: Values | None = None, **reading: Any) -> Dataset:
    """Reads a table. Whatever you do not say about reading it is guessed.

    data: A dataset's key, a file, a data frame or an array. A list of files is read as runs of one machine.
    label: The column that holds the labels.
    anomaly: The label value, or values, that mark an anomaly.
    reading: `encoding`, `separator`, `decimal`, `sheet`, `header`, `keep_totals`, `keep_na`, `roles`, `categories`,
        `missing_codes`, `missing_in` and `blank_is_normal`, as docs/formats.md describes them. For a log also `time`,
        `timezone`, `series` and `kinds`, as in docs/series.md. `guesses` repeats the guesses of a saved experiment.
    """
    guesses = Guesses.parse(reading.pop("guesses", {}))
    choices = reading_of(label, anomaly, **reading)
    if isinstance(data, str) and key_and_params(data)[0] in DATASETS:
        if choices != Reading():
            raise AdlabError(f"“{data}” is a bundled dataset, so its label and format are already set.")
        return load_dataset(choose(DATASETS, data))
    return from_table(read_table(data, choices, guesses))


def dataset_for(
    data: Data | Dataset | None, experiment: Experiment | None, reading: dict[str, Any], within: Texts | None = None
) -> Dataset:
    keys = [within] if isinstance(within, str) and within else list(within or ())
    if keys and not isinstance(data, Dataset) and not (isinstance(data, str) and key_and_params(data)[0] in DATASETS):
        recorded = experiment.file.reading.roles if experiment and experiment.file else {}
        reading = reading | {"roles": recorded | reading.get("roles", {}) | dict.fromkeys(keys, "group")}
        reading |= {"series": keys} if len(keys) > 1 else {}
    dataset = _loaded(data, experiment, reading)
    known = (
        [] if dataset.group is None else [str(dataset.group.name), *(dataset.source.series if dataset.source else ())]
    )
    if other := next((key for key in keys if not find_column(key, known)), None):
        raise AdlabError(f"“{other}” is not this data's group column. Load the data with roles={{{other!r}: 'group'}}.")
    return dataset


def with_score_role(reading: dict[str, Any], data: Data | Dataset | None, scores: object) -> dict[str, Any]:
    """Gives the column of scores its role in the reading choices, so that it is no feature for the baselines."""
    is_read = not isinstance(data, Dataset) and not (isinstance(data, str) and key_and_params(data)[0] in DATASETS)
    if not (is_read and isinstance(scores, str)):
        return reading
    return reading | {"roles": reading.get("roles", {}) | {scores: "score"}}


def with_score_array(data: Dataset, scores: Any) -> tuple[Dataset, str]:
    """Adds these scores to the data as a column. Gives the data and that column's name."""
    values = np.squeeze(np.asarray(scores))
    if values.shape != (len(data),) or values.dtype.kind not in "biuf":
        raise AdlabError(
            f"The scores must be {len(data):,} numbers, one for each row. These have the shape {values.shape}."
        )
    name = "Your score"
    table, ignored = data.table.assign(**{name: values.astype(float)}), (*data.ignored, name)
    saved = None if data.saved is None else data.saved.assign(**{name: values})
    return replace(data, table=table, saved=saved, ignored=ignored, given_scores=GivenScores((name,))), name


def _loaded(data: Data | Dataset | None, experiment: Experiment | None, reading: dict[str, Any]) -> Dataset:
    file, named = (experiment.file, experiment.dataset) if experiment else (None, None)
    if named and (data is None or (isinstance(data, str) and data == named.key)):
        data = str(named)
    if data is None:
        raise AdlabError(
            f"This experiment was made on {file.name}. Give that file." if file else "Give a dataset or a file."
        )
    if not isinstance(data, Dataset):
        if file and isinstance(data, str | Path) and Path(data).is_file():
            _check_same_file(Path(data), file)
        if file:
            reading = file.reading.model_dump() | reading
            reading["guesses"] = file.read_as(reading_of(**reading)).guesses
        data = load(data, **reading)
    if (named and data.key != str(named)) or (file and not (data.source and data.source.digest == file.digest)):
        raise _other_data(file.name if file else str(named))
    if experiment:
        check_same_rows(experiment, data)
    return data


def _other_data(made_on: str) -> AdlabError:
    return AdlabError(f"This experiment was made on other data ({made_on}). To score new rows with it, use --apply.")


def _check_same_file(path: Path, file: Source) -> None:
    """Refuses any file but the experiment's own.

    It runs before reading, because the recorded choices may not fit another file.
    """
    if hashlib.sha256(file_bytes(path)).hexdigest() != file.digest:
        raise _other_data(file.name)
