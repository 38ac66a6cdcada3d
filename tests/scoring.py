"""Scores a data frame directly, as a reference for the code that reads and matches new rows."""

from adlab.series.rows import PlacedRows


def score_frame(fit, features):
    """The rows must stand alone: they have no time and no group."""
    return fit.score(fit.preparation.code(fit.prepared.context.apply(PlacedRows(features)).features))
