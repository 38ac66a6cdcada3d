"""How a reason writes its numbers, so that a reader can find them in the file."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats

NO_SINGLE_CAUSE = "No single cause"


class Told(NamedTuple):
    """A sentence without its full stop, and the kind of alert that it describes."""

    sentence: str
    kind: str


def exact(value: float) -> str:
    """Writes a number as the file has it."""
    return f"{value + 0.0:,.12g}"


def about(estimate: float, beside: float) -> str:
    """Writes an estimate, as in “about 40”.

    It has two digits, and more where they are needed to tell it from the value `beside` it.
    """
    distance = abs(beside - estimate)
    sizes = [abs(estimate), distance if distance > 1e-9 * abs(estimate) else 0]
    size = min((size for size in sizes if size > 0), default=1)
    decimals = 1 - math.floor(math.log10(max(size, distance / 1000)))
    return f"about {exact(round(estimate, decimals))}"


def high_or_low(name: str, value: float, usual: float) -> str:
    return f"{'High' if value > usual else 'Low'} {name}"


def moved(before: float, value: float) -> str:
    if value == before:
        return f"stayed at {exact(value)}"
    return f"{'rose' if value > before else 'fell'} from {exact(before)} to {exact(value)}"


def lay_between(values: Floats) -> str:
    """Says in which range the values lay. At least one of them must be known."""
    known = values[~np.isnan(values)]
    if known.min() == known.max():
        return f"stayed at {exact(known[0])}"
    return f"lay between {exact(known.min())} and {exact(known.max())}"


def group_in_words(group: pd.Series | None, row: int) -> str:
    """Such as “Card 4017”. A column of whole numbers is read as floats if one of its cells is empty."""
    if group is None:
        return ""
    cell = group.iloc[row]
    return f"{group.name} {'(missing)' if pd.isna(cell) else str(cell).removesuffix('.0')}"
