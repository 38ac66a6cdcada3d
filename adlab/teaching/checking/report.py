"""What `adlab.check` found."""

from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class CheckReport:
    """The outcome of a check. It counts as true if it has `passed`.

    `slips` holds one sentence for each usual slip that explains the difference.
    """

    passed: bool
    lines: tuple[str, ...]
    slips: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join([*self.lines, *self.slips])

    def require(self) -> "CheckReport":
        """Stops a notebook or a test unless the check has passed."""
        if not self.passed:
            raise AssertionError(str(self))
        return self
