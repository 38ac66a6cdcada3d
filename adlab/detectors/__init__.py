"""The catalogue of detectors."""

from adlab.core.catalogue import Catalogue, Param
from adlab.core.scale import DENSITY
from adlab.detectors import effort, on_the_table
from adlab.detectors.adapters import GaussianMixture, IsolationForest, OneClassSVM
from adlab.detectors.base import DetectorEntry, Trained
from adlab.detectors.ensemble import Ensemble
from adlab.detectors.extended_forest import ExtendedForest
from adlab.detectors.foreign import OWN
from adlab.detectors.gaussian import PCA, Gaussian, MultivariateGaussian
from adlab.detectors.histograms import HBOS
from adlab.detectors.marginal import ECOD, Quantiles
from adlab.detectors.mean_distance import MeanDistance
from adlab.detectors.neighbours import KNN, LOF
from adlab.detectors.neural import on_first_use
from adlab.detectors.supervised import SupervisedForest, forest_effort

_FOREST = (Param("trees", "Trees", 100, 1, 1000), Param("sample", "Rows per tree", 256, 2, 4096))


def _training(epochs: int) -> tuple[Param, ...]:
    return Param("epochs", "Epochs", epochs, 1, 1000), Param("rows", "Most training rows", 10_000, 100, 100_000)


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
        "Fits one Gaussian to all features together, so it knows which features rise and fall together.",
        MultivariateGaussian,
        (Param("ridge", "Ridge", 1e-6, 1e-12, 1.0, help="Added to each standardised variance."),),
        fails="It assumes that the data forms one cluster, so it treats the middle of a ring as the most normal place.",
        scale=DENSITY,
        effort=effort.covariance,
    ),
    DetectorEntry(
        "quantiles",
        "Quantiles",
        "Counts how many of a row's values lie in the extreme tails of their feature.",
        Quantiles,
        (Param("tail", "Share in each tail", 0.05, 0.0, 0.49),),
        fails="It misses any row whose values are ordinary one by one, and many rows get the same score.",
        effort=effort.sorting,
    ),
    DetectorEntry(
        "iforest",
        "Isolation Forest",
        "Cuts the data at random and flags the rows that are isolated after only a few cuts.",
        IsolationForest,
        _FOREST,
        fails="Its cuts follow the axes, so some empty regions wrongly look normal.",
        effort=effort.forest,
    ),
    DetectorEntry(
        "eif",
        "Extended Isolation Forest",
        "Cuts the data at random angles and flags the rows that are isolated after only a few cuts.",
        ExtendedForest,
        (*_FOREST, Param("extension", "Extension", 1.0, 0.0, 1.0, help="0 cuts along the axes, 1 at any angle.")),
        fails="Its slanted cuts depend on the units, so one feature with large values can hide the others.",
        effort=effort.extended_forest,
    ),
    DetectorEntry(
        "knn",
        "kNN",
        "Measures how far a row is from its nearest training rows.",
        KNN,
        (Param("neighbours", "Neighbours", 5, 1, 200),),
        fails="Features with large values, or irrelevant ones, can dominate the distance. "
        "Anomalies that lie close together look normal.",
        quadratic=True,
        effort=effort.all_pairs,
    ),
    DetectorEntry(
        "mean-distance",
        "Mean distance",
        "Measures a row's mean distance to the nearest share of the training rows, a tenth by default.",
        MeanDistance,
        (
            Param("share", "Share of rows that are neighbours", 0.1, 0.001, 1.0),
            Param("rows", "Most reference rows", 1000, 100, 10_000, help="A larger training set is sampled."),
        ),
        fails="It can flag a small group of normal rows, and miss anomalies just beside a cluster.",
        effort=effort.reference_sample,
    ),
    DetectorEntry(
        "lof",
        "LOF",
        "Compares how crowded it is around a row with how crowded it is around its neighbours.",
        LOF,
        (Param("neighbours", "Neighbours", 20, 1, 200),),
        fails="A clump of anomalies larger than the neighbourhood looks like any other cluster.",
        quadratic=True,
        effort=effort.all_pairs,
    ),
    DetectorEntry(
        "ocsvm",
        "One-class SVM",
        "Draws a smooth boundary around most of the training rows.",
        OneClassSVM,
        (
            Param("nu", "Share outside the boundary (ν)", 0.5, 0.01, 0.99),
            Param("sharpness", "Sharpness (γ × features)", 1.0, 0.01, 100.0),
        ),
        fails="On unscaled features every row is far from every other, so nearly all rows get the same score.",
        quadratic=True,
        effort=effort.all_pairs,
    ),
    DetectorEntry(
        "ecod",
        "ECOD",
        "Measures how far each value lies in the tail of its feature, and adds these up.",
        ECOD,
        fails="It cannot see relations or gaps. "
        "All values outside the training range get the same score, however far out they are.",
        effort=effort.sorting,
    ),
    DetectorEntry(
        "hbos",
        "HBOS",
        "Builds a histogram of each feature and flags rows that fall in low bars.",
        HBOS,
        (Param("bins", "Bins", 10, 3, 100),),
        fails="It sees no relations between features, and an extreme value counts no more than a rare one.",
        effort=effort.sorting,
    ),
    DetectorEntry(
        "pca",
        "PCA",
        "Finds the directions in which the data varies, and flags rows that lie far out in a direction with "
        "little variance.",
        PCA,
        (Param("skip", "Widest directions to ignore", 0, 0, 50),),
        fails=(
            "It models only linear relations, so it fails on curves and clusters. "
            "Unless it ignores some directions, it ranks rows exactly as the multivariate Gaussian does."
        ),
        effort=effort.covariance,
    ),
    DetectorEntry(
        "gmm",
        "Gaussian mixture",
        "Covers the data with several Gaussian components and flags rows that none of them explains.",
        GaussianMixture,
        (Param("components", "Components", 4, 1, 30),),
        fails="It can fit a component to a cluster of anomalies. "
        "With too few components, the gaps between clusters look normal.",
        scale=DENSITY,
        effort=effort.mixture,
    ),
    DetectorEntry(
        "deep-svdd",
        "DeepSVDD",
        "Trains a network to pull normal rows toward one point, and flags rows that land far from it.",
        on_first_use("svdd", "DeepSVDD"),
        _training(100),
        fails="It can learn to pull every row to that point, anomalies included.",
        neural=True,
        effort=effort.network,
    ),
    DetectorEntry(
        "dagmm",
        "DAGMM",
        "Compresses each row with an autoencoder, and flags rows whose compressed form and reconstruction error "
        "are unusual.",
        on_first_use("dagmm", "DAGMM"),
        _training(200),
        fails=(
            "It uses only relative errors, so it can miss an extreme outlier. Its results change much with the seed."
        ),
        neural=True,
        effort=effort.network,
    ),
    DetectorEntry(
        "goad",
        "GOAD",
        "Learns to recognise random projections of normal rows, and flags rows for which that is hard.",
        on_first_use("goad", "GOAD"),
        _training(1),
        fails="Its projections are straight, so it mostly measures distance from the centre.",
        neural=True,
        effort=effort.network,
    ),
    DetectorEntry(
        "dte",
        "DTE",
        "Learns to guess how much noise was added to a normal row, and flags rows that look noisy already.",
        on_first_use("dte", "DTE"),
        _training(400),
        fails="Its noise has a fixed size, so it needs standardised features, and it is slow to train.",
        neural=True,
        effort=effort.network,
    ),
)
_MEMBERS = Catalogue("detector", *_SINGLE)


