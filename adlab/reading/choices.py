"""What a user can decide about reading a file. Whatever is left unset is guessed."""

from typing import Literal

from pydantic import Field

from adlab.core.frozen import Frozen

Role = Literal["feature", "label", "id", "time", "group", "ignored"]
Encoding = Literal["utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030"]
Separator = Literal[",", ";", "\t", "|", " "]


class Reading(Frozen):
    encoding: Encoding | None = None
    separator: Separator | None = None
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    header: int | None = Field(default=None, ge=0, description="The header's row, from 1. 0 means that there is none.")
    keep_totals: bool = False
    roles: dict[str, Role] = {}
    categories: tuple[str, ...] = Field(
        default=(), description="Columns to read as categories although they hold numbers."
    )
    anomalies: tuple[str, ...] | None = None
    missing_codes: tuple[float, ...] = ()


class Source(Frozen):
    """Identifies a user's file without holding it. The name is only ever shown, never opened."""

    name: str = Field(max_length=300)
    digest: str = Field(pattern="^[0-9a-f]{64}$")
    reading: Reading = Reading()
