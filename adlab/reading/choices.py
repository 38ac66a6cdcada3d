"""What a user can decide about reading a file. Whatever is left unset is guessed."""

import codecs
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, Literal
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.core.wording import listing
from adlab.reading.limits import MAX_RUNS

Role = Literal["feature", "label", "id", "time", "group", "score", "ignored"]
Kind = Literal["level", "total", "angle", "switch"]
Encoding = Literal["utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030"]
Separator = Literal[",", ";", "\t", "|", " "]
LAYOUT = ("encoding", "separator", "decimal", "sheet", "header")


def _unwritten(default: object) -> Any:
    """A field that is written only when it is set, so that what was saved without it stays the same."""
    return Field(default=default, exclude_if=lambda value: value == default)


@cache
def time_zones() -> dict[str, str]:
    """Maps each time zone's name in lower case to its proper spelling."""
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


class Reading(Frozen):
    encoding: Encoding | None = None
    separator: Separator | None = None
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    header: int | None = Field(default=None, ge=0, description="The header's row, from 1. 0 means that there is none.")
    keep_totals: bool = False
    keep_na: bool = Field(default=False, description="Among text categories, NA and N/A are values, not missing.")
    roles: dict[str, Role] = {}
    categories: tuple[str, ...] = Field(
        default=(), description="Columns to read as categories although they hold numbers."
    )
    anomalies: tuple[str, ...] | None = None
    missing_codes: tuple[float, ...] = ()
    missing_in: dict[str, tuple[float, ...]] = _unwritten({})  # codes that hold for one column only
    blank_is_normal: bool | None = _unwritten(None)  # a blank label means normal; None until the user has said
    as_in_version_2: bool = _unwritten(False)  # see `Guesses.version`
    time: str | None = _unwritten(None)
    timezone: str | None = _unwritten(None)
    series: tuple[str, ...] | None = _unwritten(None)  # the columns that name a series; empty for a single series
    kinds: dict[str, Kind] = _unwritten({})

    def codes_of(self, column: str) -> tuple[float, ...]:
        """The numbers that stand for a missing value in a feature."""
        own = [code for name, codes in self.missing_in.items() if find_column(name, [column]) for code in codes]
        return (*self.missing_codes, *own)

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, zone: str | None) -> str | None:
        if zone is not None and zone.strip().lower() not in time_zones():
            raise AdlabError(f"The time zone “{zone[:60]}” is not known. Give a name such as Europe/Berlin or UTC.")
        return zone and time_zones()[zone.strip().lower()]


class Guesses(Frozen):
    """What was guessed when an experiment was made. It is kept, so that a better guess cannot change the result."""

    encoding: str | None = Field(default=None, pattern=r"^[\w-]{1,30}$")
    separator: Separator | None = None
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    header: int | None = Field(default=None, ge=0)
    roles: dict[str, Role] | None = Field(default=None, description="Every column that is not named is a feature.")
    categories: tuple[str, ...] = ()
    anomalies: tuple[str, ...] | None = None
    as_in_version_1: bool = Field(
        default=False,
        exclude_if=lambda is_set: not is_set,
        description="Nothing was recorded, so the guesses of that version are made again.",
    )
    reads_logs: bool = _unwritten(False)  # earlier releases knew fewer stamps, and found no series and no kinds
    series: tuple[str, ...] | None = _unwritten(None)
    kinds: dict[str, Kind] | None = _unwritten(None)
    # Up to version 2 of the experiment, nested JSON stayed text, ARFF and INT96 dates were read in part,
    # and fewer headers, rows of units and labels were found. Those versions did not record this field.
    version: Literal[2, 3] | None = _unwritten(None)

    @property
    def are_before_version_3(self) -> bool:
        return self.version == 2 or (self.version is None and (self.roles is not None or self.as_in_version_1))

    @property
    def are_before_logs(self) -> bool:
        return not self.reads_logs and (self.roles is not None or self.as_in_version_1)

    @field_validator("encoding")
    @classmethod
    def _is_for_text(cls, encoding: str | None) -> str | None:
        """Checks that the encoding is one for text files. A guess may be one that a user cannot choose."""
        if encoding is None:
            return None
        with suppress(LookupError, UnicodeError):
            if "a".encode(encoding) and codecs.lookup(encoding).name not in ("idna", "punycode"):
                return encoding
        raise AdlabError(f"The encoding “{encoding}” is not known.")

    @property
    def layout(self) -> dict[str, object]:
        return self.model_dump(include=set(LAYOUT), exclude_none=True)


class Source(Frozen):
    """Identifies a user's file without holding it. The name is only ever shown, never opened."""

    name: str = Field(max_length=300)
    digest: str = Field(pattern="^[0-9a-f]{64}$")
    reading: Reading = Reading()
    guesses: Guesses = Guesses()
    files: tuple[str, ...] = Field(
        default=(),
        max_length=MAX_RUNS,
        exclude_if=lambda names: not names,
        description="The names of several files that were given as one.",
    )

    @property
    def series(self) -> tuple[str, ...]:
        """The columns that were chosen or found to name a series."""
        return (self.guesses.series or ()) if self.reading.series is None else self.reading.series

    def read_as(self, reading: Reading) -> "Source":
        """Returns a copy with other reading choices.

        Guesses that depended on the old choices are dropped, so that they are made again.
        """
        old, guesses = self.reading, self.guesses
        new_roles = dict(reading.roles.items() - old.roles.items())
        if any(getattr(old, name) != getattr(reading, name) for name in LAYOUT):
            guesses = Guesses()
        elif (
            "label" in [*new_roles.values(), *map(old.roles.get, new_roles)]
            or old.roles.keys() - reading.roles.keys()
            or old.time not in (None, reading.time)
            or set(old.categories) - set(reading.categories)
        ):
            guesses = Guesses.parse(guesses.layout).but(version=2 if guesses.are_before_version_3 else None)
        elif "time" in new_roles.values() or (old.time, old.series) != (reading.time, reading.series):
            guesses = guesses.but(reads_logs=True, series=None, kinds=None)
        elif (old.timezone, old.kinds) != (reading.timezone, reading.kinds):
            guesses = guesses.but(reads_logs=True)
        elif new_roles:
            guesses = guesses.but(series=None, kinds=None)
        if bool(old.blank_is_normal) != bool(reading.blank_is_normal):
            guesses = guesses.but(anomalies=None)
        return self.but(reading=reading, guesses=guesses)


def find_column(wanted: str, names: Iterable[str]) -> str | None:
    by_key = {name.lower(): name for name in names}
    key = " ".join(wanted.lower().split())
    return by_key.get(key) or by_key.get(f"column {key}")


def column_named(wanted: str, names: Iterable[str]) -> str:
    if (name := find_column(wanted, names)) is None:
        raise AdlabError(f"There is no column “{wanted}”. The file has: {listing(names, 20)}.")
    return name
