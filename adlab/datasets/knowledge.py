"""What a user knows about the data, as they wrote it. `experiment/informing.py` applies it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from adlab.core.frozen import Frozen
from adlab.core.wording import count, listing

MOST_FORMULAS = MOST_FILTERS = 20
MOST_NAMED_COLUMNS = 200
Side = Literal["high", "low"]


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


def statements(knowledge: Knowledge) -> list[Statement]:
    found = []
    for name, sentence in _SENTENCES.items():
        items = [knowledge.where] if name == "where" else getattr(knowledge, name)
        found += [Statement(name, item, sentence.format(item)) for item in items if item]
    if causes := knowledge.causes:
        named = "names a cause" if len(causes) == 1 else "name the causes"
        found.append(Statement("causes", "", f"{listing(causes, MOST_NAMED_COLUMNS)} {named}."))
    if marks := len(knowledge.marks):
        found.append(Statement("marks", "", f"{count(marks, 'mark is', 'marks are')} used in place of labels."))
    return found


def with_item(knowledge: Knowledge, field: str, item: str, in_place_of: str = "") -> Knowledge:
    """An empty `item` removes the one that it stands in place of."""
    if field in ("marks", "causes"):  # one statement stands for all of them
        return knowledge.but(**{field: getattr(Knowledge(), field)})
    if field == "where":
        return knowledge.but(where=item)
    items = list(getattr(knowledge, field))
    items = [item if each == in_place_of else each for each in items] if in_place_of in items else [*items, item]
    return knowledge.but(**{field: list(filter(None, items))})
