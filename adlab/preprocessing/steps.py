"""The catalogue of steps. Each learns from training rows and returns the function that applies it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from adlab.core.arrays import Floats
from adlab.core.catalogue import Catalogue, Entry, Param
from adlab.core.errors import AdlabError

Transform = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Step(Entry[Transform]):
    mixes_columns: bool = False
    output_name: str = ""  # set where the outputs are new columns
    effort: float = 2e-8  # rough seconds for each cell


def _library() -> Any:
    """Loaded on first use, because the import takes half a second and the first page does not need it."""
    from sklearn import preprocessing

    return preprocessing


def chapter_log(train: Floats) -> Transform:
    def apply(X: Floats) -> Floats:
        if X.min() <= -12:
            raise AdlabError(
                f"The chapter's log needs values above -12, and this data goes down to {X.min():g}. "
                "Use the general log or the recommended recipe."
            )
        return np.log(0.1 * X + 1.2)

    return apply


def row_min_max(train: Floats) -> Transform:
    return lambda X: (X - X.min(axis=1, keepdims=True)) / (np.ptp(X, axis=1, keepdims=True) + 1e-10)


def signed_log(train: Floats) -> Transform:
    return lambda X: np.sign(X) * np.log1p(np.abs(X))


def robust(train: Floats) -> Transform:
    centre, spread = np.median(train, axis=0), scipy.stats.median_abs_deviation(train, axis=0)
    # The MAD is 0 once half of the values tie; the mean deviation then stands in.
    spread = np.where(spread > 0, spread, np.abs(train - centre).mean(axis=0))
    return lambda X: (X - centre) / np.where(spread > 0, spread, 1)


def soft_scale(train: Floats) -> Transform:
    centre = np.median(train, axis=0)
    spread = 2 * np.abs(train - centre).mean(axis=0)

    def soften(X: Floats) -> Floats:
        return np.arcsinh((X - centre) / np.where(spread > 0, spread, 1))

    standardise = _library().StandardScaler().fit(soften(train)).transform
    return lambda X: standardise(soften(X))


def rank_to_normal(train: Floats) -> Transform:
    ranks = _library().QuantileTransformer(
        n_quantiles=min(1000, len(train)), output_distribution="normal", random_state=0
    )
    return ranks.fit(train).transform


def principal_components(train: Floats, keep: float) -> Transform:
    from sklearn.decomposition import PCA

    if not np.ptp(train, axis=0).any():
        raise AdlabError("PCA needs at least one column that varies among the training rows.")
    return PCA(keep if keep < 1 else None, svd_solver="full").fit(train).transform


def keep_numbers(train: Floats, **settings: object) -> Transform:
    """For the steps that read more than numbers. `Preparation` and `Context` do their work."""
    return lambda X: X


SURPRISE, WITHIN_CATEGORY = CATEGORY_STEPS = ("surprise", "within-category")
WITHIN_GROUP, USUAL_FOR_TIME, WINDOWS = CONTEXT_STEPS = ("within-group", "usual-for-time", "windows")

STEPS = Catalogue(
    "step",
    Step("chapter-log", "Chapter's log", "Turns each value v into ln(0.1·v + 1.2).", chapter_log),
    Step(
        "row-minmax",
        "Min-max by row",
        "Stretches each row between its own extremes, so a row of 1s and a row of 10s become the same.",
        row_min_max,
        mixes_columns=True,
    ),
    Step("log", "Log", "Shortens long tails with ln(1 + |v|), keeping the sign.", signed_log),
    Step(
        "minmax",
        "Min-max by feature",
        "Puts each feature's training range between 0 and 1.",
        lambda train: _library().MinMaxScaler().fit(train).transform,
    ),
    Step(
        "standard",
        "Standardise",
        "Gives each feature mean 0 and standard deviation 1.",
        lambda train: _library().StandardScaler().fit(train).transform,
    ),
    Step("robust", "Robust scale", "Centres on the median and divides by the MAD, which outliers cannot move.", robust),
    Step(
        "soft-scale",
        "Soft scale",
        "Leaves the middle of each feature as it is, shortens its long tails, and standardises.",
        soft_scale,
        effort=6e-8,
    ),
    Step(
        "yeo-johnson",
        "Yeo-Johnson",
        "Finds the power that makes each feature most like a bell curve.",
        lambda train: _library().PowerTransformer().fit(train).transform,
        effort=1e-6,
    ),
    Step(
        "rank-normal",
        "Rank to normal",
        "Replaces each value by its rank, on a bell curve.",
        rank_to_normal,
        effort=4e-7,
    ),
    Step(
        "pca",
        "PCA",
        "Rotates to uncorrelated directions and drops those with the least variance.",
        principal_components,
        (Param("keep", "Share of variance kept", 0.95, 0.1, 1.0),),
        mixes_columns=True,
        output_name="Component",
        effort=2e-7,
    ),
    Step(
        SURPRISE,
        "Categories by their surprise",
        "Replaces the 0/1 columns of a text feature with one number, which is higher for a rarer category.",
        keep_numbers,
    ),
    Step(
        WITHIN_CATEGORY,
        "Compare within categories",
        "Where a number depends on a category, adds how far it lies from what is usual for that category.",
        keep_numbers,
        effort=2e-7,
    ),
    Step(
        WITHIN_GROUP,
        "Within a group",
        "Measures each number against its own card, machine or store. It needs a group column.",
        keep_numbers,
        effort=3e-7,
    ),
    Step(
        USUAL_FOR_TIME,
        "Usual for the hour and weekday",
        "Takes away what is usual at that hour and on that day. It needs a column of dates.",
        keep_numbers,
        effort=1e-7,
    ),
    Step(
        WINDOWS,
        "Trailing windows",
        "Adds each number's change, and its level and spread over the last rows. It needs a time column.",
        keep_numbers,
        (
            Param(
                "longest", "Longest window, in rows", 24, 6, 1536, help="The windows have 6, 24, 96, 384 or 1,536 rows."
            ),
        ),
        effort=2e-6,
    ),
)
