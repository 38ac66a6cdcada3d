"""An experiment moved to other data. The user's own choices stay where they can, and every change is said."""

from collections.abc import Mapping
from typing import Any

from adlab.choosing.building import PRESETS, build, choices_in
from adlab.choosing.presets import AUTO, FIXED_PRESETS, from_preset, usual_preset
from adlab.choosing.telling import what_applies
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.datasets.knowledge import statements
from adlab.detectors import SCORES, TYPED_RULE
from adlab.evaluation.costs import Costs
from adlab.evaluation.rules import FOLLOW_MARKS, RULES
from adlab.experiment.evaluate import prepare
from adlab.experiment.informing import informed
from adlab.experiment.value import Choice, Experiment, steps_title
from adlab.language.typed_rule import read_rule


def opening_preset(data: Dataset, dataset: Choice | None, choices: dict[str, Any]) -> str:
    """A file or a series starts with `auto`, unless the user has chosen a detector or steps."""
    suits_auto = dataset is None or data.is_series
    return AUTO if suits_auto and choices.keys().isdisjoint({"detector", "steps"}) else usual_preset(dataset)


def _why_rule_cannot_move(rule: Choice, data: Dataset) -> str:
    entry = RULES[rule.key]
    if entry.has_fixed_values:
        return f"The threshold from “{entry.title}” belongs to the earlier scores"
    if entry.needs_labels and not 0 < data.anomalies < data.labelled:
        return f"“{entry.title}” needs labelled anomalies and normal rows"
    if entry.makes_promise and data.labelled == data.anomalies:
        return f"“{entry.title}” needs labelled normal rows"
    if rule.key == FOLLOW_MARKS and not data.has_marks_of_both_kinds:
        return f"“{entry.title}” needs marks of both kinds"
    if entry.needs_dates and not (data.is_series and data.rows.timeline.is_dated):
        return f"“{entry.title}” needs a series with dates"
    return ""


def _why_unprepared(experiment: Experiment, data: Dataset) -> str:
    try:
        prepare(experiment, data)
    except AdlabError as error:
        return str(error).partition(". ")[0].removesuffix(".")
    return ""


def _obstacles(choices: dict[str, Any], data: Dataset, dataset: Choice | None) -> dict[str, str]:
    """For each of the user's choices that cannot work on this data, the reason."""
    plain = from_preset("recommended", data, dataset).but(seed=choices["seed"])
    reasons: dict[str, str] = {
        name: _why_unprepared(plain.but(**{name: choices[name]}), data)
        for name in ("split", "steps")
        if name in choices
    }
    if "rule" in choices:
        reasons["rule"] = _why_rule_cannot_move(choices["rule"], data)
    return {name: reason for name, reason in reasons.items() if reason}


def on_other_data(
    old: Experiment,
    data: Dataset,
    dataset: Choice | None,
    is_same_table: bool = False,
    marks: Mapping[int, str] | None = None,
) -> tuple[Experiment, list[str]]:
    """Also gives a sentence for each thing that had to change. The same table, read another way, keeps its preset.

    `marks` are those to use as labels, by the rows of the new data.
    """
    data = informed(what_applies(old.knowledge, data, is_same_table).but(marks=marks or {}), data)
    choices = choices_in(old)
    lost_rule = _why_typed_rule_cannot_move(old, data)
    if lost_rule or old.detector.key != TYPED_RULE:
        dropped = ["flag_when", "counts_all_rows", *(["detector"] if lost_rule else [])]
        choices = {name: value for name, value in choices.items() if name not in dropped}
    if old.detector.key == SCORES and old.detector.params.get("column") not in data.given_scores.columns:
        choices.pop("detector", None)
    choices["within"] = choices["within"] and is_same_table and data.group is not None
    if is_same_table:
        choices |= {"gap": old.gap, "lasts": old.lasts, "nouns": old.nouns, "note": old.note}
    obstacles = _obstacles(choices, data, dataset)
    choices = {name: value for name, value in choices.items() if name not in obstacles}
    preset = old.preset if is_same_table or "preset" in old.own else None
    if preset in FIXED_PRESETS and _why_unprepared(build(str(preset), choices, data, dataset), data):
        preset = None
    new = build(preset or opening_preset(data, dataset, choices), choices, data, dataset)
    # A choice stays the user's own even where this preset happens to make the same one.
    kept = [name for name in old.own if choices.get(name) is not None and name not in ("detector", "within")]
    new = new.but(own=[*new.own, *kept, *(["preset"] if preset and "preset" in old.own else [])])
    instead = {
        "split": "the usual split is used",
        "steps": f"the steps are now “{steps_title(new.steps_text)}”",
        "rule": f"“{RULES.title(new.rule.key)}” sets the threshold",
    }
    notices = [f"{reason}, so {instead[name]}." for name, reason in obstacles.items()]
    if not is_same_table and new.costs != Costs():
        notices.append("Your costs and your budget of reviews apply here too. You can change them on Threshold.")
    return new, [_change_of_recipe(old, new), *notices, lost_rule, _change_of_knowledge(old, new, is_same_table)]


def _why_typed_rule_cannot_move(old: Experiment, data: Dataset) -> str:
    if old.detector.key != TYPED_RULE:
        return ""
    try:
        read_rule(old.flag_when, data)
    except AdlabError:
        return "Your rule does not fit these columns, so a detector takes its place."
    return ""


def _change_of_knowledge(old: Experiment, new: Experiment, is_same_table: bool) -> str:
    before, after = statements(old.knowledge), statements(new.knowledge)
    if len(before) == len(after) and len(old.knowledge.causes) == len(new.knowledge.causes):
        return "" if is_same_table or not after else "What you told adlab applies here too. You can change it on Data."
    if not after and not is_same_table:
        return ""
    gone = [each.text for each in before if each not in after]
    return f"Some of what you told adlab no longer applies: {' '.join(gone)}"


def _change_of_recipe(old: Experiment, new: Experiment) -> str:
    """Empty where nothing has changed, or where `auto` gives a sentence of its own."""
    if new.preset == AUTO or (new.preset == old.preset and (new.steps == old.steps or "steps" in old.own)):
        return ""
    steps = "" if "steps" in new.own else f" and its usual steps: “{steps_title(new.steps_text)}”"
    return f"This data starts with the recipe “{PRESETS.title(str(new.preset))}”{steps}."
