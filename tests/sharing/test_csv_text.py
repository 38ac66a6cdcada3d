"""adlab joins the cells of a CSV file itself, and the result must be what pandas would write."""

import numpy as np
import pandas as pd
import pytest

from adlab.core.spreadsheet import csv_bytes

TABLE = pd.DataFrame(
    {
        "a, b": ["x,y", 'say "no"', "two\nlines", "end\r", None],
        "digits": ["-1.50", "007", None, "+3", "1e5"],
        "float": [0.1, np.nan, 1e-30, -0.0, np.inf],
        "whole": pd.array([1, None, 3, 4, 5]),
        "flag": [True, False, True, False, True],
        "day": pd.to_datetime(["2024-02-29", None, "2024-03-02", "2024-03-03", "2024-03-04"]),
    }
)


@pytest.mark.parametrize("table", [TABLE, TABLE.head(0), TABLE[["digits"]], TABLE[["float"]]])
def test_a_csv_is_what_pandas_writes(table):
    assert csv_bytes(table) == table.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


@pytest.mark.parametrize("cell", ["-inf", "+Infinity", "-nan", "-1-2"])
def test_a_formula_among_numbers_is_guarded(cell):
    assert csv_bytes(pd.DataFrame({"n": ["-1"] * 30 + [cell]})).endswith(f"\r\n-1\r\n'{cell}\r\n".encode())
