"""An experiment moved to other data. The user's own choices stay, and a preset's give way to those that suit it."""

from adlab.choosing.presets import PRESETS, RECIPE_FIELDS, default_preset, from_preset, usual_experiment
from adlab.choosing.starting import AUTO, start
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.evaluation.rules import RULES
from adlab.experiment.evaluate import prepare
from adlab.experiment.value import Choice, Experiment, steps_title


def _nearest_preset(experiment: Experiment, data: Dataset) -> Experiment:
    """What the user most likely started from."""
    if experiment.auto:
        return experiment.but(rule=experiment.auto.rule)
    keys = dict.fromkeys([default_preset(experiment.dataset), *PRESETS.keys()])
    origins = [from_preset(key, data, experiment.dataset, experiment.detector.key) for key in keys]
    return max(
        origins, key=lambda origin: sum(getattr(origin, name) == getattr(experiment, name) for name in RECIPE_FIELDS)
    )


def _why_rule_cannot_move(rule: Choice, data: Dataset) -> str:
    if rule.key == "manual":
        return "A threshold set by hand belongs to the earlier scores"
    if RULES[rule.key].needs_labels and not 0 < data.anomalies < data.labelled:
        return f"“{RULES.title(rule.key)}” needs labelled anomalies and normal rows"
    if RULES[rule.key].needs_dates and not (data.is_series and data.rows.timeline.is_dated):
        return f"“{RULES.title(rule.key)}” needs a series with dates"
    return ""


def _why_unprepared(experiment: Experiment, data: Dataset) -> str:
    try:
        prepare(experiment, data)
    except AdlabError as error:
        return str(error).partition(". ")[0].removesuffix(".")
    return ""


def _starting_point(old: Experiment, origin: Experiment, data: Dataset, dataset: Choice | None) -> Experiment:
    """A file starts with `auto`, unless the user has chosen a detector or steps."""
    settings = {name: value for name, value in old.detector.params.items() if value != origin.detector.params[name]}
    has_own_detector = not old.auto and (old.detector.key != "gaussian" or bool(settings))
    if dataset is None and not has_own_detector and old.steps == origin.steps:
        with_old_split = usual_experiment(data, None).but(split=old.split)
        keeps_split = old.split != origin.split and not _why_unprepared(with_old_split, data)
        return start(AUTO, data, None, seed=old.seed, split=old.split if keeps_split else None)
    detector = {"key": old.detector.key, "params": settings} if has_own_detector else "gaussian"
    return usual_experiment(data, dataset, detector)


def carried_over(
    old: Experiment, old_data: Dataset | None, data: Dataset, dataset: Choice | None
) -> tuple[Experiment, list[str]]:
    """Also gives a sentence for each thing that had to change."""
    origin = _nearest_preset(old, data if old_data is None else old_data)
    new = _starting_point(old, origin, data, dataset)
    new, notices = new.but(seed=old.seed, costs=old.costs), []

    def keep_if_possible(name: str, why_not: str, instead: str) -> Experiment:
        if why_not:
            notices.append(f"{why_not}, so {instead}.")
            return new
        return new.but(**{name: getattr(old, name)})

    if old.split != origin.split:
        new = keep_if_possible("split", _why_unprepared(new.but(split=old.split), data), "the usual split is used")
    steps_now = f"the steps are now “{steps_title(new.steps_text)}”"
    if old.steps != origin.steps:
        new = keep_if_possible("steps", _why_unprepared(new.but(steps=old.steps), data), steps_now)
    elif old.steps != new.steps and not new.auto:
        notices.append(f"This data starts with its usual steps: “{steps_title(new.steps_text)}”.")
    if old.rule != origin.rule:
        rule_now = f"the rule “{RULES.title(new.rule.key)}” sets the threshold"
        new = keep_if_possible("rule", _why_rule_cannot_move(old.rule, data), rule_now)
    return new, notices
