"""What a user can decide about reading a file. Whatever is left unset is guessed."""

import codecs
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from pydantic import Field, field_validator

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.core.wording import listing
from adlab.reading.limits import MAX_RUNS

Role = Literal["feature", "label", "id", "time", "group", "ignored"]
Encoding = Literal["utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030"]
Separator = Literal[",", ";", "\t", "|", " "]
LAYOUT = ("encoding", "separator", "decimal", "sheet", "header")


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

    @field_validator("encoding")
    @classmethod
    def _is_for_text(cls, encoding: str | None) -> str | None:
        """A guess may be any encoding of files, also one that a user cannot choose."""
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

    def read_as(self, reading: Reading) -> "Source":
        """With other choices. The guesses that rested on the old choices are dropped, and so are made again."""
        old, guesses = self.reading, self.guesses
        new_roles = dict(reading.roles.items() - old.roles.items())
        if any(getattr(old, name) != getattr(reading, name) for name in LAYOUT):
            guesses = Guesses()
        elif (
            "label" in [*new_roles.values(), *map(old.roles.get, new_roles)]
            or old.roles.keys() - reading.roles.keys()
            or set(old.categories) - set(reading.categories)
        ):
            guesses = Guesses.parse(guesses.layout)
        return self.but(reading=reading, guesses=guesses)


def find_column(wanted: str, names: Iterable[str]) -> str | None:
    by_key = {name.lower(): name for name in names}
    key = " ".join(wanted.lower().split())
    return by_key.get(key) or by_key.get(f"column {key}")


def column_named(wanted: str, names: Iterable[str]) -> str:
    if (name := find_column(wanted, names)) is None:
        raise AdlabError(f"There is no column “{wanted}”. The file has: {listing(names, 20)}.")
    return name
