"""A small change that clears a flag. Every candidate is rescored, so the one offered is known to work."""

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.scale import flagged
from adlab.explanation.reasons import Explainer

MODELS = 8
SHRINKING_STEPS = 20


def clearing_change(explainer: Explainer, row: Floats, threshold: float) -> Floats | None:
    """The row with few values moved toward a normal row that passes, and no farther than needed."""
    fit, usual = explainer.fit, explainer.usual

    def passing(candidates: Floats) -> Floats:
        candidates = explainer.following.recomputed(candidates)
        return candidates[~flagged(fit.score(candidates), threshold)]

    by_distance = usual.nearest(fit.preparation.fill(row[None]), len(usual.rows))[0]
    models = usual.filled[by_distance[~flagged(fit.scores[usual.rows[by_distance]], threshold)][:MODELS]]
    if not len(models):
        return None
    weightiest = explainer.following.sources(explainer.reasons(row[None])[0].columns)
    place = np.argsort([*weightiest, *explainer.following.trees])
    sizes = np.unique(np.append(np.arange(1, 12), np.geomspace(1, len(row), 12).round()).clip(max=len(row)))
    taken = place < sizes[:, None]
    found = passing(np.where(taken[:, None], models, row).reshape(-1, len(row)))
    if not len(found):
        return None
    target = found[0]
    for column in changed_columns(row, target)[:40]:
        undone = np.where(np.arange(len(row)) == column, row, target)
        target = next(iter(passing(undone[None])), target)
    movable = ~fit.preparation.is_category & ~np.isnan(row) & (row != target)
    shares = np.arange(1, SHRINKING_STEPS)[:, None] / SHRINKING_STEPS
    between = _rounded(row + shares * (target - row), usual.filled, usual.spread)
    return passing(np.vstack([np.where(movable, between, target), target]))[0]


def changed_columns(row: Floats, other: Floats) -> list[int]:
    return np.flatnonzero((row != other) & ~(np.isnan(row) & np.isnan(other))).tolist()


def _rounded(values: Floats, reference: Floats, spread: Floats) -> Floats:
    """Rounds to whole numbers where the column holds only those, and otherwise to a tenth of its spread or finer."""
    factor = np.where((reference % 1 == 0).all(axis=0), 1, 10 ** np.maximum(1 - np.floor(np.log10(spread)), 0))
    return np.round(values * factor) / factor
