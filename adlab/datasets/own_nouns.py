"""The nouns that a user's table suggests by its label."""

from collections.abc import Collection

from adlab.datasets.nouns import LONGEST_NOUN, Nouns
from adlab.reading.labels import words_of

_YES = {"1", "yes", "y", "true", "t", "ja", "oui", "positive"}
_NO = {"0", "no", "n", "false", "f", "nein", "non", "negative"}
_FILLERS = {"is", "has", "was", "flag"}
# These say that a column is a label, and not what it is about.
_GENERAL = {
    *("label", "labels", "class", "target", "category", "status", "result", "outcome", "diagnosis", "truth", "type"),
    *("anomaly", "anomalous", "outlier", "inlier", "column", "response", "output"),
}


def label_nouns(column: str, anomalies: Collection[str], normals: Collection[str]) -> Nouns:
    """The values' own words, as in “ill” and “healthy”. A column of yes and no lends its name to the yes."""

    def word_for(values: Collection[str]) -> str:
        if len(values) != 1:
            return ""
        [value] = values
        if value in _YES:
            return _as_noun(" ".join(word for word in words_of(column) if word not in _FILLERS))
        return "" if value in _NO else _as_noun(value.replace("_", " "))

    found = {"anomalous": word_for(anomalies), "normal": word_for(normals)}
    return Nouns(**{name: word for name, word in found.items() if word})


def _as_noun(text: str) -> str:
    """The text if it can serve as a noun. Empty for a number, a code such as “c2”, or a word that fits any label."""
    words = words_of(text)
    is_word = bool(words) and all(word.isalpha() for word in words) and _GENERAL.isdisjoint(words)
    return text if is_word and 1 < len(text) <= LONGEST_NOUN else ""
