"""Every row with its score, flag and reason: of the data itself, or of a new table."""

import io
from collections.abc import Callable

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.scale import flagged
from adlab.core.wording import listing
from adlab.experiment.result import Result
from adlab.explanation.reasons import Explainer
from adlab.reading.choices import Reading
from adlab.reading.table import Table, find_column

EXCEL_ROWS = 1_048_575


def scored_rows(result: Result) -> pd.DataFrame:
    added = _verdicts(result, result.fit.prepared.coded, result.scores)
    if marks := result.experiment.marks:
        added["review"] = pd.Series(marks, dtype="str").reindex(added.index)
    return _beside(result.data.table, added)


def apply(result: Result, read: Callable[[Reading], Table]) -> tuple[pd.DataFrame, list[str]]:
    """Scores a new table with the fitted steps and the frozen threshold. Also gives notes on how it was read."""
    preparation, source = result.fit.preparation, result.data.source
    names = list(read(Reading()).roles)
    matched = {column: find_column(column, names) or "" for column in preparation.columns}
    if missing := [column for column, name in matched.items() if not name]:
        raise AdlabError(f"The new file lacks {listing(missing, 20)}. It has: {listing(names, 20)}.")
    table = read(
        Reading(
            roles={name: "feature" if name in matched.values() else "ignored" for name in names},
            categories=tuple(matched[column] for column in preparation.categories),
            missing_codes=source.reading.missing_codes if source else (),
        )
    )
    features = pd.DataFrame({column: table.values[name] for column, name in matched.items()}, copy=False)
    for column in features.select_dtypes("str").columns.difference(list(preparation.categories)):
        if features[column].notna().any():
            raise AdlabError(
                f"{column} held numbers in training, but holds text such as “{features[column].mode()[0]}”."
            )
    coded = preparation.code(features)
    scored = _beside(table.shown, _verdicts(result, coded, result.fit.score(coded)))
    return scored, [*table.warnings, *table.code_warnings.values(), *preparation.notes(coded)]


def _verdicts(result: Result, coded: Floats, scores: Floats) -> pd.DataFrame:
    flags, explainer = flagged(scores, result.line.score), Explainer(result.fit)
    reasons = np.full(len(scores), "", object)
    reasons[flags] = f"Not explained: only the {explainer.limit:,} most anomalous rows are."
    for row, reason in explainer.of_flagged(coded, scores, np.flatnonzero(flags)).items():
        reasons[row] = reason.sentence
    return pd.DataFrame({"anomaly_score": scores, "flagged": flags, "reason": reasons})


def _beside(own: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    def free(name: str) -> str:
        return name if name not in own and name not in added else free(f"{name} (original)")

    return pd.concat([own.rename(columns={name: free(name) for name in added}), added], axis=1)


def excel_bytes(table: pd.DataFrame) -> bytes:
    if len(table) > EXCEL_ROWS:
        raise AdlabError(f"A sheet holds {EXCEL_ROWS:,} rows, and there are {len(table):,}. Save as CSV.")
    buffer, as_text = io.BytesIO(), {"strings_to_formulas": False, "strings_to_urls": False}
    # The library takes {=...} for an array formula whatever its options say.
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": as_text}) as writer:
        sheet = writer.book.add_worksheet("Scored rows")
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
        table.to_excel(writer, sheet_name=sheet.name, index=False, freeze_panes=(1, 0))
    return buffer.getvalue()
