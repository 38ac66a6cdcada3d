"""A number as a student types it."""

import math
import re

from adlab.core.errors import AdlabError

LONGEST_NUMBER = 40
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
# After a sign, before a percent sign, or between thousands. Any other space separates two numbers.
_HARMLESS_SPACE = re.compile(r"(?<=[+-]) | (?=%)|(?<=\d) (?=\d{3}(?!\d))")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def number_in(typed: str, takes_percent: bool) -> float:
    text = _HARMLESS_SPACE.sub("", " ".join(typed.split()).replace("−", "-"))
    is_percent, text = text.endswith("%"), text.removesuffix("%")
    if len(text) > LONGEST_NUMBER or not _NUMBER.fullmatch(text):
        raise AdlabError("Type one number, such as 12, 0.25 or 1e-3, with no words and no unit.")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        whole, with_point = text.replace(",", ""), text.replace(",", ".")
        raise AdlabError(f"{text} can mean two numbers. Type {whole} or {with_point}.")
    if is_percent and not takes_percent:
        raise AdlabError("Type the number without a percent sign.")
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        raise AdlabError("That number is too large.")
    return value / 100 if is_percent else value
