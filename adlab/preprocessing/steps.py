"""The catalogue of steps."""

from adlab.core.catalogue import Catalogue, Param
from adlab.preprocessing import numbers
from adlab.preprocessing.base import StepEntry
from adlab.preprocessing.categories import Surprise, WithinCategory
from adlab.preprocessing.groups import WithinGroup
from adlab.preprocessing.in_time import TrailingWindows, UsualForTime

STEPS = Catalogue(
    "step",
    StepEntry("chapter-log", "Chapter's log", "Turns each value v into ln(0.1·v + 1.2).", numbers.ChapterLog),
    StepEntry(
        "row-minmax",
        "Min-max by row",
        "Stretches each row between its own extremes, so a row of 1s and a row of 10s become the same.",
        numbers.RowMinMax,
    ),
    StepEntry("log", "Log", "Shortens long tails with ln(1 + |v|), keeping the sign.", numbers.SignedLog),
    StepEntry(
        "minmax",
        "Min-max by feature",
        "Puts each feature's training range between 0 and 1.",
        numbers.MinMax,
    ),
    StepEntry(
        "standard",
        "Standardise",
        "Gives each feature mean 0 and standard deviation 1.",
        numbers.Standardise,
    ),
    StepEntry(
        "robust",
        "Robust scale",
        "Centres on the median and divides by the MAD, which outliers cannot move.",
        numbers.RobustScale,
    ),
    StepEntry(
        "soft-scale",
        "Soft scale",
        "Leaves the middle of each feature as it is, shortens its long tails, and standardises.",
        numbers.SoftScale,
        effort=6e-8,
    ),
    StepEntry(
        "yeo-johnson",
        "Yeo-Johnson",
        "Finds the power that makes each feature most like a bell curve.",
        numbers.YeoJohnson,
        effort=1e-6,
    ),
    StepEntry(
        "rank-normal",
        "Rank to normal",
        "Replaces each value by its rank, on a bell curve.",
        numbers.RankToNormal,
        effort=4e-7,
    ),
    StepEntry(
        "pca",
        "PCA",
        "Rotates to uncorrelated directions and drops those with the least variance.",
        numbers.PrincipalComponents,
        (Param("keep", "Share of variance kept", 0.95, 0.1, 1.0),),
        effort=2e-7,
    ),
    StepEntry(
        "surprise",
        "Categories by their surprise",
        "Replaces the 0/1 columns of a text feature with one number, which is higher for a rarer category.",
        Surprise,
    ),
    StepEntry(
        "within-category",
        "Compare within categories",
        "Where a number depends on a category, adds how far it lies from what is usual for that category.",
        WithinCategory,
        effort=2e-7,
    ),
    StepEntry(
        "within-group",
        "Within a group",
        "Measures each number against its own card, machine or store. It needs a group column.",
        WithinGroup,
        effort=3e-7,
    ),
    StepEntry(
        "usual-for-time",
        "Usual for the hour and weekday",
        "Takes away what is usual at that hour and on that day. It needs a column of dates.",
        UsualForTime,
        effort=1e-7,
    ),
    StepEntry(
        "windows",
        "Trailing windows",
        "Adds each number's change, and its level and spread over the last rows. It needs a time column.",
        TrailingWindows,
        (
            Param(
                "longest", "Longest window, in rows", 24, 6, 1536, help="The windows have 6, 24, 96, 384 or 1,536 rows."
            ),
        ),
        effort=2e-6,
    ),
)
