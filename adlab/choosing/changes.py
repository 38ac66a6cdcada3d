"""Changes to one part of an experiment, with what must follow from them."""

from adlab.choosing.given_scores import with_scores
from adlab.choosing.origin import with_origin
from adlab.choosing.presets import (
    FIXED_PRESETS,
    HALVES_WITH_ANOMALIES,
    TWO_PARTS,
    USUAL_DETECTOR,
    from_preset,
    recommended,
)
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS, SCORES, TYPED_RULE
from adlab.evaluation.rules import RULES
from adlab.experiment.evaluate import with_knowledge
from adlab.experiment.splits import SPLITS
from adlab.experiment.value import Choice, Experiment, choose, key_and_params
from adlab.language.columns import Columns
from adlab.language.parsing import parse_rule
from adlab.preprocessing import STEPS
from adlab.preprocessing.base import Stage


def _preset_in_force(experiment: Experiment, data: Dataset) -> str:
    """The preset that sets up a new detector.

    A preset's settings and threshold for a detector hold only with its own split and steps.
    """
    if experiment.preset not in FIXED_PRESETS:
        return "recommended"
    usual = from_preset(str(experiment.preset), data, experiment.dataset, experiment.detector.key)
    return str(usual.preset) if (usual.split, usual.steps) == (experiment.split, experiment.steps) else "recommended"


def _with_training_anomalies(split: Choice, wanted: bool) -> Choice:
    """Adds anomalies to the training rows of the user's split, or takes them out.

    A share of training anomalies that the user chose stays.
    """
    if wanted and split == choose(SPLITS, TWO_PARTS):
        return choose(SPLITS, HALVES_WITH_ANOMALIES)
    usual = SPLITS[split.key].complete({}).get("leak")
    if usual is None or split.params["leak"] != (usual if wanted else 1):
        return split
    return split.with_params(leak=1.0 if wanted else usual)


def with_detector(experiment: Experiment, data: Dataset, detector: object) -> Experiment:
    """Another detector, set up as the preset would. A split or a rule that the user chose stays if it can."""
    experiment = with_origin(experiment, data)
    if DETECTORS[key_and_params(detector)[0]].is_rule:
        return _with_rule_detector(experiment, data, detector)
    if key_and_params(detector)[0] == SCORES:
        return with_scores(experiment, data, detector)
    experiment = experiment.but(imitates=None, counts_all_rows=False)
    preset, (key, settings) = _preset_in_force(experiment, data), key_and_params(detector)
    before, after = (from_preset(preset, data, experiment.dataset, each) for each in (experiment.detector, detector))
    own = experiment.own_without("detector", "settings", "compared")
    if key != USUAL_DETECTOR or settings or experiment.preset not in FIXED_PRESETS:
        own += ["detector", "settings"] if settings else ["detector"]
    split, rule = experiment.split, experiment.rule
    if split == before.split and not DETECTORS[experiment.detector.key].needs_series:  # a split by time stays
        split = after.split
    elif DETECTORS[key].supervised or DETECTORS[experiment.detector.key].supervised:
        split = _with_training_anomalies(split, DETECTORS[key].supervised)
    if RULES[rule.key].has_fixed_values or (rule == before.rule and "rule" not in own):
        rule, own = after.rule, [name for name in own if name != "rule"]
    return experiment.but(detector=after.detector, split=split, rule=rule, own=own)


def _with_rule_detector(experiment: Experiment, data: Dataset, detector: object) -> Experiment:
    """Makes a rule the detector.

    The split stays, so that the rule is judged on the same rows as the detector before it.
    """
    imitates = None
    if not 0 < data.anomalies < data.labelled:
        imitates = experiment.imitates or (USUAL_DETECTOR if experiment.is_rule else experiment.detector)
    return experiment.but(detector=detector, imitates=imitates, counts_all_rows=False)


def with_rule(experiment: Experiment, data: Dataset, text: str, counts_all_rows: bool = False) -> Experiment:
    """Makes this text the experiment's detector. A mistake in it is refused."""
    text = parse_rule(text, Columns(with_knowledge(experiment, data))).text
    return with_detector(experiment, data, TYPED_RULE).but(flag_when=text, counts_all_rows=counts_all_rows)


def for_other_scores(experiment: Experiment, data: Dataset) -> Experiment:
    """Replaces a threshold method with fixed values, which make no sense after the scores change scale."""
    if RULES[experiment.rule.key].has_fixed_values:
        rule = recommended(data).fields(experiment.detector)["rule"]
        return experiment.but(rule=rule, own=experiment.own_without("rule"))
    return experiment


def is_within_groups(experiment: Experiment) -> bool:
    return any(STEPS[step.key].stage == Stage.GROUP for step in experiment.steps)


def with_groups(experiment: Experiment, wanted: bool) -> Experiment:
    steps: list[Choice | str] = list(experiment.steps)
    if not wanted:
        steps = [step for step in experiment.steps if STEPS[step.key].stage != Stage.GROUP]
    elif not is_within_groups(experiment):
        steps.insert(0, "within-group")
    return experiment.but(steps=steps, own=experiment.own_without("within") + (["within"] if wanted else []))
