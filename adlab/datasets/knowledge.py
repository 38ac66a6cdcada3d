"""What a user knows about the data, as they wrote it. `experiment/informing.py` applies it."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.core.wording import count, listing

MOST_FORMULAS = MOST_FILTERS = 20
MOST_NAMED_COLUMNS = 200
MOST_STRETCHES = 500
MOST_LISTED_FAULTS = 5  # More are one statement.
Side = Literal["high", "low"]
StretchKind = Literal["healthy", "ignore", "fault"]
_STRETCH = re.compile(r"(\w+) from (.+?) to (.+?)(?: in (.+))?")


class Stretch(Frozen):
    """A span of time, with both ends. As text: `healthy from 2024-03-01 to 2024-03-07 12:00 in Pump 2`."""

    kind: StretchKind
    start: str = Field(min_length=1, max_length=60, description="A date with the year first, or a number.")
    end: str = Field(min_length=1, max_length=60)
    series: str = Field(default="", max_length=600, description="A group or a run. Empty means all of them.")

    @model_validator(mode="before")
    @classmethod
    def _from_text_or_tuple(cls, given: Any) -> Any:
        if isinstance(given, str):
            if not (found := _STRETCH.fullmatch(given.strip()[:1000])):
                raise AdlabError(f"“{given}” is not a stretch. Write it as “healthy from 2024-03-01 to 2024-03-07”.")
            given = found.groups("")
        if isinstance(given, list | tuple) and len(given) in (3, 4):
            given = dict(zip(cls.model_fields, given, strict=False))
        return {name: str(value) for name, value in given.items()} if isinstance(given, dict) else given

    @property
    def span(self) -> str:
        return f"from {self.start} to {self.end}" + (f" in {self.series}" if self.series else "")

    def __str__(self) -> str:
        return f"{self.kind} {self.span}"


class Knowledge(Frozen):
    columns: tuple[str, ...] = Field(default=(), max_length=MOST_FORMULAS, description="Formulas, as “Name = …”.")
    where: str = Field(default="", description="Only the rows that meet this condition train and are judged.")
    leave_out: tuple[str, ...] = Field(
        default=(), max_length=MOST_FILTERS, description="The rows that meet one of these conditions do not."
    )
    only_high: tuple[str, ...] = Field(default=(), max_length=MOST_NAMED_COLUMNS, description="Low is harmless.")
    only_low: tuple[str, ...] = Field(default=(), max_length=MOST_NAMED_COLUMNS, description="High is harmless.")
    causes: tuple[str, ...] = Field(
        default=(), max_length=MOST_NAMED_COLUMNS, description="0/1 columns that each name a cause of anomalies."
    )
    marks: dict[Annotated[int, Field(ge=0)], Literal["anomaly", "normal"]] = Field(
        default={}, description="The marks that are used as labels, by row from 0."
    )
    stretches: tuple[Stretch, ...] = Field(
        default=(), max_length=MOST_STRETCHES, description="Spans of time that were healthy or faulty, or to ignore."
    )

    @property
    def sides(self) -> dict[str, Side]:
        """The harmful side of each column that has only one."""
        high: dict[str, Side] = dict.fromkeys(self.only_high, "high")
        low: dict[str, Side] = dict.fromkeys(self.only_low, "low")
        return high | low

    @property
    def is_empty(self) -> bool:
        return self == Knowledge()


@dataclass(frozen=True)
class Statement:
    """One thing that the user knows: `item` in this `field` of the knowledge, and the sentence for it."""

    field: str
    item: str
    text: str


_SENTENCES = {
    "columns": "New column: {}.",
    "where": "Only rows where {} are used.",
    "leave_out": "Rows where {} are left out.",
    "only_high": "Low {} is harmless.",
    "only_low": "High {} is harmless.",
}
_STRETCH_SENTENCES = {
    "healthy": "The time {} was healthy.",
    "ignore": "The time {} is ignored.",
    "fault": "The time {} was a fault.",
}


def _stretch_statements(stretches: tuple[Stretch, ...]) -> list[Statement]:
    faults = sum(each.kind == "fault" for each in stretches)
    are_many = faults > MOST_LISTED_FAULTS
    listed = [each for each in stretches if not (are_many and each.kind == "fault")]
    found = [Statement("stretches", str(each), _STRETCH_SENTENCES[each.kind].format(each.span)) for each in listed]
    return found + [Statement("stretches", "fault", f"{faults:,} stretches of time were faults.")] * are_many


def statements(knowledge: Knowledge) -> list[Statement]:
    found = []
    for name, sentence in _SENTENCES.items():
        items = [knowledge.where] if name == "where" else getattr(knowledge, name)
        found += [Statement(name, item, sentence.format(item)) for item in items if item]
    if causes := knowledge.causes:
        named = "names a cause" if len(causes) == 1 else "name the causes"
        found.append(Statement("causes", "", f"{listing(causes, MOST_NAMED_COLUMNS)} {named}."))
    found += _stretch_statements(knowledge.stretches)
    if marks := len(knowledge.marks):
        found.append(Statement("marks", "", f"{count(marks, 'mark is', 'marks are')} used in place of labels."))
    return found


def with_item(knowledge: Knowledge, field: str, item: str, in_place_of: str = "") -> Knowledge:
    """Adds or replaces one item of the knowledge. An empty `item` only removes `in_place_of`."""
    if field in ("marks", "causes"):  # one statement stands for all of them
        return knowledge.but(**{field: getattr(Knowledge(), field)})
    if field == "stretches":  # the name of a kind stands for all of that kind
        others = [each for each in knowledge.stretches if in_place_of not in (str(each), each.kind)]
        return knowledge.but(stretches=[*others, item] if item else others)
    if field == "where":
        return knowledge.but(where=item)
    items = list(getattr(knowledge, field))
    items = [item if each == in_place_of else each for each in items] if in_place_of in items else [*items, item]
    return knowledge.but(**{field: list(filter(None, items))})
