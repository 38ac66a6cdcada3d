import io
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from adlab import AdlabError
from adlab.datasets.own import read_path
from adlab.reading import limits
from adlab.reading.choices import Reading
from adlab.reading.table import read
from benchmarks.costly_files import FILES as COSTLY

FILES = Path(__file__).parent / "files"


def parquet(columns, **options):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer, **options)
    return read(buffer.getvalue(), "a.parquet", Reading())


@pytest.mark.parametrize("name", ["hidden-sheet.xlsx", "formatted-empty-cell.xlsx", "one-csv.zip", "records.jsonl"])
@pytest.mark.lowest
def test_forty_rows_of_two_features(name):
    assert read_path(FILES / name, Reading()).features.shape == (40, 2)


def test_the_pandas_index_is_an_id():
    assert read_path(FILES / "pandas-index.parquet", Reading()).roles["__index_level_0__"] == "id"


def test_a_new_matlab_file_says_how_to_save_it():
    with pytest.raises(AdlabError, match="-v7"):
        read_path(FILES / "matlab-v7.3.mat", Reading())


def test_arff_is_read_as_its_header_declares():
    text = (
        "@relation r\n@attribute\t'Größe' numeric\n@attribute gear {1,2,3}\n@attribute name string\n"
        "@attribute day date 'yyyy-MM-dd'\n@data\n"
        "1.5,2,'Zoë, B',2024-01-02\n{1 3, 2 x, 3 2024-01-03}\n?,1,y,2024-01-04\n"
    )
    table = read(text.encode(), "a.arff", Reading())
    assert table.values["Größe"].tolist() == pytest.approx([1.5, 0, float("nan")], nan_ok=True)
    assert table.values["gear"].tolist() == ["2", "3", "1"]
    assert table.shown["name"][0] == "Zoë, B" and table.roles["day"] == "time"


def test_json_lines_keep_long_numbers_and_name_a_broken_line():
    table = read(b'{"id": 1234567890123456789, "x": 1}\n{"x": 2}\n', "a.jsonl", Reading())
    assert str(table.shown["id"][0]) == "1234567890123456789"
    with pytest.raises(AdlabError, match="Line 2"):
        read(b'{"x": 1}\n{"x": ', "a.jsonl", Reading())


def test_bytes_and_lists_are_left_out_with_a_note():
    table = parquet({"x": [1.5, 2.5], "blob": [b"\xff", None], "site": [b"a", b"b"], "tags": [["a"], ["b", "c"]]})
    assert table.named("feature") == ["x", "site"]
    assert any("blob" in note and "bytes" in note for note in table.notes)


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_file_is_refused_with_its_cause(name, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MB)
    COSTLY[name](tmp_path / name, rows=100)
    with pytest.raises(AdlabError, match="Z1048576" if "stray" in name else "text in the cells unpacks"):
        read_path(tmp_path / name, Reading())


@pytest.mark.parametrize(
    "cell, options",
    [
        (["x" * 32_000], {}),
        ({"inner": "x" * 32_000}, {}),
        ("x" * 32_000, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
    ],
    ids=["list", "struct", "delta"],
)
def test_repeated_text_is_measured_however_it_is_stored(cell, options, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MB)
    assert len(parquet({"text": [cell] * 3}, **options).labels) == 3
    with pytest.raises(AdlabError, match="unpacks"):
        parquet({"text": [cell] * 100}, **options)


def test_a_stray_cell_on_another_sheet_does_no_harm(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as writer:
        writer.book.add_worksheet("Notes").write("Z1048576", "x")
        pd.DataFrame({"x": [1.5, 2.5, 9.0]}).to_excel(writer, sheet_name="Data", index=False)
    assert read_path(tmp_path / "a.xlsx", Reading()).values["x"].tolist() == [1.5, 2.5, 9.0]
