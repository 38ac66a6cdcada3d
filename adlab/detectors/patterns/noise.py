"""How far a signal usually lies from what its calendar expects. That may differ between busy and quiet hours."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.detectors.patterns.stored import Array

LEVELS = 4
FEWEST_ROWS = 15  # of a level, to have a noise of its own
USUAL_SHARE = 0.8  # so that a fault in up to a fifth of the rows does not count as noise
LEAST_OF_SWING = 0.01


@dataclass(frozen=True)
class Noise:
    """The usual size of a signal's noise.

    `sizes` holds one size for each level of the expected value, and `edges` lie between the levels.
    """

    edges: Array
    sizes: Array

    @classmethod
    def learn(cls, expected: Floats, errors: Floats, least: float) -> "Noise":
        edges = np.linspace(expected.min(), expected.max(), LEVELS + 1)[1:-1]
        by_level = pd.Series(np.abs(errors)).groupby(np.searchsorted(edges, expected))
        sizes = by_level.quantile(USUAL_SHARE)[by_level.count() >= FEWEST_ROWS].reindex(range(LEVELS))
        least = max(least, LEAST_OF_SWING * np.ptp(expected), np.nanquantile(np.abs(errors), USUAL_SHARE))
        return cls(edges, np.fmax(sizes.fillna(sizes.max()).to_numpy(), least))

    def at(self, expected: Floats) -> Floats:
        return self.sizes[np.searchsorted(self.edges, expected)]
