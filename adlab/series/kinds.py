"""What a signal's numbers mean, and so which quantity is judged."""

import numpy as np

from adlab.core.arrays import Flags, Floats
from adlab.reading.choices import Kind as Kind
from adlab.reading.labels import words_of

FULL_TURN = 360
FEWEST_RISES = 20
_ANGLE_WORDS = {"direction", "dir", "wd", "heading", "azimuth", "bearing", "angle", "yaw", "course", "phase"}


def guess_kind(name: str, values: Floats, begins: Flags) -> Kind:
    """Guesses whether a signal is a level, a switch, an angle or a running total.

    The arrays are in order of time. `begins` marks the first row of each series.
    """
    is_known = ~np.isnan(values)
    values, series = values[is_known], np.cumsum(begins)[is_known]
    if len(values) < 2 or (low := values.min()) == (high := values.max()):
        return "level"
    if np.all((values == low) | (values == high)):
        # A steady signal with one spike has two values too.
        return "switch" if (low, high) == (0, 1) or 0.02 <= np.mean(values == high) <= 0.98 else "level"
    goes_on = np.diff(series) == 0
    before, after = values[:-1][goes_on], values[1:][goes_on]
    if _is_angle(name, low, high, np.abs(after - before)):
        return "angle"
    return "total" if low >= 0 and _is_total(before, after) else "level"


def _is_angle(name: str, low: float, high: float, moves: Floats) -> bool:
    """Tells whether a signal is an angle in degrees.

    It must cover nearly a full circle. Also, either its name suggests an angle, or most of its large jumps are really
    short steps across the end of the circle, such as from 359 to 1.
    """
    if not any(start <= low <= start + 20 and start + 340 <= high <= start + FULL_TURN for start in (0, -180)):
        return False
    crossings, jumps = np.sum(moves > 300), np.sum(moves > 120)
    return bool(_ANGLE_WORDS & set(words_of(name))) or bool(crossings >= 3 and crossings >= 0.7 * jumps)


def _is_total(before: Floats, after: Floats) -> bool:
    """Tells whether a signal is a running total, which rises and falls only to start again near zero.

    A rare wrong reading is allowed.
    """
    rises, falls = (after - before)[after > before], after < before
    if len(rises) < FEWEST_RISES or falls.sum() > len(rises) / 5:
        return False
    restarts = np.sum(after[falls] <= np.maximum(0.1 * before[falls], np.minimum(rises.max(), 0.5 * before[falls])))
    is_calendar = restarts > 2 and np.ptp(rises) == 0  # such as the hour of the day
    return bool(falls.sum() - restarts <= len(rises) / 200 and not is_calendar)


def judged(kind: Kind, values: Floats, starts: Flags, steps: Floats) -> Floats:
    """Returns what to judge: a running total's increase per usual step, an angle's turn in degrees, or the values.

    The arrays are in order of time. `steps` is the time since the row before, in usual steps.
    """
    if kind not in ("total", "angle"):
        return values
    change = np.where(starts, np.nan, np.diff(values, prepend=np.nan))
    if kind == "angle":
        return (change + FULL_TURN / 2) % FULL_TURN - FULL_TURN / 2
    is_restart = change < 0
    return np.where(is_restart | (steps <= 0), np.nan, change) / np.where(steps > 0, steps, 1)
