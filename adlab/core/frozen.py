"""The base of every value that is stored: checked, immutable and hashable."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from adlab.core.errors import AdlabError

# By pydantic's type of error. The names in braces come from its context.
_COMPLAINTS = {
    "missing": "is missing",
    "extra_forbidden": "is not known",
    "greater_than": "must be above {gt:,}",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than": "must be below {lt:,}",
    "less_than_equal": "must be at most {le:,}",
    "literal_error": "must be {expected}",
    "too_long": "may have at most {max_length} items",
    "too_short": "needs at least {min_length} items",
    "string_too_long": "may have at most {max_length} characters",
    "finite_number": "must be a finite number",
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "must be a whole number"),
    **dict.fromkeys(["float_type", "float_parsing"], "must be a number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "must be true or false"),
    "string_type": "must be text",
}


def in_words(error: ValidationError, noun: str) -> str:
    problem = error.errors()[0]
    complaint = _COMPLAINTS.get(problem["type"], "does not have the expected form").format(**problem.get("ctx", {}))
    field = ".".join(map(str, problem["loc"]))
    return f"The {noun}'s setting “{field}” {complaint}." if field else f"The {noun} {complaint}."


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __hash__(self) -> int:
        return hash(self.model_dump_json())

    @classmethod
    def parse(cls, fields: object) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise AdlabError(in_words(error, cls.__name__.lower())) from error

    def but(self, **changes: object) -> Self:
        """A checked copy with some fields changed."""
        return self.parse(dict(self) | changes)
