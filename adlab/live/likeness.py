"""The normal stretch that looks most like an odd one."""

import numpy as np

from adlab.core.arrays import Flags, Floats, Ints
from adlab.live.spans import Span

FEWEST_ROWS = 8
LEAST_NORMAL_SHARE = 0.25


def _usable_so_far(is_usable: Flags, starts: Flags) -> Ints:
    """Returns, for each place, the length of the unbroken run of usable rows that ends there."""
    places = np.arange(len(is_usable))
    before_run = np.where(is_usable, np.where(starts, places - 1, -1), places)
    return places - np.maximum.accumulate(before_run)


def _squared_distances(values: Floats, query: Span, counts: Flags) -> Floats:
    """Returns the squared distance from the query to the window that begins at each place.

    Values are measured in standard deviations, and a missing one counts as the mean. Only the rows of the query that
    are True in `counts` are compared.
    """
    from scipy.signal import fftconvolve  # slow to import, and needed only once an event is opened

    known = values[np.isfinite(values)]
    if not len(known) or not np.ptp(known):
        return np.zeros(len(values) - query.size + 1)
    scaled = np.where(np.isfinite(values), (values - known.mean()) / known.std(), 0)
    wanted = scaled[query.part] * counts
    squares = fftconvolve(scaled**2, counts[::-1].astype(float), "valid")
    return squares - 2 * fftconvolve(scaled, wanted[::-1], "valid") + wanted @ wanted


def most_similar(signals: list[Floats], odd: Span, is_normal: Flags, starts: Flags) -> Span | None:
    """Finds the normal stretch that looks most like `odd`, or returns None if none is long enough.

    The stretch crosses no gap and does not overlap `odd`. If no normal stretch is as long as `odd`, a shorter one is
    matched to the middle of `odd`.
    """
    is_usable = is_normal.copy()
    is_usable[odd.part] = False
    lengths = _usable_so_far(is_usable, starts)
    size = min(odd.size, int(lengths.max()))
    if size < min(FEWEST_ROWS, odd.size):
        return None
    first = odd.first + (odd.size - size) // 2
    query = Span(first, first + size - 1)
    # A spike would pull the match towards itself, so the normal rows around it decide, if there are enough of them.
    counts = is_normal[query.part] | (is_normal[query.part].mean() < LEAST_NORMAL_SHARE)
    distances = sum(_squared_distances(values, query, counts) for values in signals)
    best = int(np.argmin(np.where(lengths[size - 1 :] >= size, distances, np.inf)))
    return Span(best, best + size - 1)
