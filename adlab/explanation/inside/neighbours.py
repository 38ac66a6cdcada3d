"""kNN and LOF."""

from typing import cast

import numpy as np
import pandas as pd

from adlab.core.arrays import Floats
from adlab.core.wording import count, quantity
from adlab.detectors.neighbours import KNN, LOF
from adlab.experiment.fit import Fit
from adlab.explanation.inside.bells import terms


def _fingerprints(X: Floats) -> pd.Series:
    return pd.util.hash_pandas_object(pd.DataFrame(X), index=False)


class _Neighbourhood:
    """One row's nearest training rows. `rows` are the neighbours' places in the table, with the nearest first."""

    def __init__(self, fit: Fit, row: Floats) -> None:
        detector = cast(KNN | LOF, fit.trained.detector)
        distances, places = detector.index_.nearest(row[None], detector.neighbours)
        self.distances, self._places = distances[0], places[0]
        # The detector may hold a sample of the training rows, so each neighbour is found again by its values.
        training, wanted = _fingerprints(fit.preparation.prepared_train), _fingerprints(detector.index_.X[self._places])
        keys = [pd.MultiIndex.from_arrays([each, each.groupby(each).cumcount()]) for each in (training, wanted)]
        self.rows = fit.split.train[keys[0].get_indexer(keys[1])]


class Distances(_Neighbourhood):
    @property
    def score(self) -> float:
        return float(self.distances.max())

    @property
    def answer(self) -> str:
        return f"kNN finds the {count(len(self.rows), 'nearest training row')}, and takes the distance to the farthest."

    @property
    def formula(self) -> list[str]:
        largest_first = [quantity(distance) for distance in self.distances[::-1]]
        return [f"score = the largest of ({terms(largest_first, ';')}) = {quantity(self.score)}"]


class Densities(_Neighbourhood):
    def __init__(self, fit: Fit, row: Floats) -> None:
        super().__init__(fit, row)
        detector = cast(LOF, fit.trained.detector)
        self.reaches = np.maximum(self.distances, detector.radius_[self._places]) + detector.least_reach_
        self.own_density, self.densities = 1 / self.reaches.mean(), detector.density_[self._places]

    @property
    def score(self) -> float:
        return float(self.densities.mean() / self.own_density)

    @property
    def answer(self) -> str:
        return (
            f"Around this row's {count(len(self.rows), 'neighbour')} it is {quantity(self.score)} times as crowded as "
            "around the row itself. About 1 is ordinary."
        )

    @property
    def formula(self) -> list[str]:
        own, theirs = quantity(self.own_density), quantity(self.densities.mean())
        return [
            f"own density = 1 / mean reachability distance = 1 / {quantity(self.reaches.mean())} = {own}",
            f"score = the neighbours' mean density / own density = {theirs} / {own} = {quantity(self.score)}",
        ]
