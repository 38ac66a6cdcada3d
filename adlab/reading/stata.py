"""Stata's data files."""

import io

import pandas as pd

from adlab.reading.choices import Reading
from adlab.reading.sheet import Sheet


def read_stata(raw: bytes, reading: Reading) -> Sheet:
    """Reads a Stata file. A value that has a label is read as that label.

    In a column of numbers, a label such as “refused” later becomes a missing value.
    """
    cells = pd.read_stata(io.BytesIO(raw))
    return Sheet(cells.astype(dict.fromkeys(cells.select_dtypes("category"), "str")))
