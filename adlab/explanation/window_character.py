"""What sets an odd window apart from the windows that the detector `patterns` has learnt."""

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.detectors.patterns.log import Log
from adlab.detectors.patterns.signal import Signal
from adlab.detectors.patterns.windows import Windows
from adlab.explanation.quoting import Told

RARE = (0.02, 0.98)
MEAN, SPREAD, ROUGHNESS = 0, 1, 4  # places among a window's statistics

# By the statistic, and whether it is high. In a kind, {} stands for the signal's name.
_OF_A_LEVEL = {
    (MEAN, False): Told("was lower than usual", "Low {}"),
    (MEAN, True): Told("was higher than usual", "High {}"),
    (SPREAD, False): Told("was steadier than usual", "{} is too steady"),
    (SPREAD, True): Told("varied more than usual", "{} is restless"),
    (ROUGHNESS, False): Told("was smoother than usual", "{} is too steady"),
    (ROUGHNESS, True): Told("jumped about more than usual", "{} is restless"),
}
# A total is judged by its rise, an angle by its turn, and a signal with cycles by its distance from them.
_OF_A_TOTAL = {
    (MEAN, False): Told("rose more slowly than usual", "Low {}"),
    (MEAN, True): Told("rose faster than usual", "High {}"),
    (SPREAD, False): Told("rose more evenly than usual", "{} is too steady"),
    (SPREAD, True): Told("rose less evenly than usual", "{} is restless"),
}
_OF_AN_ANGLE = {
    (SPREAD, False): Told("turned more evenly than usual", "{} is too steady"),
    (SPREAD, True): Told("turned less evenly than usual", "{} is restless"),
}
_WITH_CYCLES = _OF_A_LEVEL | {
    (SPREAD, False): Told("followed its usual course more closely than at other times", "{} is too steady"),
    (SPREAD, True): Told("followed its usual course less closely than at other times", "{} is restless"),
}
_OTHER_SHAPE = Told("took a course that it seldom takes", "{} has an odd shape")


def character(signal: Signal, rests: Floats, log: Log, end: int, rows: int) -> Told:
    """The end of a sentence, for the window of this many rows that ends at the place `end`."""
    told = _rarest(signal, rests, log, end, rows) if end + 1 >= rows else _OTHER_SHAPE
    return Told(told.sentence, told.kind.format(signal.name))


def _rarest(signal: Signal, rests: Floats, log: Log, end: int, rows: int) -> Told:
    width = next(each for each in signal.widths if each.rows == rows)
    filled = pd.Series(rests).ffill().fillna(0).to_numpy()
    own = ((Windows.ending_at(np.array([end]), rows, filled, log).statistics - width.centre) / width.spread)[:, 0]
    least, greatest = np.quantile(width.references.statistics, RARE, axis=1)

    def beyond(oddity: tuple[int, bool]) -> float:
        statistic, is_high = oddity
        return own[statistic] - greatest[statistic] if is_high else least[statistic] - own[statistic]

    of_values = _WITH_CYCLES if signal.cycles else _OF_A_LEVEL
    words = {"total": _OF_A_TOTAL, "angle": _OF_AN_ANGLE}.get(signal.kind, of_values)
    rarest = max(words, key=beyond)
    return words[rarest] if beyond(rarest) > 0 else _OTHER_SHAPE
