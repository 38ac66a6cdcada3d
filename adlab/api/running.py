"""One experiment, from the arguments of a call."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from adlab.api.loading import Data, Texts, dataset_for, read_table, with_score_array, with_score_role
from adlab.choosing.building import build
from adlab.choosing.changes import with_detector, with_groups, with_rule
from adlab.choosing.given_scores import key_for
from adlab.choosing.presets import AUTO, usual_preset
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.datasets.incidents import with_incidents
from adlab.datasets.logs import without_found_keys
from adlab.datasets.own import file_bytes
from adlab.detectors import SHORT_RULE, TYPED_RULE
from adlab.detectors.foreign import foreign_entry
from adlab.experiment.evaluate import evaluate
from adlab.experiment.informing import checked, informed
from adlab.experiment.lasting import why_no_lasting
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment, key_and_params
from adlab.sharing import saved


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
    scores: Any = None,
    scores_side: str | None = None,
    note: str | None = None,
    experiment: Experiment | str | Path | None = None,
    **reading: Any,
) -> Result:
    """Runs one experiment. It starts from a preset or a saved experiment, and the other arguments change it.

    A key may carry parameters, as in "knn:neighbours=10". The command `adlab list` shows them all.

    data: A dataset's key, one or several files, a data frame, an array or a `Dataset`. An experiment may name it.
    preset: The key of a recipe that sets the split, steps, detector and rule. For your own data, "auto" is the
        default unless you name a detector, steps or a rule.
    detector: A detector's key, a PyOD or scikit-learn detector, or any object with `fit(X)` and either `score(X)`,
        where higher is more anomalous, or `density(X)`.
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
    scores: A column's name, or one number for each row. These scores of your own model are then the detector.
    scores_side: "high" or "low": which of the `scores` are anomalous. Without it, adlab suggests one in a note.
    note: Your own words, for the first page of the report.
    experiment: An `Experiment`, or the path of a saved one.
    reading: How to read a file, as for `load`.
    """
    own = None if detector is None or isinstance(detector, str) else foreign_entry(detector)
    key = f"{own.key}:name={own.title}:density={own.scale.density}" if own else detector
    if isinstance(experiment, str | Path):
        experiment = saved.loads(file_bytes(Path(experiment)))
    if experiment and preset:
        raise AdlabError("Give a preset or an experiment, not both.")
    if flag_when is not None and key not in (None, TYPED_RULE):
        raise AdlabError("A rule is a detector of its own. Give a rule to flag by or a detector, not both.")
    if scores is not None and (detector is not None or flag_when is not None):
        raise AdlabError("A column of scores is a detector of its own. Give scores or a detector, not both.")
    if scores_side and scores is None:
        raise AdlabError("The anomalous side belongs to a column of scores. Name that column too.")
    dataset = dataset_for(data, experiment, with_score_role(reading, data, scores), within)
    if scores is not None:
        dataset, column = (dataset, scores) if isinstance(scores, str) else with_score_array(dataset, scores)
        key = key_for(column) + (f":side={scores_side}" if scores_side else "")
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
