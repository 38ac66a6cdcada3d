"""Chooses a recipe for any table: a robust one, unless labelled validation rows show that another is better."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from adlab.choosing.given_scores import with_scores
from adlab.choosing.presets import AUTO, in_time, recommended
from adlab.core import progress
from adlab.core.arrays import ANOMALY, NORMAL, TRAIN, VALIDATION, Floats, Ints, sample_rows
from adlab.core.wording import count
from adlab.datasets import Dataset
from adlab.detectors import PATTERNS, SCORES
from adlab.evaluation.rules import FOLLOW_MARKS
from adlab.experiment.evaluate import Run, evaluate, prepare
from adlab.experiment.fit import split_rows
from adlab.experiment.queue import effort
from adlab.experiment.splits import Split
from adlab.experiment.value import Experiment
from adlab.judging.levels import RECIPES_TRIED

FEWEST_OF_EACH_LABEL = 2
TRIAL_TRAINING_ROWS, TRIAL_NORMALS, TRIAL_ANOMALIES = 5000, 2500, 500
# Both budgets are in the units of `effort`, which come from the table's size and never from a clock.
TRIALS_BUDGET = 10.0
FINAL_FIT_BUDGET = 5.0
FINAL_FIT_TIMES_ROBUST = 3  # the limit instead, on a table so large that this is more
TIE_MARGIN = 0.25  # Recipes within this many standard errors of the best count as tied.
CATEGORY_STEPS = ("surprise", "within-category")
NEAREST_FEW = "mean-distance:share=0.01:rows=2000"


@dataclass(frozen=True)
class Candidate:
    steps: str
    detector: str
    words: str


# The robust recipe comes first. Of recipes that are tied with the best, the earliest wins.
CANDIDATES = (
    Candidate("soft-scale", "mean-distance", "the mean distance to the nearest tenth of the rows, on a soft scale"),
    Candidate("minmax", "mean-distance", "the mean distance to the nearest tenth of the rows, on a min-max scale"),
    Candidate("standard", "gaussian", "the Gaussian on standardised features"),
    Candidate("standard", "multivariate-gaussian", "the multivariate Gaussian on standardised features"),
    Candidate("standard", "ecod", "ECOD"),
    Candidate("soft-scale", NEAREST_FEW, "the mean distance to the nearest 1% of the rows, on a soft scale"),
    Candidate("standard", NEAREST_FEW, "the mean distance to the nearest 1% of the rows, on standardised features"),
    Candidate("minmax", "knn", "kNN on a min-max scale"),
    Candidate("", "knn", "kNN on the features in their own units"),
    Candidate("standard", "iforest", "Isolation Forest"),
    Candidate("soft-scale", "gmm", "a Gaussian mixture on a soft scale"),
    Candidate("soft-scale", "lof", "LOF on a soft scale"),
    Candidate("minmax", "lof", "LOF on a min-max scale"),
)
ROBUST = CANDIDATES[0]
assert len(CANDIDATES) == RECIPES_TRIED, "The verdict on validation rows must allow for every recipe that is tried."


def choose(start: Experiment, data: Dataset, within: bool = False) -> Experiment:
    """Gives the recommended experiment its steps and its detector. It never looks at a test row.

    With `within`, each number is measured against its own group.
    """
    context = ["within-group"] if within else []
    fields: dict[str, object] = {"preset": AUTO, "own": start.own, "rule": recommended(data).rule}
    if data.given_scores.are_wanted:
        return _for_given_scores(start.but(**fields), data)
    if data.is_series:
        return _for_a_series(start.but(**fields), data)
    experiments = {each: start.but(**fields, **_recipe(each, data, context)) for each in CANDIDATES}

    def chosen(candidate: Candidate, reason: str) -> Experiment:
        why = f"Auto chose {candidate.words}, because {reason}."
        return experiments[candidate].but(auto={"why": why, "rule": str(experiments[candidate].rule)})

    if fields["rule"] == FOLLOW_MARKS:
        rule = start.rule if start.rule.key == FOLLOW_MARKS else FOLLOW_MARKS
        return chosen(*_by_marks({each: tried.but(rule=rule) for each, tried in experiments.items()}, data))
    if not data.labelled:
        return chosen(ROBUST, "it does well with no labels")
    parts = split_rows(experiments[ROBUST].split, data, start.seed)
    if min(np.sum(data.labels[parts.validation] == label) for label in (NORMAL, ANOMALY)) < FEWEST_OF_EACH_LABEL:
        return chosen(ROBUST, "it does well with too few labels to compare")
    # A sample of rows has no windows or groups to speak of, so the trials start from what those steps made.
    derived = replace(data, features=prepare(experiments[ROBUST], data).features) if context else data
    plain = {each: experiment.but(**_recipe(each, data, [])) for each, experiment in experiments.items()}
    runs = _try(plain, derived, _trial_rows(derived, parts, start.seed))
    if len(runs) < 2:
        return chosen(next(iter(runs), ROBUST), "no other recipe could be tried on this table within the budget")
    best = max(runs, key=lambda candidate: _merit(runs[candidate]).mean())
    winner = next(candidate for candidate, run in runs.items() if _is_tied(run, runs[best]))
    among = f"of the {count(len(runs), 'recipe')} that it tried"
    return chosen(winner, f"it did best {among}" if winner == best else f"it was the simplest good one {among}")


def _by_marks(experiments: dict[Candidate, Experiment], data: Dataset) -> tuple[Candidate, str]:
    """Chooses a recipe by the user's marks.

    A few marks are weak evidence, so the robust recipe gives way only to one whose flags agree with them better.
    """
    best, best_f1, spent = ROBUST, -1.0, 0.0
    for candidate, experiment in experiments.items():
        cost = effort(experiment, data)
        if best_f1 == 1 or (candidate != ROBUST and (cost > FINAL_FIT_BUDGET or spent + cost > TRIALS_BUDGET)):
            continue
        run, spent = evaluate(experiment, data), spent + cost
        if run.ok and (f1 := run.figures.f1 or 0.0) > best_f1:
            best, best_f1 = candidate, f1
    if best == ROBUST:
        return best, "no other recipe was found to agree better with your marks"
    return best, "its flags agree best with your marks"


def _for_given_scores(start: Experiment, data: Dataset) -> Experiment:
    chosen = with_scores(start, data, SCORES)
    why = f"Auto took the scores in “{chosen.detector.params['column']}”, because they come with the table."
    return chosen.but(auto={"why": why, "rule": str(chosen.rule)}, own=start.own)


def _for_a_series(start: Experiment, data: Dataset) -> Experiment:
    """Chooses `patterns` without trials, because a series has too few incidents to compare recipes on."""
    recipe = in_time(data, start.split if "split" in start.own else None)
    chosen = start.but(**recipe, detector=PATTERNS, own=start.own)
    why = "Auto chose patterns in time, because the rows form a series."
    return chosen.but(auto={"why": why, "rule": str(chosen.rule)})


def _recipe(candidate: Candidate, data: Dataset, context: list[str]) -> dict[str, str]:
    for_categories = CATEGORY_STEPS if any(dtype.kind not in "biuf" for dtype in data.features.dtypes) else ()
    return {
        "steps": ",".join(filter(None, [*context, candidate.steps, *for_categories])),
        "detector": candidate.detector,
    }


def _trial_rows(data: Dataset, split: Split, seed: int) -> Dataset:
    """Training rows and labelled validation rows alone, and only a sample of them from a large table."""
    labels = data.labels[split.validation]
    train = sample_rows(split.train, TRIAL_TRAINING_ROWS, seed)
    normals = sample_rows(split.validation[labels == NORMAL], TRIAL_NORMALS, seed)
    anomalies = sample_rows(split.validation[labels == ANOMALY], TRIAL_ANOMALIES, seed)
    parts = np.repeat([TRAIN, VALIDATION], [len(train), len(normals) + len(anomalies)])
    return replace(data.take(np.concatenate([train, normals, anomalies])), parts=parts)


def _try(experiments: dict[Candidate, Experiment], data: Dataset, trial: Dataset) -> dict[Candidate, Run]:
    """The runs that finished, of the recipes that the budgets allow."""
    fit_limit = max(FINAL_FIT_BUDGET, FINAL_FIT_TIMES_ROBUST * effort(experiments[ROBUST], data))
    affordable, spent = [], 0.0
    for candidate, experiment in experiments.items():
        cost = effort(experiment, trial)
        if candidate == ROBUST or (spent + cost <= TRIALS_BUDGET and effort(experiment, data) <= fit_limit):
            affordable.append(candidate)
            spent += cost
    with progress.task("Choosing a recipe"):
        runs = progress.each(lambda candidate: evaluate(experiments[candidate].but(split="given"), trial), affordable)
    return {candidate: run for candidate, run in zip(affordable, runs, strict=True) if run.ok}


def _merit(run: Run) -> Floats:
    return merits(run.result.scores[run.rows], run.result.data.labels[run.rows])


def merits(scores: Floats, labels: Ints) -> Floats:
    """One value for each anomaly. Their mean is the ROC-AUC plus the average precision."""
    odd = labels == ANOMALY
    normals_below = scipy.stats.rankdata(scores)[odd] - scipy.stats.rankdata(scores[odd])
    precision = scipy.stats.rankdata(-scores[odd], "max") / scipy.stats.rankdata(-scores, "max")[odd]
    return normals_below / np.sum(~odd) + precision


def _is_tied(run: Run, best: Run) -> bool:
    """Whether a recipe is within TIE_MARGIN standard errors of the best.

    It compares the two anomaly by anomaly, since a hard anomaly tends to be hard for both.
    """
    gaps = _merit(best) - _merit(run)
    return bool(gaps.mean() <= TIE_MARGIN * gaps.std(ddof=1) / np.sqrt(len(gaps)))
