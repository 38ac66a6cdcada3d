"""What a user can decide about reading a file. Whatever is left unset is guessed."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from adlab.errors import AdlabError

Role = Literal["feature", "label", "id", "time", "group", "ignored"]
Encoding = Literal["utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030"]
Separator = Literal[",", ";", "\t", "|", " "]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __hash__(self) -> int:
        return hash(self.model_dump_json())

    @classmethod
    def parse(cls, fields: object) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            field = ".".join(map(str, problem["loc"]))
            message = f"{field + ': ' if field else ''}{problem['msg'].removeprefix('Value error, ')}"
            raise AdlabError(f"This is not a valid {cls.__name__.lower()}. {message}.") from error

    def but(self, **changes: object) -> Self:
        """A checked copy with some fields changed."""
        return self.parse(dict(self) | changes)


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
