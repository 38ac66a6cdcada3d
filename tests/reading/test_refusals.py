import gzip
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adlab import AdlabError
from adlab.datasets.own import from_table
from adlab.reading import limits
from adlab.reading.choices import Reading
from adlab.reading.formats import SUFFIXES
from adlab.reading.table import read

pytestmark = pytest.mark.filterwarnings("ignore")
FRAME = pd.DataFrame({"a": np.arange(50.0), "b": np.arange(50) % 7})


def saved(write, **options):
    buffer = io.BytesIO()
    write(buffer, **options)
    return buffer.getvalue()


WHOLE = {
    "a.xlsx": saved(FRAME.to_excel),
    "a.parquet": saved(FRAME.to_parquet),
    "a.npz": saved(np.savez, X=FRAME),
    "a.csv.gz": gzip.compress(saved(FRAME.to_csv)),
}


@pytest.mark.parametrize(
    "raw, name, message",
    [
        (b"", "a.csv", "empty"),
        (b"<!DOCTYPE html><html>", "a.mat", "web page"),
        (saved(np.savez, X=np.array([{}], object)), "a.npz", "pickle"),
        (b",".join([b"1"] * 2001) + b"\n", "a.csv", "2,000 columns"),
        (b"1\n" * 2_000_200, "a.csv", "2,000,000 rows"),
        *((raw[: len(raw) // 2], name, "cut|damaged") for name, raw in WHOLE.items()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(raw, name, message):
    with pytest.raises(AdlabError, match=message):
        read(raw, name, Reading())


@pytest.mark.parametrize(
    "raw, name",
    [(gzip.compress(b"0" * 2_000_000), "a.gz"), (saved(np.savez_compressed, X=np.zeros((1000, 1000))), "a.npz")],
    ids=["gzip", "zip"],
)
def test_expansion_is_bounded(raw, name, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", limits.MB)
    with pytest.raises(AdlabError, match="unpacks"):
        read(raw, name, Reading())


def gives_a_table_or_our_error(raw, name):
    with suppress(AdlabError):
        table = read(raw, name, Reading())
        assert table.summary()["rows"] == len(table.shown) == len(from_table(table).features)


CELLS = st.sampled_from(
    [
        "",
        "1",
        "-2.5",
        "1,5",
        "1e999",
        "x",
        "label",
        "id",
        "NA",
        '"',
        '"a,b"',
        "Total",
        "5%",
        "2020-01-02",
        " ",
        "\0",
        "0",
    ]
)


@pytest.mark.slow
@settings(max_examples=250)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=7), st.sampled_from(",;\t |"))
def test_any_grid_of_cells(rows, separator):
    gives_a_table_or_our_error("\n".join(map(separator.join, rows)).encode(), "a.csv")


@given(st.binary(max_size=200), st.sampled_from(sorted(SUFFIXES)))
def test_any_bytes(raw, suffix):
    gives_a_table_or_our_error(raw, f"a.{suffix}")


@given(st.sampled_from(sorted(WHOLE)), st.integers(0, 10**6), st.binary(min_size=1, max_size=4))
def test_any_damage(name, place, patch):
    raw, at = WHOLE[name], place % len(WHOLE[name])
    gives_a_table_or_our_error(raw[:at] + patch + raw[at + len(patch) :], name)
