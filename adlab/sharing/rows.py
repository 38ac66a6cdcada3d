"""Every row with its score, flag and reason: of the data itself, or of a new table."""

import io

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.core.scale import flagged
from adlab.experiment.result import Result
from adlab.explanation.reasons import Explainer

EXCEL_ROWS = 1_048_575


def scored_rows(result: Result) -> pd.DataFrame:
    added = verdicts(result, result.fit.prepared.coded, result.scores)
    if marks := result.experiment.marks:
        added["review"] = pd.Series(marks, dtype="str").reindex(added.index)
    return beside(result.data.table, added)


def verdicts(result: Result, coded: Floats, scores: Floats) -> pd.DataFrame:
    flags, explainer = flagged(scores, result.line.score), Explainer(result.fit)
    reasons = np.full(len(scores), "", object)
    reasons[flags] = f"Not explained: only the {explainer.limit:,} most anomalous rows are."
    for row, reason in explainer.of_flagged(coded, scores, np.flatnonzero(flags)).items():
        reasons[row] = reason.sentence
    return pd.DataFrame({"anomaly_score": scores, "flagged": flags, "reason": reasons})


def beside(own: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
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