def _effort_of_all(rows: int, columns: int, members: tuple[str, ...], combine: str) -> float:
    return sum(_MEMBERS[key].effort(rows, columns, **_MEMBERS[key].complete({})) for key in members)


_ENSEMBLE = DetectorEntry(
    "ensemble",
    "Ensemble",
    "Lets several detectors vote, each on a scale learnt from the training rows.",
    lambda members, combine: Ensemble([_MEMBERS[key] for key in members], combine),
    (
        Param("members", "Members", ("gaussian", "iforest", "knn"), choices=tuple(_MEMBERS.keys())),
        Param("combine", "Combine by", "mean", choices=("mean", "maximum", "rank")),
    ),
    fails="If most members miss an anomaly, they outvote the member that finds it.",
    effort=_effort_of_all,
)

_SUPERVISED = DetectorEntry(
    "supervised",
    "Supervised forest",
    "A random forest classifier that learns from the training labels. It finds only the kinds of anomaly that it was "
    "shown.",
    SupervisedForest,
    (Param("trees", "Trees", 100, 30, 1000),),
    fails="It misses a new kind of anomaly, however far that lies from the normal rows.",
    supervised=True,
    effort=forest_effort,
)

TYPED_RULE, SHORT_RULE = on_the_table.TYPED_RULE.key, on_the_table.SHORT_RULE.key
PATTERNS, SCORES = on_the_table.PATTERNS.key, on_the_table.SCORES.key

DETECTORS = Catalogue(
    "detector",
    *(*_SINGLE, _ENSEMBLE, _SUPERVISED, on_the_table.SHORT_RULE, on_the_table.PATTERNS),
    unlisted=[OWN, on_the_table.TYPED_RULE, on_the_table.SCORES],
)

__all__ = ["DETECTORS", "PATTERNS", "SCORES", "SHORT_RULE", "TYPED_RULE", "DetectorEntry", "Trained"]
