"""Stata's data files."""

import io

import pandas as pd

from adlab.reading.choices import Reading
from adlab.reading.sheet import Sheet


def read_stata(raw: bytes, reading: Reading) -> Sheet:
    """A value that has a label is read as that label. In a column of numbers, such as “refused”, it is then missing."""
    cells = pd.read_stata(io.BytesIO(raw))
    return Sheet(cells.astype(dict.fromkeys(cells.select_dtypes("category"), "str")))
