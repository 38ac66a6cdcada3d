"""Whether an experiment's validation rows can carry a promise on false alarms."""

from adlab.evaluation.promise import Promise
from adlab.experiment import in_time
from adlab.experiment.fit import Fit
from adlab.experiment.marks import hand_picked
from adlab.experiment.value import Choice, Experiment


def promise_of(rule: Choice, experiment: Experiment, fit: Fit) -> Promise:
    rate, confidence = (float(str(rule.params[name])) for name in ("rate", "confidence"))
    normal_rows = fit.sweep.normals if fit.tunes_with_labels else 0
    return Promise(rate, confidence, normal_rows, why_no_sample(fit) or _why_not_unseen(experiment, fit))


def why_no_sample(fit: Fit) -> str:
    """Why the validation rows are not independent draws from the source of new rows. Empty if they are."""
    if in_time.is_series(fit):
        return "they form a series, in which each one depends on the ones before it"
    if len(hand_picked(fit)):
        return "some of them were picked and marked by hand, so they are no random sample"
    return ""


def _why_not_unseen(experiment: Experiment, fit: Fit) -> str:
    auto_compared_recipes = experiment.auto and fit.sweep.anomalies > 1
    if auto_compared_recipes or "compared" in experiment.own:
        return "the same ones were also used to choose the method"
    return ""
