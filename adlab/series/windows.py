"""A signal's change, level and spread over the last rows."""

import numpy as np
import pandas as pd

from adlab.core.arrays import Flags, Floats, Ints

SHORTEST_WINDOW, GROWTH = 6, 4
Window = tuple[str, int]  # its kind and its width


def widths_up_to(longest: int) -> list[int]:
    return [width for power in range(5) if (width := SHORTEST_WINDOW * GROWTH**power) <= longest]


def trailing_windows(
    values: Floats, raw: Floats, order: Ints, starts: Flags, widths: list[int]
) -> dict[Window, Floats]:
    """Computes a signal's change, level and spread over the last rows, and whether it is stuck.

    The results are in the table's order. A window that would reach back beyond the start of its stretch gives NaN.
    """
    place = np.arange(len(order)) - np.maximum.accumulate(np.where(starts, np.arange(len(order)), 0))
    signal = pd.Series(values[order])
    made = {("change", 2): signal.diff()}
    for width in widths:
        window = signal.groupby(np.cumsum(starts)).rolling(width, min_periods=width // 2)
        made |= {("level", width): window.mean().droplevel(0), ("spread", width): window.std().droplevel(0)}
    # A spread of zero is only a little below the usual spread, so a stuck signal needs a column of its own.
    stuck_for = widths[:2][-1]
    made["stuck", stuck_for] = (pd.Series(raw[order]).diff() == 0).rolling(stuck_for - 1).min() * stuck_for
    columns = {}
    for (kind, width), in_order in made.items():
        columns[kind, width] = np.empty(len(order))
        columns[kind, width][order] = in_order.where(place >= width - 1)
    return columns
