"""A threshold method for a few hand-picked rows, which say nothing of the scores between and beyond them."""

import numpy as np

from adlab.evaluation.thresholds import Evidence, Threshold, contamination

MOST_GROWTH = 3  # times the share that it begins with
ALWAYS_ALLOWED = 0.02  # of the training rows


def follow_marks(evidence: Evidence, share: float) -> Threshold:
    """Begins by flagging this share of the training rows, and moves as little as it can to the best F1 on the marks.

    One anomaly with an ordinary score would flag half of the table, so the share may grow only so far.
    """
    start, sweep = contamination(evidence, share), evidence.sweep
    if not (sweep.anomalies and sweep.normals):
        return start
    largest_share = min(1.0, max(MOST_GROWTH * share, ALWAYS_ALLOWED))
    lowest = min(start.score, float(np.quantile(evidence.train_scores, 1 - largest_share)))
    start_cut, last_cut = sweep.cut_at(np.array([start.score, lowest]))
    f1 = sweep.f1[: last_cut + 1]
    best = np.flatnonzero(f1 == f1.max())
    cut = int(best[np.argmin(np.abs(best - start_cut))])
    if cut == start_cut:
        return start
    # The line stops next to the marked row that it has to cross, before it reaches any other row.
    scores = np.union1d(evidence.train_scores, sweep.scores)
    if cut < start_cut:
        passed = float(sweep.scores[cut])
        return Threshold(*evidence.scale.between(passed, float(scores[scores > passed][0])))
    caught = float(sweep.scores[cut - 1])
    return Threshold(*evidence.scale.between(float(scores[scores < caught].max(initial=lowest)), caught))
