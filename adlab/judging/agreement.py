"""Without labels, the one check left: do other seeds and other detectors put the same rows on top?"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.detectors import DETECTORS, DetectorEntry
from adlab.experiment.fit import Fit
from adlab.experiment.rule_fit import RuleFit
from adlab.experiment.value import Choice, choose

MOST_SCORED, MOST_TRAINED = 2000, 1000
TOP_SHARE = 0.05
OTHER_SEEDS = 2
OTHER_DETECTORS = ("knn", "iforest", "hbos")


@dataclass(frozen=True)
class Agreement:
    """Holds, for each other run, the share of this fit's top rows that the run also ranks on top.

    The top is the first `top` of `rows` compared rows. `kept` counts the rows that are not left out.
    """

    kept: int
    rows: int
    top: int
    seeds: dict[str, float]
    detectors: dict[str, float]
    lacks_labels: bool  # the whole table, and not only each part, has no labels of one class or of both


@dataclass(frozen=True)
class UncheckedRule:
    """Stands in for `Agreement` when the detector is a rule, which has no ranking to compare.

    `likeness` says how closely the rule imitates a detector.
    """

    kept: int
    likeness: str


@dataclass(frozen=True)
class UncheckedSeries:
    """Stands in for `Agreement` when the detector needs a series.

    The other detectors see each row alone and look for other things, so their disagreement would mean nothing.
    """

    kept: int


Unlabelled = Agreement | UncheckedRule | UncheckedSeries


def agreement(fit: Fit) -> Unlabelled:
    """Measures how far other seeds and other detectors put the same rows on top as this fit.

    Each other run draws its own training rows, as another seed does. A large table is sampled.
    """
    kept = np.flatnonzero(fit.data.kept)
    if isinstance(fit, RuleFit):
        return UncheckedRule(len(kept), fit.likeness)
    if fit.entry.needs_series:
        return UncheckedSeries(len(kept))
    rng = np.random.default_rng(fit.seed)
    rows = rng.permutation(kept)[:MOST_SCORED]
    top, coded = max(1, round(TOP_SHARE * len(rows))), fit.prepared.coded
    pool = fit.split.train if fit.data.labelled else kept
    trained_rows = min(MOST_TRAINED, len(fit.split.train), max(2, int(0.8 * len(pool))))
    scored = fit.preparation.transform(coded[rows])

    def on_top(scores: Floats) -> set[int]:
        return set(np.argsort(-scores, kind="stable")[:top].tolist())

    def shared(runs: dict[str, tuple[DetectorEntry, Choice | None]]) -> dict[str, float]:
        shares = {}
        for title, (entry, choice) in runs.items():
            train = fit.preparation.transform(coded[rng.choice(pool, trained_rows, replace=False)])
            with suppress(AdlabError):  # a run that cannot be fitted on so few rows is left out
                trained = entry.train(train, choice.params if choice else {}, int(rng.integers(2**31)))
                shares[title] = len(on_top(trained.score(scored)) & on_top(fit.scores[rows])) / top
        return shares

    settings = None if fit.own else fit.detector
    seeds = {f"Other seed {number + 1}": (fit.entry, settings) for number in range(OTHER_SEEDS)}
    others = [key for key in OTHER_DETECTORS if key != fit.entry.key][:2]
    detectors = shared({DETECTORS.title(key): (DETECTORS[key], choose(DETECTORS, key)) for key in others})
    lacks_labels = not 0 < fit.data.anomalies < fit.data.labelled
    return Agreement(len(kept), len(rows), top, shared(seeds), detectors, lacks_labels)
