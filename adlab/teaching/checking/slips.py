"""The Gaussian as it comes out after each of the usual slips. A slip is named if it gives the student's numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from adlab.core.arrays import Floats
from adlab.teaching.checking.cases import CheckCase

SIGMA = "You use σ where σ² belongs, or σ² where σ belongs. p = exp(−(x − μ)² / (2σ²)) / √(2πσ²), and np.var gives σ²."
N_MINUS_ONE = "You divide by n − 1 for the variance, and the reference divides by n. In pandas, pass ddof=0."
COMBINED = "You take the {} of the features' densities, and the reference takes their {}."
REVERSED = "The sign is reversed. A score must be higher for an anomaly, and a density must be lower."
LOGARITHM = "You return the logarithm of the density. Return the density itself, with np.exp."
SCORED_ROWS = "You take statistics from the scored rows. Work them out in fit, from the training rows."
UNDERFLOW = "This is underflow: a product of many small numbers becomes 0. Add up their logarithms instead."

_COMBINE: dict[str, Callable[..., Floats]] = {"mean": np.mean, "product": np.prod, "sum": np.sum}
Forms = dict[str, tuple[Callable[[Floats], Floats], str]]  # how the density p is returned, and the slip in that
AS_SCORE: Forms = {
    "−ln p": (lambda p: -np.log(p), ""),
    "−p": (lambda p: -p, ""),
    "1 − p": (lambda p: 1 - p, ""),
    "ln p": (np.log, REVERSED),
    "p": (lambda p: p, REVERSED),
}
AS_DENSITY: Forms = {
    "p": (lambda p: p, ""),
    "ln p": (np.log, LOGARITHM),
    "−ln p": (lambda p: -np.log(p), REVERSED),
    "−p": (lambda p: -p, REVERSED),
    "1 − p": (lambda p: 1 - p, REVERSED),
}


@dataclass(frozen=True)
class Version:
    """One way to write the Gaussian, right or with slips.

    The powers are those of the variance, under the root and in the exponent. Both are 1 in the right version.
    """

    combine: str
    ddof: int
    powers: tuple[float, float]
    uses_scored_rows: bool
    exponent_sign: int

    def densities(self, case: CheckCase) -> Floats:
        rows = case.scored if self.uses_scored_rows else case.train
        under_root, in_exponent = (rows.var(axis=0, ddof=self.ddof) ** power for power in self.powers)
        falls = (case.scored - rows.mean(axis=0)) ** 2 / (2 * in_exponent)
        return _COMBINE[self.combine](np.exp(self.exponent_sign * falls) / np.sqrt(2 * np.pi * under_root), axis=1)

    def slips(self, wanted: str) -> list[str]:
        found = {
            SIGMA: self.powers != (1, 1),
            N_MINUS_ONE: self.ddof == 1,
            COMBINED.format(self.combine, wanted): self.combine != wanted,
            SCORED_ROWS: self.uses_scored_rows,
            REVERSED: self.exponent_sign == 1,
        }
        return [slip for slip, is_made in found.items() if is_made]


def explanations(
    given: dict[str, Floats], cases: list[CheckCase], wanted: str, has_density: bool
) -> Iterator[list[str]]:
    """Each set of slips that gives these numbers on all the cases. An empty one means that they are right."""
    powers = list(product((1, 0.5, 2), repeat=2))
    for version in (Version(*choices) for choices in product(_COMBINE, (0, 1), powers, (False, True), (-1, 1))):
        with np.errstate(all="ignore"):
            densities = {case.title: version.densities(case) for case in cases}
            for form, slip in (AS_DENSITY if has_density else AS_SCORE).values():
                if all(are_close(given[title], form(its)) for title, its in densities.items()):
                    yield list(dict.fromkeys(filter(None, [*version.slips(wanted), slip])))


def are_close(given: Floats, wanted: Floats) -> bool:
    """Whether the numbers agree. It allows for 32-bit numbers, and for a small floor under the variance."""
    return bool(np.allclose(given, wanted, rtol=1e-3, atol=0))
