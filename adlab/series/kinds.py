"""What a signal's numbers mean, and so which quantity is judged."""

from typing import Literal

import numpy as np

from adlab.core.arrays import Flags, Floats

Kind = Literal["level", "total", "angle", "switch"]
FULL_TURN = 360


def judged(kind: Kind, values: Floats, starts: Flags, steps: Floats) -> Floats:
    """A running total's increase in one usual step, an angle's turn in degrees, or else the values themselves.

    The arrays are in order of time. `steps` is the time since the row before, in usual steps.
    """
    if kind not in ("total", "angle"):
        return values
    change = np.where(starts, np.nan, np.diff(values, prepend=np.nan))
    if kind == "angle":
        return (change + FULL_TURN / 2) % FULL_TURN - FULL_TURN / 2
    is_restart = change < 0
    return np.where(is_restart | (steps <= 0), np.nan, change) / np.where(steps > 0, steps, 1)
