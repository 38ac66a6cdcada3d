"""The catalogue of detectors."""

from adlab.catalogue import Catalogue, Param
from adlab.detectors.adapters import IsolationForest
from adlab.detectors.base import DetectorEntry, Trained
from adlab.detectors.gaussian import Gaussian, MultivariateGaussian
from adlab.detectors.marginal import Quantiles
from adlab.detectors.neighbours import KNN
from adlab.scale import DENSITY

_FOREST = (Param("trees", "Trees", 100, 1, 1000), Param("sample", "Rows a tree", 256, 2, 4096))

_SINGLE = (
    DetectorEntry(
        "gaussian",
        "Gaussian",
        "Fits a bell curve to each feature and flags rows whose values are unlikely under them.",
        Gaussian,
        (Param("combine", "Combine densities by", "product", choices=("product", "mean")),),
        fails="It cannot see relations between features, or gaps inside the data.",
        scale=DENSITY,
    ),
    DetectorEntry(
        "multivariate-gaussian",
        "Multivariate Gaussian",
        "Fits one tilted bell to all features together, so it knows which rise and fall as a pair.",
        MultivariateGaussian,
        (Param("ridge", "Ridge", 1e-6, 1e-12, 1.0, help="Added to each standardised variance."),),
        fails="It assumes one cloud, and takes the middle of a ring for the most normal place.",
        scale=DENSITY,
    ),
    DetectorEntry(
        "quantiles",
        "Quantiles",
        "Counts how many of a row's values lie in the extreme tails of their feature.",
        Quantiles,
        (Param("tail", "Share in each tail", 0.05, 0.0, 0.49),),
        fails="It misses any row whose values are ordinary one by one, and its scores tie a lot.",
    ),
    DetectorEntry(
        "iforest",
        "Isolation Forest",
        "Cuts the data at random and flags rows that few cuts set apart.",
        IsolationForest,
        _FOREST,
        fails="Its cuts follow the axes, which leaves ghost regions that look normal but hold no data.",
    ),
    DetectorEntry(
        "knn",
        "kNN",
        "Measures how far a row is from its nearest training rows.",
        KNN,
        (Param("neighbours", "Neighbours", 5, 1, 200),),
        fails="Mismatched units and irrelevant features drown the distance, and a clump of anomalies hides itself.",
        quadratic=True,
    ),
)

DETECTORS = Catalogue("detector", *_SINGLE)

__all__ = ["DETECTORS", "DetectorEntry", "Trained"]
