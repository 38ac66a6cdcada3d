"""What the playground's browser side needs to draw a scene, and to score the dragged point by itself."""

from typing import Any

from adlab.core.arrays import ANOMALY
from adlab.live.plane import short
from adlab.live.surface import frame, grid_of, surface
from adlab.teaching.gallery import Corners, Outcome


def plot(outcome: Outcome) -> dict[str, Any]:
    """Returns what the browser needs to draw one detector's scene.

    The grid of scores is always sent, to score the dragged point. It is not drawn if some features are hidden.
    """
    places, is_anomaly = outcome.data.features.to_numpy()[:, :2], outcome.data.labels == ANOMALY
    is_other = ~outcome.is_judged
    others = {"normal": places[is_other & ~is_anomaly], "anomalies": places[is_other & is_anomaly]}
    return surface(outcome) | {
        "grid": grid_of(outcome.score_grid),
        "others": {name: [short(place) for place in rows] for name, rows in others.items()},
        "scale": {"line": outcome.line, "spread": outcome.spread, "isDensity": outcome.fit.scale.density},
        "verdict": outcome.verdict,
        "survives": outcome.survives,
    }


def blank_plot(corners: Corners, reason: str) -> dict[str, Any]:
    """Returns an empty plot for a detector that has nothing to show. The user can still paint on it."""
    nothing = dict.fromkeys(["rows", "others", "grid", "shades", "scale", "survives"])
    return frame(corners) | nothing | {"verdict": reason}


def reading(outcome: Outcome, point: tuple[float, float]) -> dict[str, Any]:
    """Returns the point's exact score, its rank, and whether it is flagged."""
    score = outcome.score_at(point)
    return {"value": outcome.fit.scale.text(score), "isFlagged": score > outcome.line, "rank": outcome.rank_text(score)}
