"""What the people who know a table call its rows."""

import re

from pydantic import Field

from adlab.core.frozen import Frozen

LONGEST_NOUN = 40


class Nouns(Frozen):
    """They fill the sentence “Of 632 patients, 30 are ill and the rest are healthy”."""

    rows: str = Field(default="rows", min_length=1, max_length=LONGEST_NOUN)
    anomalous: str = Field(default="abnormal", min_length=1, max_length=LONGEST_NOUN)
    normal: str = Field(default="normal", min_length=1, max_length=LONGEST_NOUN)

    def reworded(self, text: str) -> str:
        """One of our own sentences about a row, in these nouns."""
        words = {
            "normal rows": f"{self.normal} {self.rows}",
            "training rows": self.rows,
            "the training range": "the range that the method learned from",
        }
        return re.sub("|".join(words), lambda found: words[found[0]], text)

    @classmethod
    def of(cls, rows: str, anomalous: str, normal: str) -> "Nouns":
        return cls(rows=rows, anomalous=anomalous, normal=normal)
