"""Students' names. Within a course or a round, a name belongs to whoever holds its code."""

import hashlib
import unicodedata

from adlab.core.errors import AdlabError

LONGEST_NAME = 24
TAKEN = "That name is taken. Choose another. If it is yours, move it to this device with its code."


def spelling(name: str) -> tuple[str, str]:
    """The name as it is shown, and a key that names which look alike share."""
    shown = " ".join("".join(filter(str.isprintable, unicodedata.normalize("NFKC", name))).split())
    if not 0 < len(shown) <= LONGEST_NAME:
        raise AdlabError(f"Choose a name of 1 to {LONGEST_NAME} characters.")
    return shown, shown.casefold().replace(" ", "")


def digest(code: str) -> str:
    return hashlib.sha256(code.strip().lower().encode()).hexdigest()
