"""Coded rows as the cells that a formula or a rule reads."""

import pandas as pd

from adlab.core.arrays import Floats
from adlab.language.tree import Column
from adlab.preprocessing import Preparation


def cells_of_column(preparation: Preparation, column: Column, coded: Floats) -> pd.Series:
    place = preparation.columns.index(column.name)
    cells = pd.Series(coded[:, place])
    return cells.map(lambda code: preparation.decode(place, code)) if column.kind == "category" else cells
