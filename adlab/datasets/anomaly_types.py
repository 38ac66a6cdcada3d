"""ADBench's four kinds of generated anomaly, modelled on a real dataset's normal rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

from adlab.core.arrays import NORMAL, Floats
from adlab.core.errors import AdlabError
from adlab.datasets.dataset import Dataset
from adlab.datasets.generated import CREDIT, Points

FACTOR = 5
Sampler = Callable[..., Floats]


def _mixture(rows: Floats, rng: Generator) -> Sampler:
    from sklearn.mixture import GaussianMixture

    fits = (GaussianMixture(size, random_state=0).fit(rows) for size in range(1, min(10, len(rows))))
    best = min(fits, key=lambda mixture: mixture.bic(rows))
    roots = np.linalg.cholesky(best.covariances_)

    def sample(size: int, mean_factor: float = 1, variance_factor: float = 1) -> Floats:
        sizes = rng.multinomial(size, best.weights_)
        parts = zip(sizes, best.means_ * mean_factor, roots * np.sqrt(variance_factor), strict=True)
        return np.vstack([mean + rng.normal(size=(n, len(mean))) @ root.T for n, mean, root in parts])

    return sample


def _local(rows: Floats, anomalies: int, rng: Generator) -> Points:
    sample = _mixture(rows, rng)
    return sample(len(rows)), sample(anomalies, variance_factor=FACTOR)


def _clustered(rows: Floats, anomalies: int, rng: Generator) -> Points:
    sample = _mixture(rows, rng)
    return sample(len(rows)), sample(anomalies, mean_factor=FACTOR)


def _global(rows: Floats, anomalies: int, rng: Generator) -> Points:
    normal = _mixture(rows, rng)(len(rows))
    return normal, rng.uniform(1.1 * normal.min(axis=0), 1.1 * normal.max(axis=0), (anomalies, rows.shape[1]))


def _dependency(rows: Floats, anomalies: int, rng: Generator) -> Points:
    """The real normal rows, and rows whose values each come from a different one of them."""
    return rows, np.take_along_axis(rows, rng.integers(len(rows), size=(anomalies, rows.shape[1])), axis=0)


ANOMALY_TYPES = {"local": _local, "global": _global, "dependency": _dependency, "clustered": _clustered}


def with_anomaly_type(data: Dataset, kind: str) -> Dataset:
    numbers = data.features.select_dtypes("number")
    rows = numbers[data.labels == NORMAL].dropna().to_numpy()
    try:
        normal, odd = ANOMALY_TYPES[kind](rows, data.anomalies, np.random.default_rng(0))
    except ValueError as error:
        raise AdlabError(f"{kind.capitalize()} anomalies cannot be modelled on this data ({error})") from error
    features = pd.DataFrame(np.vstack([normal, odd]), columns=numbers.columns)
    labels = np.repeat([0, 1], [len(normal), len(odd)]).astype(np.int8)
    return Dataset(data.title, features, features, labels, credit=CREDIT)
