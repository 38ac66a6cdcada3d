"""The words in which a sentence is written: the field's own terms, or plain words in the data's nouns."""

from dataclasses import dataclass

from adlab.core.arrays import ANOMALY, NORMAL, UNKNOWN
from adlab.core.wording import count
from adlab.datasets.nouns import Nouns


@dataclass(frozen=True)
class Words:
    """The words for rows and classes in a sentence. They are plain with `nouns`, and technical without."""

    nouns: Nouns | None = None

    @property
    def is_plain(self) -> bool:
        return self.nouns is not None

    def either(self, technical: str, plain: str) -> str:
        return plain if self.is_plain else technical

    @property
    def row(self) -> str:
        return self.nouns.row if self.nouns else "row"

    @property
    def rows(self) -> str:
        return self.nouns.rows if self.nouns else "rows"

    @property
    def row_title(self) -> str:
        return capitalised(self.row)

    def count(self, number: int, kind: str = "") -> str:
        """Such as “3 patients”, or with a `kind` “3 flagged patients”."""
        return count(number, f"{kind} {self.row}".strip(), f"{kind} {self.rows}".strip())

    @property
    def anomalous(self) -> str:
        """The words that end the sentence “This one is …”."""
        return self.nouns.anomalous if self.nouns else "an anomaly"

    @property
    def normal(self) -> str:
        return self.nouns.normal if self.nouns else "normal"

    @property
    def anomalies(self) -> str:
        return f"{self.anomalous} {self.rows}" if self.nouns else "anomalies"

    @property
    def classes(self) -> dict[int, str]:
        """The name of each label, for a legend."""
        if self.nouns:
            return {NORMAL: self.normal, ANOMALY: self.anomalous, UNKNOWN: "not known"}
        return {NORMAL: "Normal", ANOMALY: "Anomaly", UNKNOWN: "Unlabelled"}

    def mark(self, mark: str) -> str:
        return {"anomaly": self.anomalous, "normal": self.normal}.get(mark, mark) if self.nouns else mark

    def mark_title(self, mark: str) -> str:
        """A mark's name on a button or in a cell. A noun keeps its small letter, as “Ill” looks like a Roman three."""
        return self.either(mark.capitalize(), self.mark(mark))

    @property
    def detector(self) -> str:
        return self.either("detector", "method")

    @property
    def training_row(self) -> str:
        return self.either("training row", f"earlier {self.row}")

    @property
    def training_rows(self) -> str:
        return self.either("training rows", f"earlier {self.rows}")

    @property
    def training_range(self) -> str:
        return self.either("the training range", "the range seen before")

    @property
    def test_rows(self) -> str:
        return self.either("test rows", f"{self.rows} kept aside")


TECHNICAL = Words()


def capitalised(text: str) -> str:
    """Makes the first letter a capital. Unlike `str.capitalize`, it leaves “MRI scan” as it is."""
    return text[:1].upper() + text[1:]
