"""Numbers and lists as they appear in sentences."""

import math
from collections.abc import Iterable
from decimal import Decimal


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], limit: int = 6) -> str:
    words = [str(item) for item in items]
    if len(words) > limit:
        words = [*words[: limit - 1], f"{len(words) - limit + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _unflattered(value: float, decimals: int, perfect: float) -> str:
    """With more decimals where rounding would turn a near miss into perfect."""
    while decimals < 7 and value < perfect == round(value, decimals):
        decimals += 1
    return f"{value:.{decimals}f}"


def percent(share: float | None, decimals: int = 0) -> str:
    return (
        "undefined" if share is None or math.isnan(share) else f"{_unflattered(round(100 * share, 9), decimals, 100)}%"
    )


def decimal(value: float | None, decimals: int = 2) -> str:
    return "undefined" if value is None or math.isnan(value) else _unflattered(round(value, 11), decimals, 1)


def quantity(value: float, digits: int = 3) -> str:
    """A measurement to a few significant digits, with every digit before the point kept."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}"
    text = f"{value + 0.0:.{digits}g}"
    return f"{Decimal(text):f}" if 1e-15 < abs(value) < 1e15 else text
