"""The figures that a lesson can name. All of them come from a run."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from adlab.benchmarking.ranking import Ranking
from adlab.core.errors import AdlabError
from adlab.core.wording import decimal, listing, percent
from adlab.experiment.result import Result
from adlab.explanation.inside import Depths, GaussianTerms, Parts
from adlab.studies.repeats import Repeats
from adlab.teaching.gallery import Outcome

Facts = dict[str, Any]
_SHARES_OF_A_RUN = ("precision", "recall", "accuracy", "baseline_accuracy", "prevalence")
_SHARES = (*_SHARES_OF_A_RUN, "share_caught")
FROM_0_TO_1 = (*_SHARES, "f1", "other_f1", "roc_auc", "best_overlap")
_OF_A_RUN = (
    *_SHARES_OF_A_RUN,
    "caught",
    "missed",
    "false_alarms",
    "errors",
    "rows",
    "normals",
    "f1",
    "roc_auc",
    "threshold",
)
NAMES = {
    "threshold": _OF_A_RUN,
    "none": _OF_A_RUN,
    "histograms": (*_OF_A_RUN, "best_feature", "best_overlap"),
    "compare": ("f1", "other_f1", "f1_gain", "clear_lead", "other_wins", "seeds", "verdict"),
    "inside": ("far_features", "depth", "normal_depth"),
    "surface": ("share_caught", "rank", "rows"),
    "ranking": ("place", "mean_rank", "detectors", "datasets", "leader", "verdict"),
}
WORDS = ("best_feature", "verdict", "leader")
# What the screen shows once a student has changed something. The other views state their own figures.
NOW = {
    "threshold": "Now $caught are caught and $missed are missed, with $false_alarms false alarms. F1 is $f1.",
    "compare": "Now the mean F1 is $f1 for the first and $other_f1 for the second.",
    "ranking": "Now it is in place $place of $detectors. The best mean rank belongs to $leader.",
    "surface": "Now it catches $share_caught.",
}


def of_result(result: Result) -> Facts:
    """The figures of a result on the validation rows, as the control shows them."""
    counts = result.evaluate(result.fit.tuning_rows)
    prevalence = (counts.tp + counts.fn) / counts.rows if counts.rows else None
    return {name: getattr(counts, name) for name in ("precision", "recall", "accuracy", "f1", "roc_auc", "rows")} | {
        "normals": counts.fp + counts.tn,
        "caught": counts.tp,
        "missed": counts.fn,
        "false_alarms": counts.fp,
        "errors": counts.fp + counts.fn,
        "prevalence": prevalence,
        "baseline_accuracy": None if prevalence is None else 1 - prevalence,
        "threshold": result.threshold,
    }


def of_repeats(repeats: Repeats, names: Sequence[str]) -> Facts:
    """The figures of two experiments that are compared over several seeds.

    `clear_lead` is 1 if the other leads beyond noise, -1 if the first does, and 0 otherwise.
    """
    first, other = (repeats.table[name] for name in names)
    means = {"f1": first.mean(), "other_f1": other.mean(), "f1_gain": other.mean() - first.mean()}
    clear_lead = 0 if repeats.is_within_noise else 1 if means["f1_gain"] > 0 else -1
    counts = {"clear_lead": clear_lead, "other_wins": int((other > first).sum()), "seeds": len(first)}
    return means | counts | {"verdict": repeats.verdict}


def of_parts(parts: Parts | None) -> Facts:
    known: Facts = dict.fromkeys(NAMES["inside"])
    if isinstance(parts, GaussianTerms):
        known["far_features"] = int((parts.distances > 2).sum())
    if isinstance(parts, Depths):
        known |= {"depth": parts.depths.mean(), "normal_depth": parts.normal_depths.mean()}
    return known


def of_outcome(outcome: Outcome) -> Facts:
    return {"share_caught": outcome.caught, "rank": outcome.best_rank, "rows": outcome.ranked}


def of_ranking(ranking: Ranking, followed: str) -> Facts:
    ranks = ranking.mean_ranks
    sizes = {"detectors": len(ranks), "datasets": len(ranking.figures)}
    place = {"place": ranking.place(followed), "mean_rank": float(ranks[followed])}
    return sizes | place | {"leader": listing(ranking.leaders), "verdict": ranking.verdict}


def as_texts(facts: Mapping[str, Any]) -> dict[str, str]:
    def text(name: str, value: Any) -> str:
        if name in _SHARES or name == "best_overlap":
            return percent(value)
        if isinstance(value, int | str):
            return str(value)
        return f"{value:.4g}" if name == "threshold" else decimal(value, 3 if name == "roc_auc" else 2)

    return {name: text(name, value) for name, value in facts.items()}


def defined(value: float | None) -> float:
    if value is None or pd.isna(value):
        raise AdlabError("The figure that this step asks about is undefined here, so no answer is right.")
    return value


def band(value: float | None, limits: Sequence[float]) -> int:
    """The index of the first band whose upper limit lies above the value."""
    figure = defined(value)
    return sum(figure >= limit for limit in limits)
