"""Delimited text: its encodings, its odd lines and its odd values."""

import numpy as np
import pytest

import adlab
from adlab import AdlabError
from adlab.reading.choices import Reading
from adlab.reading.table import read

CSV = "Load,Site\n" + "".join(f"{row * 7 % 11}.5,{'north' if row % 3 else 'café'}\n" for row in range(12))


def table_of(text, **choices):
    return read(text.encode(), "a.csv", Reading(**choices))


def test_a_typographic_minus_is_a_minus():
    assert table_of(CSV + "−2.5,north\n").features["Load"].iloc[-1] == -2.5


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "cp1252"])
@pytest.mark.lowest
def test_an_encoding_is_found_under_the_name_that_chooses_it(encoding):
    for reading in (Reading(), Reading(encoding=encoding)):
        table = read(CSV.encode(encoding), "a.csv", reading)
        assert table.used["encoding"] == encoding and table.values["Site"][0] == "café"


def test_row_names_need_no_header_cell():
    table = table_of('"load" "drift"\n' + "".join(f'"r{row}" {row % 4}.5 {row % 3}.1\n' for row in range(9)))
    assert table.roles == {"Column 1": "id", "load": "feature", "drift": "feature"} and len(table.values) == 9


def test_a_code_fence_is_no_row():
    assert table_of(f"```csv\n{CSV}```\n").values.equals(table_of(CSV).values)


def test_cells_stay_as_saved_and_rows_keep_their_numbers():
    table = table_of("Report\n\n" + CSV + "\n 1.10 , north\n")
    assert table.saved.iloc[-1].tolist() == [" 1.10 ", " north"]
    assert table.records.tolist() == [*range(3, 15), 16]


def test_na_is_a_category_on_request():
    text = CSV + "NA,NA\n"
    assert table_of(text).values.iloc[-1].isna().all()
    load, site = table_of(text, keep_na=True).values.iloc[-1]
    assert np.isnan(load) and site == "NA"


def test_spellings_of_one_category_count_as_one():
    assert set(table_of(CSV + "1,cafe\u0301\n2,ｎｏｒｔｈ\n3,north.\n").values["Site"]) == {"café", "north"}


def test_a_number_near_the_limit_of_a_float_is_named():
    table = table_of(CSV + "1.7e308,north\n")
    assert table.values["Load"].isna().sum() == 1 and "too large" in table.warnings[0]


def test_too_many_columns_are_refused():
    with pytest.raises(AdlabError, match="2,000 columns"):
        table_of(("1.5," * 20_000 + "1\n") * 20)


def test_spaces_inside_cells_are_not_the_separator():
    lines = ["when,load", *(f"{day:02}/07/21 10:00 AM,{day}.5" for day in range(1, 25))]
    assert read("\n".join(lines).encode(), "log.csv", Reading()).roles == {"when": "time", "load": "feature"}


def test_semicolons_divide_cells_that_hold_spaces_and_commas(tmp_path):
    rows = (f"2024-01-01 {row % 24:02}:00:00;{20 + row % 7},13;6,{row % 9};+49 30 12{row}" for row in range(100))
    (tmp_path / "calls.csv").write_text("\n".join(["Time;temp;flow;Phone", *rows]))
    assert adlab.load(tmp_path / "calls.csv").features["temp"].head(2).tolist() == [20.13, 21.13]
