import csv
import datetime as dt
import random
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

import adlab
from adlab.cli.experiments import run
from adlab.sharing import writing

FILES = Path(__file__).parents[1] / "reading" / "files"
ROWS = 30
FORMULAS = ["=3+3", "@SUM(A1)", "-A1", "\r=1"]
TEXTS = ["NA", "N/A", "1.10", "007", "$1,350.98", "-1,350.98", " pad ", 'a "b"', "a,b", "a\r=3", "a\nb", "é☃", "-", ""]
MAKERS = {
    "text": lambda random: random.choice(TEXTS + FORMULAS) or None,
    "whole": lambda random: random.randrange(-999, 999),
    "real": lambda random: round(random.gauss(0, 100), random.randrange(9)),
    "truth": lambda random: random.random() < 0.5,
    "moment": lambda random: dt.datetime(2024, 1, 1, 1) + dt.timedelta(random.randrange(999), random.randrange(999)),
    "day": lambda random: dt.date(2024, 1, 1) + dt.timedelta(random.randrange(999)),
}


def any_table(seed):
    chance = random.Random(seed)
    columns = {"size": [round(chance.gauss(50, 5), 3) for _ in range(ROWS)]}
    for kind in ["text", *chance.sample(sorted(MAKERS), 4)]:
        cells = [MAKERS[kind](chance) if chance.random() < 0.9 else None for _ in range(ROWS)]
        columns[f"{kind}  {len(columns)}"] = cells
    return columns | {"weight": [round(chance.gauss(9, 1), 2) for _ in range(ROWS)]}


def export(source, out):
    adlab.save_rows(adlab.scored_rows(adlab.run(source, detector="gaussian")), out)
    return out


def csv_cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def excel_cells(path):
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    return [[(type(cell), cell) for cell in row] for row in rows]


@pytest.mark.parametrize("seed", range(8))
def test_any_csv_comes_back(seed, tmp_path):
    columns = any_table(seed)
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    own = csv_cells(tmp_path / "in.csv")
    guarded = [["'" + cell if cell in FORMULAS else cell for cell in row] for row in own]
    assert [row[:-3] for row in csv_cells(export(tmp_path / "in.csv", tmp_path / "out.csv"))] == guarded


@pytest.mark.parametrize("seed", range(8))
def test_any_workbook_comes_back(seed, tmp_path):
    with Workbook(tmp_path / "in.xlsx", {"strings_to_formulas": False, "default_date_format": "d/m/yy h:mm"}) as book:
        sheet = book.add_worksheet()
        for position, (name, cells) in enumerate(any_table(seed).items()):
            sheet.write_column(0, position, [name, *cells])
    out = export(tmp_path / "in.xlsx", tmp_path / "out.xlsx")
    assert [row[:-3] for row in excel_cells(out)] == excel_cells(tmp_path / "in.xlsx")


@pytest.mark.parametrize("seed", range(8))
def test_any_parquet_file_comes_back(seed, tmp_path):
    columns = any_table(seed) | {"id": [None, *range(2**62, 2**62 + ROWS - 1)]}
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    back = pq.read_table(export(tmp_path / "in.parquet", tmp_path / "out.parquet")).to_pydict()
    assert repr({name: back[name] for name in columns}) == repr(columns)


def test_cells_that_look_missing_or_like_numbers_are_kept(tmp_path):
    back = csv_cells(export(FILES / "cells-to-keep.csv", tmp_path / "out.csv"))
    assert [row[:-3] for row in back] == csv_cells(FILES / "cells-to-keep.csv") and len(back) == 41
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_long_ids_keep_every_digit(tmp_path):
    source = FILES / "long-ids.parquet"
    ids = ["" if cell is None else str(cell) for cell in pq.read_table(source)[0].to_pylist()]
    assert [row[0] for row in csv_cells(export(source, tmp_path / "out.csv"))[1:]] == ids
    assert [row[0][1] for row in excel_cells(export(source, tmp_path / "out.xlsx"))[1:]] == ids


def test_a_program_gets_numbers_and_its_changes_are_saved(tmp_path):
    (tmp_path / "in.csv").write_text("a,b\n" + "".join(f"{n}.10,{n % 7}.50\n" for n in range(ROWS)))
    rows = adlab.scored_rows(adlab.run(tmp_path / "in.csv", detector="gaussian"))
    rows.to_parquet(tmp_path / "own.parquet")
    changed = rows[rows["a"] < 3].sort_values("a", ascending=False).assign(b=lambda rows: rows["b"] * 2)
    adlab.save_rows(changed, tmp_path / "out.csv")
    written = csv_cells(tmp_path / "out.csv")[1:]
    assert [row[:2] for row in written] == [
        ["2.10", "5.0"],
        ["1.10", "3.0"],
        ["0.10", "1.0"],
    ]
    adlab.save_rows(rows, tmp_path / "out.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A3"]
    assert (cell.value, cell.number_format) == (1.1, "0.00")


def test_excel_keeps_markup_as_text_and_every_digit_of_a_float(tmp_path):
    adlab.save_rows(pd.DataFrame({"a": ["<r>a & b</r>"], "b": [0.1 + 0.2]}), tmp_path / "out.xlsx")
    assert excel_cells(tmp_path / "out.xlsx")[1] == [(str, "<r>a & b</r>"), (float, 0.1 + 0.2)]


def test_a_failed_write_leaves_the_earlier_export(tmp_path, monkeypatch):
    def full_disk(path, raw):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (out := tmp_path / "out.csv").write_text("earlier")
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(adlab.AdlabError, match="No space"):
        adlab.save_rows(pd.DataFrame({"a": [1]}), out)
    assert out.read_text() == "earlier" and not list(tmp_path.glob("*.partial"))


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_no_output_overwrites_an_input(link, tmp_path):
    (experiment := tmp_path / "experiment.json").write_text("{}")
    link(tmp_path / "out.csv", experiment)
    for out in (experiment, tmp_path / "out.csv"):
        with pytest.raises(adlab.AdlabError, match="overwrite"):
            run(experiment=experiment, out=out)


def test_too_many_rows_for_excel_are_refused_before_the_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "EXCEL_ROWS", 10)
    monkeypatch.delattr("adlab.api.running.evaluate")
    with pytest.raises(adlab.AdlabError, match="A sheet holds 10 rows"):
        run(str(FILES / "records.jsonl"), out=tmp_path / "out.xlsx")
