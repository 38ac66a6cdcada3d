"""HBOS, the histogram-based outlier score. Its scores equal those of PyOD's, which needs seconds to compile."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from adlab.core.arrays import Floats
from adlab.detectors.base import Detector, centre_and_spread

ADDED_DENSITY = 0.1  # gives an empty bin a finite score
OVERHANG = 0.5  # of a bin's width: a value this close outside the histogram belongs to the end bin
ON_THE_EDGE = 1e-5  # of a bin's width


def _surprise(values: Floats, densities: Floats, edges: Floats) -> Floats:
    """-log2 of the height of each value's bar.

    A value that is far outside the histogram scores as its lowest bar does.
    """
    bars = np.searchsorted(edges[1:-1], values)
    outside = np.maximum(edges[0] - values, values - edges[-1])
    density = np.where(outside > OVERHANG * (edges[1] - edges[0]), densities.min(), densities[bars])
    return -np.log2(density + ADDED_DENSITY)


@dataclass
class HBOS(Detector):
    bins: int

    def fit(self, X: Floats) -> Self:
        self.low_, self.range_ = X.min(axis=0), np.ptp(X, axis=0)
        _, spread = centre_and_spread((X - self.low_) / np.where(self.range_, self.range_, 1))
        self.bin_width_ = 1 / (self.bins * spread)
        self.histograms_ = [np.histogram(column, self.bins, density=True) for column in self._without_units(X).T]
        return self

    def score(self, X: Floats) -> Floats:
        columns = zip(self._without_units(X).T, self.histograms_, strict=True)
        return np.column_stack([_surprise(values, *histogram) for values, histogram in columns]).sum(axis=1)

    def _without_units(self, X: Floats) -> Floats:
        """Measures each column in standard deviations.

        A fixed amount is added to the densities, so they must not depend on the column's unit.
        """
        place = (X - self.low_) / self.range_ * self.bins
        # Rounding must not decide the bin of a value on an edge, so move it just inside the upper one.
        edge = np.round(place)
        on_inner_edge = (np.abs(place - edge) < ON_THE_EDGE) & (edge > 0) & (edge < self.bins)
        place = np.where(on_inner_edge, edge + ON_THE_EDGE, place)
        return np.where(self.range_, place * self.bin_width_, np.sign(X - self.low_))
