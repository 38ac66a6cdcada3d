"""The Python interface. The command line is a thin layer over it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from adlab.benchmarking.runner import benchmark
from adlab.choosing.building import build
from adlab.choosing.changes import with_detector, with_groups, with_rule
from adlab.choosing.presets import AUTO, usual_preset
from adlab.core.errors import AdlabError
from adlab.core.files import write_file
from adlab.datasets import DATASETS, Dataset
from adlab.datasets.incidents import with_incidents
from adlab.datasets.logs import without_found_keys
from adlab.datasets.own import file_bytes, from_table, read_path, read_paths
from adlab.detectors import SHORT_RULE, TYPED_RULE
from adlab.detectors.foreign import foreign_entry
from adlab.experiment.evaluate import evaluate
from adlab.experiment.fit import load_dataset
from adlab.experiment.informing import checked, informed
from adlab.experiment.lasting import why_no_lasting
from adlab.experiment.marks import check_same_rows
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment, choose, key_and_params
from adlab.explanation.events import events_of
from adlab.explanation.explainers import explainer_for
from adlab.new_data import model as model_file
from adlab.new_data.new_rows import NewRows
from adlab.reading.choices import Guesses, Reading, Source, find_column
from adlab.reading.table import Table, read_frame
from adlab.sharing import rows, saved
from adlab.sharing.report import report
from adlab.sharing.sql import sql
from adlab.sharing.writing import save_rows

__all__ = ["Dataset", "Experiment", "Result", "benchmark", "report", "save_rows", "sql"]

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
    reading: `encoding`, `separator`, `decimal`, `sheet`, `header`, `keep_totals`, `keep_na`, `roles`, `categories` and
        `missing_codes`, as docs/formats.md describes them. For a log also `time`, `timezone`, `series` and `kinds`, as
        in docs/series.md. `guesses` repeats the guesses of a saved experiment.
    """
    guesses = Guesses.parse(reading.pop("guesses", {}))
    choices = reading_of(label, anomaly, **reading)
    if isinstance(data, str) and key_and_params(data)[0] in DATASETS:
        if choices != Reading():
            raise AdlabError(f"“{data}” is a bundled dataset, so its label and format are already set.")
        return load_dataset(choose(DATASETS, data))
    return from_table(read_table(data, choices, guesses))


