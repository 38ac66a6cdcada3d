"""Which words the page on screen uses."""

from adlab.datasets.nouns import Nouns
from adlab.datasets.words import TECHNICAL, Words
from adlab.ui.state import current, url
from adlab.ui.state.settings import PLAIN

WITH_PLAIN_WORDS = ("threshold", "explain", "new-data")


def is_plain() -> bool:
    """Whether this page uses plain words. The switch stays on across all pages, but only some of them follow it."""
    return PLAIN.value and url.view().page in WITH_PLAIN_WORDS


def words() -> Words:
    if not is_plain():
        return TECHNICAL
    data = current.dataset_if_any()
    return Words(current.experiment().nouns or (Nouns() if data is None else data.nouns))
