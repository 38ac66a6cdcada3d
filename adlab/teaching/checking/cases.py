"""The small tables on which a student's detector is compared with a reference. The smallest come first."""

from dataclasses import dataclass

import numpy as np

from adlab.core.arrays import Floats
from adlab.core.wording import count


@dataclass(frozen=True)
class CheckCase:
    title: str
    train: Floats
    scored: Floats

    def shown(self, row: int) -> list[str]:
        """The case as a student can type it, if it is small enough for that."""
        if self.train.size > 24:
            return [f"It has {len(self.train)} training rows and {count(self.train.shape[1], 'feature')}."]
        return [f"Training rows: {self.train.tolist()}", f"Scored rows:   {self.scored.tolist()}"] + (
            [f"Look at the scored row {self.scored[row].tolist()}."] if len(self.scored) > 1 else []
        )


def _case(title: str, train: list[list[float]], scored: list[list[float]]) -> CheckCase:
    return CheckCase(title, np.array(train, float), np.array(scored, float))


_TWO_FEATURES: list[list[float]] = [[0, 10], [4, 11], [2, 14], [6, 13], [3, 10], [1, 12], [5, 12], [3, 14]]
ONE_FEATURE = _case("one feature", [[0], [4]], [[1], [2], [6]])
TWO_FEATURES = _case("two features", _TWO_FEATURES, [[3, 12], [9, 12], [2, 8], [5, 15], [-1, 9]])
SINGLE_ROW = _case("a single scored row", _TWO_FEATURES, [[4, 13]])
CONSTANT_COLUMN = _case("a constant column", [[first, 7] for first, _ in _TWO_FEATURES], [[3, 7], [9, 7], [3, 8]])


def _drawn(title: str, scales: Floats, rows: int) -> CheckCase:
    normal = np.random.default_rng(0).normal(size=(rows + 6, len(scales)))
    normal[rows:] *= np.linspace(0.3, 1.3, 6)[:, None]
    return CheckCase(title, normal[:rows] * scales, normal[rows:] * scales)


FIVE_FEATURES = _drawn("five features of different sizes", np.array([0.2, 0.5, 1, 3, 10]), 60)
# The whole product is an ordinary number, but on the way it falls below the smallest float.
MANY_FEATURES = _drawn("220 features", np.repeat([1e4, 1e-4], [80, 140]), 60)


def two_clusters() -> CheckCase:
    """A case for comparing rankings. Rows between the clusters are odd, although they lie near the mean."""
    rng = np.random.default_rng(0)
    train = np.vstack([rng.normal([-4, -4], 1, (200, 2)), rng.normal([4, 4], 1, (200, 2))])
    return CheckCase("two clusters", train, np.vstack([train[::10] + 0.1, rng.uniform(-8, 8, (60, 2))]))