def run(
    data: Data | Dataset | None = None,
    *,
    preset: str | None = None,
    detector: Any = None,
    steps: str | Iterable[str] | None = None,
    split: str | None = None,
    rule: str | None = None,
    seed: int | None = None,
    within: Texts | None = None,
    gap: int | None = None,
    lasts: int | None = None,
    costs: Mapping[str, float | None] | None = None,
    columns: Texts | None = None,
    where: str | None = None,
    leave_out: Texts | None = None,
    only_high: Texts | None = None,
    only_low: Texts | None = None,
    causes: Texts | None = None,
    marks: Mapping[int, str] | None = None,
    stretches: str | Iterable[Any] | None = None,
    incidents: str | Path | pd.DataFrame | None = None,
    flag_when: str | None = None,
    note: str | None = None,
    experiment: Experiment | str | Path | None = None,
    **reading: Any,
) -> Result:
    """Runs one experiment. It starts from a preset or a saved experiment, and the other arguments change it.

    A key may carry parameters, as in "knn:neighbours=10". The command `adlab list` shows them all.

    data: A dataset's key, one or several files, a data frame, an array or a `Dataset`. An experiment may name it.
    preset: The key of a recipe that sets the split, steps, detector and rule. For your own data, "auto" is the
        default unless you name a detector, steps or a rule.
    detector: A detector's key, or a PyOD or scikit-learn detector of your own, which may be a pipeline.
    steps: The keys of preprocessing steps in order, as a list or joined by commas. "none" keeps raw values.
    split: The key of a way to divide the rows into training, validation and test rows.
    rule: The key of a way to choose the threshold.
    seed: Seeds the split and the detector.
    within: A column such as a card or a machine. Each number is then measured against the usual for its own group.
        Several columns, as a list, name a group together.
    gap: In a series, the most passed rows that may lie inside one event.
    lasts: In a series, a row is flagged only after the score has been above the threshold for this many rows.
    costs: `miss`, `false_alarm`, `capacity` (reviews per 1,000 rows) and `prevalence`, for the rules that use them.
    columns: New features, each from a formula such as "Power = Torque * Speed".
    where: A condition such as "Speed above 0". Only the rows that meet it train and are judged.
    leave_out: Conditions. A row that meets one of them does not train, and is never flagged.
    only_high: Columns whose low values are harmless.
    only_low: Columns whose high values are harmless.
    causes: 0/1 columns that each name a cause of anomalies. They are no features, and each gets its own recall.
    marks: "anomaly" or "normal", by row from 0. They are used as labels, outside the test rows.
    stretches: Spans of time, each as "healthy from 2024-03-01 to 2024-03-07" or as (kind, start, end). The kinds are
        "healthy", "ignore" and "fault". Add " in NAME", or a fourth item, for one group or run alone.
    incidents: A file or a data frame with a start and an end in each row. Each is a stretch of the kind "fault".
    flag_when: A rule such as "TSH above 6", which is then the detector.
    note: Your own words, for the first page of the report.
    experiment: An `Experiment`, or the path of a saved one.
    reading: How to read a file, as for `load`.
    """
    own = None if detector is None or isinstance(detector, str) else foreign_entry(detector)
    key = f"{own.key}:name={own.title}" if own else detector
    if isinstance(experiment, str | Path):
        experiment = saved.loads(file_bytes(Path(experiment)))
    if experiment and preset:
        raise AdlabError("Give a preset or an experiment, not both.")
    if flag_when is not None and key not in (None, TYPED_RULE):
        raise AdlabError("A rule is a detector of its own. Give a rule to flag by or a detector, not both.")
    dataset = dataset_for(data, experiment, reading, within)
    steps = steps if steps is None or isinstance(steps, str) else list(steps)
    if experiment is None and "windows" in str(steps) and not within and "within-group" not in str(steps):
        dataset = without_found_keys(dataset)  # a key that was only guessed must not change what named steps give
    lists = {"columns": columns, "leave_out": leave_out, "only_high": only_high, "only_low": only_low, "causes": causes}
    lists |= {"stretches": stretches}
    told = {name: [each] if isinstance(each, str) else each for name, each in lists.items()}
    knowledge = experiment.knowledge if experiment else dataset.knowledge
    if told := _given(told | {"where": where, "marks": marks}):
        knowledge = checked(knowledge.but(**told), dataset)
    if incidents is not None:
        knowledge = checked(with_incidents(knowledge, partial(read_table, incidents), dataset)[0], dataset)
    dataset = informed(knowledge, dataset)
    choices = _given({"split": split, "steps": steps, "rule": rule, "seed": seed, "costs": costs, "gap": gap})
    choices |= _given({"note": note, "lasts": lasts})
    if experiment is None:
        will_imitate = key_and_params(key or "")[0] == SHORT_RULE and not dataset.labelled
        is_bare = not dataset.key and not _given(
            {"detector": None if will_imitate else key, "steps": steps, "rule": rule}
        )
        preset = (preset or (AUTO if is_bare and flag_when is None else usual_preset(dataset.key))).strip().lower()
        choices |= {"within": bool(within)} | ({"detector": key} if key else {})
        experiment = build(preset, choices, dataset, dataset.key or None)
    else:
        experiment = experiment.but(knowledge=knowledge)
        experiment = with_detector(experiment, dataset, key) if key else experiment
        experiment = experiment.but(**choices, file=dataset.source if experiment.file else None)
        experiment = with_groups(experiment, True) if within else experiment
    if flag_when is not None:
        experiment = with_rule(experiment, dataset, flag_when)
    result = evaluate(experiment, dataset, "test", shared=False, own=own).result
    if lasts and (why := why_no_lasting(result.fit, lasts)):
        raise AdlabError(why)
    if rule and result.why_rule_unusable:
        raise AdlabError(result.why_rule_unusable)
    return result


def _given(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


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
    """Before reading, because the recorded choices may not fit another file."""
    if hashlib.sha256(file_bytes(path)).hexdigest() != file.digest:
        raise _other_data(file.name)


def scored_rows(result: Result, new_data: Data | None = None, **reading: Any) -> pd.DataFrame:
    """Each row in its order, with `anomaly_score`, `flagged` and `reason`. Notes are in `attrs["notes"]`.

    result: What `run` gave.
    new_data: Other rows to score with the same steps and threshold. Without it, the result's own rows are given.
    reading: Corrections to the way in which `new_data` is read, as for `load`.
    """
    if new_data is None:
        return rows.scored_rows(result)
    choices = reading_of(**reading).model_dump(exclude_unset=True)
    return _with_notes(NewRows(result, partial(read_table, new_data), **choices))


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


def score(model: str | Path, data: Data, **reading: Any) -> pd.DataFrame:
    """New rows with `anomaly_score`, `flagged` and `reason`. `attrs["summary"]` says how they differ from training.

    model: The path of a model file.
    data: A file, a data frame or an array with the training rows' columns.
    reading: Corrections to the way in which the file is read, as for `load`.
    """
    loaded = model_file.loads(file_bytes(Path(model)))
    choices = reading_of(**reading).model_dump(exclude_unset=True)
    return _with_notes(NewRows(loaded.result, partial(read_table, data), loaded.figures, **choices), loaded.warnings)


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
