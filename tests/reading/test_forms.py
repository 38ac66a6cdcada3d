"""One small table, saved in the ways that people save it."""

import gzip
import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from adlab import AdlabError
from adlab.reading.choices import Reading
from adlab.reading.table import read
from adlab.reading.times import moments_of, order_of

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "ID": np.arange(101, 131),
        "Größe": RNG.normal(0, 5, 30).round(2),
        "Price": RNG.uniform(900, 9000, 30).round(2),
        "Site": RNG.choice(["north", "south"], 30),
        "Label": ["no"] * 26 + ["yes"] * 4,
    }
)
CSV = TABLE.to_csv(index=False)
HEADER, BODY = CSV.split("\n", 1)


def written(write, **options):
    buffer = io.BytesIO()
    write(buffer, **options)
    return buffer.getvalue()


def with_price(form, **options):
    return TABLE.assign(Price=TABLE["Price"].map(form)).to_csv(index=False, **options)


ARFF = (
    "@relation t\n@attribute ID numeric\n@attribute Size numeric\n@attribute Price numeric\n@attribute "
    "Site {north,south}\n"
)
FORMS = {
    "clean.csv": CSV,
    "semicolons.csv": TABLE.to_csv(index=False, sep=";"),
    "decimal commas.csv": TABLE.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas.csv": TABLE.to_csv(index=False, decimal=","),
    "tabs.tsv": TABLE.to_csv(index=False, sep="\t"),
    "bars.txt": TABLE.to_csv(index=False, sep="|"),
    "aligned.data": TABLE.to_string(index=False),
    "all quoted.csv": TABLE.to_csv(index=False, quoting=1),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old mac.csv": CSV.replace("\n", "\r"),
    "marked.csv": CSV.encode("utf-8-sig"),
    "unicode.txt": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "title.csv": f"Readings, March\n\n{CSV}",
    "padded title.csv": f"Readings,,,,\n,,,,\n{CSV}",
    "excel hint.csv": "sep=;\n" + TABLE.to_csv(index=False, sep=";"),
    "units.csv": f"{HEADER}\n,cm,EUR,,\n{BODY}",
    "totals.csv": f"{CSV}Total,{TABLE['Größe'].sum():.2f},{TABLE['Price'].sum():.2f},,\n",
    "blank rows.csv": CSV.replace("\n", "\n\n,,,,\n", 3) + "\n\n",
    "blank columns.csv": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "spaces.csv": CSV.replace(",", " , "),
    "CAPITALS.CSV": CSV.upper(),
    "mixed case.csv": CSV.replace("yes", "Yes", 2).replace("north", "North", 3),
    "thousands.csv": with_price("{:,.2f}".format),
    "currency.csv": with_price("${:,.2f}".format),
    "euros.csv": with_price(lambda price: f"{price:,.2f} €".translate({44: 46, 46: 44}), sep=";", decimal=","),
    "trailing minus.csv": re.sub(r"-([\d.]+)", r"\1-", CSV),
    "wide digits.csv": with_price(lambda price: str(price).replace("1", "１")),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "book.xlsx": written(TABLE.to_excel, index=False),
    "offset.xlsx": written(TABLE.to_excel, index=False, startrow=3, startcol=2),
    "columns.parquet": written(TABLE.to_parquet),
    "weka.arff": f"{ARFF}@attribute Label {{no,yes}}\n@data\n{BODY}",
}


def table_of(content, name="table.csv", **choices):
    return read(content.encode() if isinstance(content, str) else content, name, Reading(**choices))


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.lowest
def test_every_form_reads_as_the_clean_one(name):
    table = table_of(FORMS[name], name)
    assert list(table.roles.values()) == ["id", "feature", "feature", "feature", "label"]
    assert table.features.iloc[:, :2].to_numpy() == pytest.approx(TABLE[["Größe", "Price"]].to_numpy())
    assert (
        table.features.iloc[:, 2].str.lower().tolist() == TABLE["Site"].tolist()
        and table.features.iloc[:, 2].nunique() == 2
    )
    assert table.labels.tolist() == [0] * 26 + [1] * 4


@pytest.mark.parametrize("name", ["arrays.npz", "arrays.mat"])
def test_arrays_named_x_and_y(name):
    arrays = {"X": TABLE[["Größe", "Price"]].to_numpy(), "y": np.repeat([0, 1], [26, 4])}
    table = table_of(written(np.savez, **arrays) if "npz" in name else written(savemat, mdict=arrays), name)
    assert np.array_equal(table.features, arrays["X"]) and np.array_equal(table.labels, arrays["y"])


@pytest.mark.parametrize(
    "normal, odd", [(0, 1), (2, 4), (-1, 1), (1, -1), ("no", "yes"), ("FALSE", "TRUE"), ("ok", "crack")]
)
def test_label_codes(normal, odd):
    text = TABLE.assign(Label=[normal] * 25 + [""] + [odd] * 4).to_csv(index=False)
    assert table_of(text).labels.tolist() == [0] * 25 + [-1] + [1] * 4


def test_a_stray_word_is_a_missing_cell_and_is_named():
    table = table_of(TABLE.assign(Price=["?", "NA", "broken", *TABLE["Price"][3:]]).to_csv(index=False))
    assert table.features["Price"].isna().sum() == 3 and any("broken" in note for note in table.findings)


def test_a_missing_code_is_pointed_out_and_applied_only_on_request():
    text = TABLE.assign(Price=[-200] * 4 + list(TABLE["Price"][4:])).to_csv(index=False)
    assert list(table_of(text).likely_codes) == [-200] and table_of(text).features["Price"].notna().all()
    assert table_of(text, missing_codes=(-200,)).features["Price"].isna().sum() == 4


def test_an_ambiguous_mark_is_named():
    assert "ambiguous" in table_of('count,site\n"1,234",a\n"2,500",b\n"3,125",a\n').warnings[0]


def test_duplicate_names_and_leading_zeros_are_kept():
    table = table_of("id,a,a\n" + "".join(f"00{row},{row * 1.5},{row % 3}.5\n" for row in range(9)))
    assert len(set(table.roles)) == 3 and table.shown["id"][7] == "007"


def test_a_sheet_can_be_chosen():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as book:
        TABLE.to_excel(book, sheet_name="All", index=False)
        TABLE.head(9).to_excel(book, sheet_name="Few", index=False)
    assert [len(table_of(buffer.getvalue(), "a.xlsx", sheet=sheet).labels) for sheet in (None, "Few")] == [30, 9]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y %H:%M", "%d %b %Y"])
def test_any_spelling_of_dates_gives_the_same_order(form):
    dates = pd.Series(pd.date_range("2023-12-20", periods=30, freq="5D")).sample(frac=1, random_state=0)
    table = table_of(TABLE.assign(When=dates.dt.strftime(form).to_numpy()).to_csv(index=False))
    assert table.roles["When"] == "time"
    assert np.array_equal(order_of(moments_of(table.shown["When"])), dates.argsort())


def test_dates_that_can_be_read_both_ways_are_named():
    with pytest.raises(AdlabError, match="day or the month first"):
        moments_of(pd.Series(["03/03/2024", "01/02/2024", "02/01/2024"]))
