"""What the people who know a table call its rows."""

import re

from pydantic import Field

from adlab.core.frozen import Frozen

LONGEST_NOUN = 40
# English plurals and their singulars. The first pattern that fits is used.
_SINGULARS = {
    r"people$": "person",
    r"children$": "child",
    r"\b(wo)?men$": r"\1man",
    r"(analy|diagno)ses$": r"\1sis",
    r"(series|species)$": r"\1",
    r"(\w[^aeiou])ies$": r"\1y",
    r"(ss|sh|ch|x|\bbus|virus)es$": r"\1",
    r"(?<!s)s$": "",
}


class Nouns(Frozen):
    """The data's own words, as in “Of 632 patients, 30 are ill and the rest are healthy”."""

    rows: str = Field(default="cases", min_length=1, max_length=LONGEST_NOUN)
    anomalous: str = Field(default="abnormal", min_length=1, max_length=LONGEST_NOUN)
    normal: str = Field(default="normal", min_length=1, max_length=LONGEST_NOUN)

    @property
    def row(self) -> str:
        """The singular of `rows`. A word that is no English plural stays as it is."""
        for plural, singular in _SINGULARS.items():
            if re.search(plural, self.rows):
                return re.sub(plural, singular, self.rows) or self.rows
        return self.rows

    @classmethod
    def of(cls, rows: str, anomalous: str, normal: str) -> "Nouns":
        return cls(rows=rows, anomalous=anomalous, normal=normal)
