"""Students' names. A name belongs to whoever holds its code, in the room and in the challenge alike."""

import hashlib
import unicodedata

from adlab.core.errors import AdlabError
from adlab.workspace import Database

LONGEST_NAME = 24
TAKEN = "That name is taken. Choose another. If it is yours, move it to this device with its code."
_IN_USE = """SELECT key, name, code_digest FROM members JOIN rooms ON rooms.id = room WHERE is_open
             UNION SELECT key, nickname, code_digest FROM players JOIN rounds ON rounds.id = round WHERE NOT closed"""


def spelling(name: str) -> tuple[str, str]:
    """The name as it is shown, and a key that names which look alike share."""
    shown = " ".join("".join(filter(str.isprintable, unicodedata.normalize("NFKC", name))).split())
    if not 0 < len(shown) <= LONGEST_NAME:
        raise AdlabError(f"Choose a name of 1 to {LONGEST_NAME} characters.")
    return shown, shown.casefold().replace(" ", "")


def digest(code: str) -> str:
    return hashlib.sha256(code.strip().lower().encode()).hexdigest()


def owners(database: Database, name: str) -> set[str]:
    """The digests of the codes that hold this name in the open room, or in an open round."""
    _, key = spelling(name)
    return {owner for first_key, shown, owner in database.rows(_IN_USE) if key in (first_key, spelling(shown)[1])}


def check_free(database: Database, name: str, code_digest: str) -> None:
    holders = owners(database, name)
    if holders and code_digest not in holders:
        raise AdlabError(TAKEN)
