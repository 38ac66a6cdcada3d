"""An export opens where the user's own file did, and says what it had to change."""

import io

import pandas as pd
import pytest

import adlab
from adlab.core.spreadsheet import csv_bytes, guard_note
from adlab.sharing.writing import parquet_bytes


@pytest.mark.parametrize("cells", [[2**64, 1], [-(2**63) - 1, 1], [2**63, -1], [2**70, 0.5], [2**53 + 1, 0.5]], ids=str)
def test_whole_numbers_that_parquet_cannot_hold_become_text(cells):
    saved = pd.read_parquet(io.BytesIO(parquet_bytes(pd.DataFrame({"n": pd.Series([*cells, None], dtype=object)}))))
    assert saved["n"].iloc[:2].tolist() == list(map(str, cells)) and pd.isna(saved["n"].iloc[2])


@pytest.mark.parametrize(
    ("separator", "fraction", "marks"),
    [
        (";", ",50", ";,"),
        (";", ".50", ";."),
        (";", "", ";,"),
        ("\t", ",50", ";,"),
        ("\t", ".50", ",."),
        (",", "", ",."),
    ],
)
def test_a_csv_keeps_the_marks_of_the_users_spreadsheet(separator, fraction, marks, tmp_path):
    cells = [f"{row * 7 % 23}{fraction}" for row in range(60)]
    lines = [f"Flow{separator}Heat", *(f"{cell}{separator}{row % 11}" for row, cell in enumerate(cells))]
    (path := tmp_path / "pumps.csv").write_text("\n".join(lines))
    result = adlab.run(path, detector="knn")
    for rows in adlab.scored_rows(result), adlab.scored_rows(result, path):
        saved = pd.read_csv(io.BytesIO(csv_bytes(rows)), sep=marks[0], decimal=marks[1], dtype={"Flow": str})
        assert saved["Flow"].tolist() == cells
        assert saved["anomaly_score"].tolist() == pytest.approx(rows["anomaly_score"].tolist())


def test_the_note_counts_the_cells_that_the_guard_changes():
    table = pd.DataFrame({"Phone": ["+49 30 1234", "+44 20 99", None], "Sum": ["-3.5", "4", "-"], "n": [-1, 2, 3]})
    assert csv_bytes(table).count(b"'") == 2
    assert "2 cells of Phone, " in guard_note(table) and "Excel" in guard_note(table)
    assert guard_note(table[["Sum", "n"]]) == ""
