"""“Only after it has lasted N rows”. It changes the scores, so every figure follows at any threshold."""

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.experiment.fit import Fit
from adlab.experiment.in_time import is_series
from adlab.series.events import lasted


def why_no_lasting(fit: Fit, rows: int) -> str:
    if rows == fit.lasts:
        return ""
    unused = f"“Only after it has lasted {rows:,} rows” cannot be used"
    if fit.entry.is_rule:
        return f"{unused} with a rule, which judges each row alone."
    return "" if is_series(fit) else f"{unused}, because these rows do not form a series."


def lasting(fit: Fit, rows: int) -> Fit:
    return fit.with_lasting_scores(rows, lasted(fit.scores, fit.data.rows, rows))


def lasting_in_new_rows(scores: Floats, new: Dataset, rows: int) -> Floats:
    """Lowers each new score to the level that has lasted for `rows` rows. The count starts again in a new file."""
    if new.time is None:
        raise AdlabError(f"An alarm must last {rows:,} rows in order of time, and this file lacks a time column.")
    return lasted(scores, new.rows, rows)
