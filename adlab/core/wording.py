"""Numbers and lists as they appear in sentences."""

import math
from collections.abc import Iterable
from decimal import Decimal

EVERYDAY_POWER, LONGEST_POWER = 2, 6  # of ten


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def is_or_are(*numbers: float) -> str:
    """The verb that fits the numbers, as in “3 are” or “0 of 1 row is”."""
    return "is" if 1 in numbers else "are"


def so_many_have(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} {'has' if 1 in (part, whole) else 'have'}"


def with_interval(value: str, low: str, high: str) -> str:
    """A value with its interval in brackets. The interval is left out if its ends read alike."""
    return value if low == high else f"{value} ({low} to {high})"


def listing(items: Iterable[object], limit: int = 6) -> str:
    words = [str(item) for item in items]
    if len(words) > limit:
        words = [*words[: limit - 1], f"{len(words) - limit + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _unflattered(value: float, decimals: int, perfect: float) -> str:
    """Writes a figure, with more decimals where rounding would turn a near miss into a perfect one."""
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


def power_of_ten(number: str) -> int:
    """The power of ten of a number. It takes text, because ε may lie beyond the range of a float or a Decimal."""
    digits, _, exponent = number.partition("e")
    return Decimal(digits).adjusted() + int(exponent or 0)


def tick_texts(numbers: Iterable[str]) -> list[str]:
    """The numbers along one axis. If one is too long to write out, all but the everyday ones get a power of ten.

    live/ticks.js and charts/style.py keep the same rule.
    """
    powers = {number: power_of_ten(number) for number in numbers}
    limit = EVERYDAY_POWER if any(abs(power) > LONGEST_POWER for power in powers.values()) else LONGEST_POWER
    return [_with_power(number) if abs(power) > limit else f"{Decimal(number):f}" for number, power in powers.items()]


def _with_power(number: str) -> str:
    digits = Decimal(number.partition("e")[0])
    return f"{digits.scaleb(-digits.adjusted()).normalize()}e{power_of_ten(number)}"
