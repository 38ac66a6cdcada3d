"""The base of every value that is stored: checked, immutable and hashable."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from adlab.core.errors import AdlabError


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
