"""Every row with its score, flag and reason: of the data itself, or of a new table."""

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.saved_cells import USUAL_MARKS, attach_saved
from adlab.core.scale import flagged
from adlab.datasets import Dataset
from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.informing import new_columns
from adlab.experiment.marks import all_marks
from adlab.experiment.pattern_fit import PatternFit
from adlab.experiment.result import Result
from adlab.explanation.explainers import explainer_for
from adlab.explanation.reasons import OtherRows
from adlab.reading.choices import Source
from adlab.series.event_table import numbers_by_row


def scored_rows(result: Result) -> pd.DataFrame:
    data = result.data
    added = verdicts(result, result.scores, data)
    if marks := all_marks(result.experiment):
        added["review"] = pd.Series(marks, dtype="str").reindex(added.index)
    if comments := result.experiment.comments:
        added["review_comment"] = pd.Series(comments, dtype="str").reindex(added.index)
    return beside(data.uninformed.table, with_new_columns(added, data), data.saved, data.source)


def with_new_columns(added: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """Puts the columns that formulas made in front of the `added` columns."""
    made = data.features[new_columns(data.knowledge)]
    return pd.concat([made.rename(columns={name: f"{name} (formula)" for name in added}), added], axis=1)


def verdicts(
    result: Result, scores: Floats, data: Dataset, new: OtherRows | None = None, words: Words = TECHNICAL
) -> pd.DataFrame:
    flags, explainer = flagged(scores, result.line.score) & data.kept, explainer_for(result.fit, words)
    reasons = np.full(len(scores), "", object)
    reasons[flags] = (
        f"Not explained: only the {explainer.limit:,} most {words.either('anomalous', 'unusual')} {words.rows} are."
    )
    reasons[~data.kept] = "Left out, so not judged."
    for row, reason in explainer.of_flagged(scores, np.flatnonzero(flags), new).items():
        reasons[row] = reason.sentence
    added = pd.DataFrame({"anomaly_score": np.where(data.kept, scores, np.nan), "flagged": flags, "reason": reasons})
    if data.runs is not None:
        added["run"] = data.runs
    if result.is_series and data.time is not None:
        added["event"] = numbers_by_row(data.rows, flags, result.experiment.gap)
    if isinstance(result.fit, PatternFit):
        added["provisional"] = result.fit.judged(data).provisional
    return added


def _marks(source: Source | None, own: pd.DataFrame) -> tuple[str, str]:
    """Chooses the separator and the decimal mark of an exported CSV file, to match the user's own file.

    Where Excel writes decimal commas, it expects semicolons between cells.
    """
    if source is None:
        return USUAL_MARKS
    separator = source.reading.separator or source.guesses.separator
    decimal = source.reading.decimal or source.guesses.decimal or "."
    if separator == ";":
        # Whole numbers show no decimal mark, and most countries with semicolons use the comma.
        is_shown = (own.select_dtypes("float") % 1 > 0).any(axis=None)
        return ";", decimal if is_shown else ","
    if separator and decimal == ",":
        return "," if separator == "," else ";", ","
    return USUAL_MARKS


def beside(own: pd.DataFrame, added: pd.DataFrame, saved: pd.DataFrame | None, source: Source | None) -> pd.DataFrame:
    """Joins the user's columns and the `added` ones into one table.

    `saved` is `own` as its file had it, which is what an export writes.
    """

    def free(name: str) -> str:
        return name if name not in own and name not in added else free(f"{name} (original)")

    own = own.rename(columns={name: free(name) for name in added})
    table = pd.concat([own, added], axis=1)
    if saved is not None:
        headers = ["" if pd.isna(header) else str(header) for header in saved.columns]
        kept = {name: header for name, header in zip(own, headers, strict=True) if header not in added}
        attach_saved(table, saved.set_axis(own.columns, axis=1).set_axis(own.index), kept, _marks(source, own))
    return table
