"""The lecturer's passphrase, with a limit on guesses."""

import hashlib
import hmac
import threading
import time
from collections.abc import Callable
from functools import cached_property

from cachetools import TTLCache

from adlab.core.errors import AdlabError

GUESSES = 5
LOCKED_SECONDS = 60


class PassphraseGuard:
    """Checks the lecturer's passphrase, and limits wrong guesses.

    It counts them by address, so that one student's guessing cannot lock the lecturer out.
    """

    def __init__(
        self, passphrase: str, clock: Callable[[], float] = time.monotonic, is_generated: bool = False
    ) -> None:
        self._is_generated = is_generated
        self._passphrase, self._lock = passphrase.strip().encode(), threading.Lock()
        self._wrong: TTLCache[str, int] = TTLCache(10_000, LOCKED_SECONDS, clock)

    @cached_property
    def stamp(self) -> str:
        """A fingerprint of the passphrase. A sign-in lasts while it stays the same.

        A generated passphrase changes at each start, so it has a fixed stamp and ends no sign-in.
        """
        if self._is_generated:
            return "generated"
        return hashlib.scrypt(self._passphrase, salt=b"adlab sign-in", n=2**14, r=8, p=1).hex()

    def check(self, guess: str, address: str) -> None:
        with self._lock:
            wrong = self._wrong.get(address, 0)
            if wrong >= GUESSES:
                raise AdlabError("Too many wrong passphrases. Wait a minute.")
            if not hmac.compare_digest(guess.strip().encode(), self._passphrase):
                self._wrong[address] = wrong + 1
                raise AdlabError("That is not the passphrase. It is printed in the terminal that started adlab.")
