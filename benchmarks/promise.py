"""How often the promise on false alarms is broken."""

from collections.abc import Iterator

import numpy as np

from adlab.core.arrays import NORMAL, Floats
from adlab.detectors import DETECTORS as CATALOGUE
from adlab.evaluation.costs import Costs
from adlab.evaluation.sweep import Sweep
from adlab.evaluation.thresholds import Evidence, false_alarm_rate

DETECTORS = ("gaussian", "knn", "iforest", "lof", "quantiles")
RATE, CONFIDENCE = 0.01, 0.95
TRAINING_ROWS, VALIDATION_ROWS, POPULATION = 500, 1000, 40_000
FITS = 5


def normal_rows(rows: int, rng: np.random.Generator) -> Floats:
    """Correlated and with heavy tails, so that no detector's own model is true."""
    return rng.standard_t(4, (rows, 6)) @ np.triu(np.ones((6, 6)))


def share_broken(detector: str, trials: int) -> float:
    """Each trial draws its validation rows from a fixed population, whose false alarm rate is then known exactly."""
    entry, rng, broken = CATALOGUE[detector], np.random.default_rng(0), []
    for seed in range(FITS):
        trained = entry.train(normal_rows(TRAINING_ROWS, rng), entry.complete({}), seed)
        population = trained.score(normal_rows(POPULATION, rng))
        for scores in rng.choice(population, (trials // FITS, VALIDATION_ROWS)):
            evidence = Evidence(Sweep.of(scores, np.full(len(scores), NORMAL)), True, scores, entry.scale, Costs())
            broken.append(np.mean(population > false_alarm_rate(evidence, RATE, CONFIDENCE).score) > RATE)
    return float(np.mean(broken))


def promise() -> Iterator[str]:
    for key in DETECTORS:
        yield f"{key}: the promise is broken in {share_broken(key, 2000):.1%} of 2,000 trials, and 5% is allowed"
