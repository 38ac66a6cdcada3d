"""The rows that the threshold is tuned on, as points on two features or on a projection of all of them."""

import json

import numpy as np
import pandas as pd

from adlab.core.arrays import ANOMALY, Floats, Ints
from adlab.core.wording import listing, percent, quantity
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.fit import Fit
from adlab.live.plane import axis, grid, has_two_features, plane, short

MOST_ROWS, MOST_ANOMALIES = 1300, 400


def numeric_features(fit: Fit, words: Words = TECHNICAL) -> list[str]:
    """Lists the features that hold numbers.

    In plain words, the statistics of a window are left out, because the user's table does not have them.
    """
    made = fit.prepared.context.derived.made
    hidden = [name for name, signal in made.items() if signal.window and words.is_plain]
    return [name for name in fit.preparation.columns if name not in fit.preparation.categories and name not in hidden]


def _thinned(rows: Ints, most: int) -> Ints:
    """Keeps at most `most` of the rows: all at the start, then fewer and fewer, and an even sample throughout."""
    if len(rows) <= most:
        return rows
    whole, last = most // 2, len(rows) - 1
    places = [np.arange(whole), np.geomspace(whole, last, most // 4), np.linspace(whole, last, most // 4)]
    return rows[np.unique(np.concatenate(places).round().astype(int))]


def drawn_rows(fit: Fit) -> Ints:
    """Chooses the rows to draw on the map.

    It prefers those that a threshold gets wrong first: anomalies with low scores, and other rows with high ones.
    """
    rising = fit.tuning_rows[np.argsort(fit.scores[fit.tuning_rows], kind="stable")]
    if len(rising) <= MOST_ROWS:
        return np.sort(rising)
    is_anomaly = (fit.data.labels[rising] == ANOMALY) & fit.tunes_with_labels
    anomalies = _thinned(rising[is_anomaly], MOST_ANOMALIES)
    return np.union1d(anomalies, _thinned(rising[~is_anomaly][::-1], MOST_ROWS - len(anomalies)))


def _short_name(name: str) -> str:
    return name if len(name) <= 21 else f"{name[:20]}…"


def _projection(fit: Fit, rows: Ints, words: Words) -> tuple[Floats, list[str], str]:
    from sklearn.decomposition import PCA

    X = fit.preparation.transform(fit.prepared.coded[rows])
    # The inverse hyperbolic sine draws far rows in, which would otherwise squeeze the rest into one dot.
    X = np.arcsinh((X - np.median(X, axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1))
    if min(X.shape) < 2 or not X.any():
        return np.column_stack([X[:, 0], fit.scores[rows]]), [fit.preparation.names[0], "How unusual"], ""
    pca = PCA(2, random_state=0).fit(X)
    made = fit.prepared.context.derived.made if words.is_plain else {}
    sources = [made[name].name if name in made else name.partition(" = ")[0] for name in fit.preparation.names]
    names = pd.Index(map(_short_name, sources))
    titles = [f"Mostly {listing(names[np.argsort(-np.abs(weights))].unique()[:2])}" for weights in pca.components_]
    share = percent(pca.explained_variance_ratio_.sum())
    about = words.either(
        f"Each axis combines all features (PCA). The two show {share} of the variation.",
        f"Each direction mixes all columns, so {words.rows} that are alike lie close together.",
    )
    return pca.transform(X), titles, about


def map_panel(fit: Fit, features: tuple[str, str] | None, words: Words = TECHNICAL) -> str:
    """Returns the map of rows as JSON. Without `features`, its axes are a projection of all features."""
    rows = drawn_rows(fit)
    names = [fit.data.row_name(row, words) for row in rows]
    if features:
        columns = [fit.preparation.columns.index(name) for name in features]
        places, titles, about = fit.preparation.fill(fit.prepared.coded[rows])[:, columns], list(features), ""
        values = (", ".join(f"{title} {quantity(at)}" for title, at in zip(titles, xy, strict=True)) for xy in places)
        names = [f"{name}, {text}" for name, text in zip(names, values, strict=True)]
    else:
        places, titles, about = _projection(fit, rows, words)
    axes = [axis(title, values, bool(features)) for title, values in zip(titles, places.T, strict=True)]
    has_boundary = bool(features) and has_two_features(fit) and titles[0] != titles[1]
    has_boundary &= fit.scores_rows_alone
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
        "caption": about
        or words.either("Point at a row to see its name.", f"Point at any {words.row} to see its name."),
    }
    return json.dumps(panel, separators=(",", ":"), allow_nan=False)
