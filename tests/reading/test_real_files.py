import json

import pytest

from adlab.datasets.own import read_path
from adlab.reading.choices import Reading


def name_of(column):
    return f"Column {column + 1}" if isinstance(column, int) else " ".join(column.split())


@pytest.mark.parametrize("number", range(9))
def test_a_real_file_reads_as_a_careful_reader_found(shared, number):
    expected = json.loads((shared / "files" / "expected.json").read_text())[number]
    path = shared / "files" / expected["file"]
    table = read_path(path, Reading(missing_codes=tuple(read_path(path, Reading()).likely_codes)))
    summary, label = table.summary(), expected["label_column"]
    assert (summary["rows"], summary["anomalies"]) == (expected["rows"], expected["anomalies"])
    assert table.label == (label and name_of(label)) and table.features.isna().sum().sum() == expected["missing_cells"]
    assert table.values[name_of(expected["mean_column"])].mean() == pytest.approx(expected["mean"])
    if "feature_columns" in expected:
        assert table.named("feature") == list(map(name_of, expected["feature_columns"]))


def test_features_that_give_the_label_away_are_named(shared):
    table = read_path(shared / "files" / "ai4i2020.csv", Reading())
    assert table.named("id") == ["UDI", "Product ID"] and set(table.leaks) == {"TWF", "HDF", "PWF", "OSF", "RNF"}
