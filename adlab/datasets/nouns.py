"""What the people who know a table call its rows."""

from pydantic import Field

from adlab.core.frozen import Frozen

LONGEST_NOUN = 40


class Nouns(Frozen):
    """They fill the sentence “Of 632 patients, 30 are ill and the rest are healthy”."""

    rows: str = Field(default="rows", min_length=1, max_length=LONGEST_NOUN)
    anomalous: str = Field(default="abnormal", min_length=1, max_length=LONGEST_NOUN)
    normal: str = Field(default="normal", min_length=1, max_length=LONGEST_NOUN)

    @classmethod
    def of(cls, rows: str, anomalous: str, normal: str) -> "Nouns":
        return cls(rows=rows, anomalous=anomalous, normal=normal)
