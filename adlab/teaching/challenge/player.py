"""A visitor's nickname, entry codes and receipts, kept in their workspace."""

from collections.abc import Callable

from adlab.core.arrays import Floats
from adlab.core.hosting import readable_secret
from adlab.core.wording import count
from adlab.teaching.challenge.store import Store
from adlab.workspace import Workspace


class Player:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def nickname(self) -> str:
        return self._workspace.get("challenge/nickname", "")

    def rename(self, nickname: str) -> None:
        self._workspace.put("challenge/nickname", nickname)

    def receipt(self, round_id: int) -> str:
        """Of the last entry in this round."""
        return self._workspace.get(f"challenge/{round_id}/receipt", "")

    def forget_receipt(self, round_id: int) -> None:
        self._workspace.put(f"challenge/{round_id}/receipt", "")

    def enter(self, store: Store, round_id: int, method: str, scores: Callable[[], Floats], code: str = "") -> None:
        """`code` comes from another browser. `scores` runs only if the entry can be accepted."""
        code_key, nickname = f"challenge/{round_id}/code", self.nickname
        code = code.strip() or self._workspace.get(code_key) or readable_secret(3)
        store.entries_left(round_id, nickname, code)
        # Kept first, so that a nickname is never claimed with a code that its owner does not have.
        self._workspace.put(code_key, code)
        public, left = store.enter(round_id, nickname, code, method, scores())
        receipt = f"Recorded: ROC-AUC {public:.4f} on the public rows. {count(left, 'entry', 'entries')} left."
        if store.is_shared:
            receipt += f" Your entry code is {code}. You need it only in another browser."
        self._workspace.put(f"challenge/{round_id}/receipt", receipt)
