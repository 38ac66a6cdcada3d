"""The rows that the threshold is tuned on, as points on two features or on a projection of all of them."""

import json

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, Floats, Ints, sample_rows
from adlab.core.wording import listing, percent, quantity
from adlab.experiment.fit import Fit
from adlab.live.plane import axis, grid, has_two_features, plane, short

MOST_NOTABLE, MOST_ORDINARY = 400, 900


def numeric_features(fit: Fit) -> list[str]:
    return [name for name in fit.preparation.columns if name not in fit.preparation.categories]


def drawn_rows(fit: Fit) -> Ints:
    """Anomalies, or without labels the highest scores, come first. The other rows are sampled."""
    rows = fit.tuning_rows
    if fit.tunes_with_labels:
        notable = rows[fit.data.labels[rows] == ANOMALY]
    else:
        notable = rows[np.argsort(-fit.scores[rows])[:MOST_NOTABLE]]
    return np.union1d(sample_rows(notable, MOST_NOTABLE), sample_rows(np.setdiff1d(rows, notable), MOST_ORDINARY))


def _short_name(name: str) -> str:
    return name if len(name) <= 21 else f"{name[:20]}…"


def _projection(fit: Fit, rows: Ints) -> tuple[Floats, list[str], str]:
    from sklearn.decomposition import PCA

    X = fit.preparation.transform(fit.prepared.coded[rows])
    # The inverse hyperbolic sine draws far rows in, which would otherwise squeeze the rest into one dot.
    X = np.arcsinh((X - np.median(X, axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1))
    if min(X.shape) < 2 or not X.any():
        return np.column_stack([X[:, 0], fit.scores[rows]]), [fit.preparation.names[0], "How unusual"], ""
    pca = PCA(2, random_state=0).fit(X)
    names = pd.Index([_short_name(name.partition(" = ")[0]) for name in fit.preparation.names])
    titles = [f"Mostly {listing(names[np.argsort(-np.abs(weights))].unique()[:2])}" for weights in pca.components_]
    share = percent(pca.explained_variance_ratio_.sum())
    return pca.transform(X), titles, f"Each axis combines all features (PCA). The two show {share} of the variation."


def _sampling(fit: Fit, rows: Ints) -> str:
    if len(rows) == len(fit.tuning_rows):
        return ""
    kept = f"up to {MOST_NOTABLE} anomalies" if fit.tunes_with_labels else f"the {MOST_NOTABLE} most unusual"
    return f"It shows {len(rows):,} of {len(fit.tuning_rows):,} rows: {kept}, and a sample of the rest."


def map_panel(fit: Fit, features: tuple[str, str] | None) -> str:
    """As JSON. Without `features`, the axes are a projection."""
    rows = drawn_rows(fit)
    names = [fit.data.row_name(row) for row in rows]
    if features:
        columns = [fit.preparation.columns.index(name) for name in features]
        places, titles, about = fit.preparation.fill(fit.prepared.coded[rows])[:, columns], list(features), ""
        values = (", ".join(f"{title} {quantity(at)}" for title, at in zip(titles, xy, strict=True)) for xy in places)
        names = [f"{name}, {text}" for name, text in zip(names, values, strict=True)]
    else:
        places, titles, about = _projection(fit, rows)
    axes = [axis(title, values, bool(features)) for title, values in zip(titles, places.T, strict=True)]
    has_boundary = bool(features) and has_two_features(fit) and titles[0] != titles[1]
    if has_boundary:
        about = "The purple line is the boundary at this threshold."
    panel = plane(axes[0], axes[1], has_boundary) | {
        "kind": "map",
        "rows": rows.tolist(),
        "names": names,
        "x": short(places[:, 0], 8),
        "y": short(places[:, 1], 8),
        "scores": fit.scores[rows].tolist(),
        "isAnomaly": ((fit.data.labels[rows] == ANOMALY) & fit.tunes_with_labels).tolist(),
        "grid": grid(fit, axes, titles[0] != fit.preparation.columns[0]) if has_boundary else None,
        "caption": f"{about} {_sampling(fit, rows)}".strip() or "Point at a row to see its name.",
    }
    return json.dumps(panel, separators=(",", ":"), allow_nan=False)
