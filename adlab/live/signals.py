"""The signals of a series: which of them matter, and the lines that show one."""

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats, sample_rows
from adlab.experiment.cache import remember
from adlab.experiment.fit import Fit
from adlab.experiment.pattern_fit import PatternFit

USUALLY_STACKED, MOST_STACKED = 3, 6


def ranked_signals(fit: Fit) -> list[str]:
    """Lists every column of numbers, starting with those that do most to explain the highest scores."""
    numbers = fit.data.features.select_dtypes("number")
    top = np.argsort(-fit.scores)[: max(5, len(numbers) // 20)]
    sample = numbers.iloc[sample_rows(np.arange(len(numbers)), 5000)]
    straying = ((numbers.iloc[top[:5000]] - sample.median()).abs().mean() / sample.std()).fillna(0)
    blame = pd.Series(-1.0, numbers.columns)  # so a column that the detector does not judge comes last
    if isinstance(fit, PatternFit):
        names = fit.patterns.names
        excess = fit.scores[top] - fit.scores[top].min()  # squared, so a few odd rows outweigh many ordinary ones
        blame[names] = np.bincount(fit.judged().findings.signal[top], excess**2, len(names))
    return [str(name) for name in numbers.columns[np.lexsort((-straying, -blame))]]


def signal_behind(fit: Fit, row: int) -> str | None:
    """Returns the signal that caused this row's score, or None if the detector does not name one."""
    return fit.patterns.names[fit.judged().findings.signal[row]] if isinstance(fit, PatternFit) else None


def _is_judged(fit: Fit, name: str) -> bool:
    return isinstance(fit, PatternFit) and name in fit.patterns.names


def signal_title(fit: Fit, name: str) -> str:
    is_increase = _is_judged(fit, name) and fit.data.kinds.get(name) == "total"
    return f"{name}, increase" if is_increase else name


def lines_of(fit: Fit, name: str) -> Floats:
    """Returns the lines to draw for a signal, in the timeline's order.

    The first is the signal itself. If the detector has a usual band for it, the band's two edges follow.
    """
    return remember(_lines_of, fit, name)


def _lines_of(fit: Fit, name: str) -> Floats:
    order, values = fit.data.rows.timeline.order, fit.data.features[name].to_numpy(float)
    if not (isinstance(fit, PatternFit) and _is_judged(fit, name)):
        return values[np.newaxis, order]
    lines = fit.judged().with_band(name)[[0, 2, 3]]
    if fit.data.kinds.get(name) != "total":
        lines[0] = values  # as in the file, also in the rows that the detector was told to ignore
    return lines[:, order]
