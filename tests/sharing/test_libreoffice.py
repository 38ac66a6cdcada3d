"""A real spreadsheet program opens the exports, shows the user's cells, and runs none of them."""

import csv
import datetime as dt
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import adlab

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")]

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
FORMULAS = ["=1+1", "+2+3", "-4+5", "@SUM(1,2)"]
REMARKS = [*FORMULAS, 'Said "stop", twice', "Größe 温度"]
ROWS = [
    {
        "ID": f"{row:05}",
        "Day": str(dt.date(2024, 2, 1) + dt.timedelta(row)),
        "Price": f"{row * 7 % 23 - 5}.50",
        "Weight": f"{row * 5 % 17}.125",
        "Remark": REMARKS[row % len(REMARKS)],
    }
    for row in range(60)
]


def opened(path: Path) -> list[dict[str, ElementTree.Element]]:
    """The cells under the header, as LibreOffice understood them."""
    # Commas, double quotes, UTF-8, from line 1, in American English: what a user picks in the import dialog.
    dialog = ["--infilter=CSV:44,34,76,1,,1033"] if path.suffix == ".csv" else []
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *dialog, "--convert-to", "fods", "--outdir", path.parent, path]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    header, *rows = (
        [cell for cell in row for _ in range(int(cell.get(f"{TABLE}number-columns-repeated", 1)))]
        for row in ElementTree.parse(path.with_suffix(".fods")).iter(f"{TABLE}table-row")
    )
    return [dict(zip(map(shown, header), row, strict=True)) for row in rows if any(map(shown, row))]


def shown(cell: ElementTree.Element) -> str:
    return "\n".join("".join(line.itertext()) for line in cell.iter(f"{TEXT}p"))


def number(cell: ElementTree.Element) -> float:
    return float(cell.attrib[f"{OFFICE}value"])


@pytest.mark.parametrize("ending", [".xlsx", ".csv"])
def test_libreoffice_shows_the_cells_of_an_export(ending, tmp_path):
    with (own := tmp_path / "orders.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([ROWS[0].keys(), *(row.values() for row in ROWS)])
    scored = adlab.scored_rows(adlab.run(own, detector="knn"))
    adlab.save_rows(scored, export := tmp_path / f"scored{ending}")
    rows = opened(export)

    formulas = {cell.get(f"{TABLE}formula") for row in rows for cell in row.values()}
    assert formulas <= {None, "of:=TRUE()", "of:=FALSE()"}  # LibreOffice keeps Excel's truth values in this way
    assert [number(row["anomaly_score"]) for row in rows] == pytest.approx(list(scored["anomaly_score"]), rel=1e-12)
    assert [shown(row["flagged"]).lower() == "true" for row in rows] == list(scored["flagged"])
    assert [shown(row["reason"]) for row in rows] == list(scored["reason"])
    for row, typed in zip(rows, ROWS, strict=True):
        assert [number(row["Price"]), number(row["Weight"])] == [float(typed["Price"]), float(typed["Weight"])]
        if ending == ".xlsx":
            assert {name: shown(row[name]) for name in typed} == typed
        else:
            assert shown(row["Remark"]) == ("'" if typed["Remark"] in FORMULAS else "") + typed["Remark"]
            assert row["Day"].get(f"{OFFICE}date-value") == typed["Day"]
            # A CSV file has no types. It holds the leading zeros, but the spreadsheet takes the ID for a number.
            assert number(row["ID"]) == int(typed["ID"])
    if ending == ".csv":
        assert [line[:5] for line in export.read_text("utf-8").splitlines()[1:]] == [row["ID"] for row in ROWS]
