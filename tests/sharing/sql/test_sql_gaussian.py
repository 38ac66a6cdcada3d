from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab import AdlabError
from adlab.evaluation.thresholds import Threshold
from tests.language.random_rules import random_case

STEPS = [
    *("none", "standard", "minmax", "robust", "log,standard", "soft-scale", "yeo-johnson", "chapter-log,row-minmax"),
    *("standard,pca", "standard,surprise", "soft-scale,surprise,within-category"),
]


@pytest.fixture(scope="module")
def frame():
    """With missing cells, a missing code, over 20 categories, and categories that only anomalies have."""
    rng = np.random.default_rng(0)
    odd, kind = np.arange(400) % 10 == 0, rng.choice(["Small", "Large", "Ölig"], 400)
    columns = {
        "Weight": rng.normal(np.where(kind == "Large", 50, 10), 1 + 3 * odd),
        "Count": np.where(rng.random(400) < 0.05, -999, rng.poisson(3 + 4 * odd)),
        "Tilt": np.where(rng.random(400) < 0.1, np.nan, rng.normal(size=400)),
        "Trace": rng.lognormal(size=400) * 1e-13,
        "Kind": pd.Series(np.where(np.arange(400) % 50, kind, "New")).mask(rng.random(400) < 0.05),
        "Shop": [f"shop {number}" for number in rng.geometric(0.12, 400)],
    }
    return pd.DataFrame(columns | {"Label": odd * 1})


def run(frame, **options):
    roles = dict.fromkeys(frame, "feature") | {"Label": "label"}
    return adlab.run(frame, roles=roles, missing_codes=[-999], preset="recommended", **options)


def at(result, score):
    return replace(result, fixed_line=Threshold(float(score), str(score)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "detector"),
    [
        *((steps, "gaussian") for steps in STEPS),
        *((steps, "gaussian:combine=mean") for steps in ("standard", "chapter-log,row-minmax")),
        *((steps, "multivariate-gaussian") for steps in ("none", "standard,surprise,within-category")),
    ],
)
def test_each_step_with_the_threshold_on_a_score_and_just_below_it(agrees, frame, steps, detector):
    frame = frame.drop(columns="Trace") if steps == "yeo-johnson" or "mean" in detector else frame
    knowledge = {"columns": "Ratio = Weight / Count", "only_high": "Weight", "only_low": "Tilt", "where": "Weight > 8"}
    result = run(frame, steps=steps, detector=detector, **knowledge)
    score = np.quantile(result.scores[result.data.kept], 0.6, method="lower")
    on, below = (agrees(frame, at(result, each))["flagged"].sum() for each in (score, np.nextafter(score, -np.inf)))
    assert 0 < on < below


@pytest.mark.parametrize(
    ("data", "preset"), [("wisconsin", "chapter"), ("wisconsin", "recommended"), ("hypothyroid", "recommended")]
)
def test_the_presets(agrees, data, preset):
    result = adlab.run(data, preset=preset)
    assert agrees(result.data.table, result)["flagged"].nunique() == 2


def test_awkward_tables(agrees):
    for seed in range(6):
        case = random_case(seed)
        agrees(case.frame, adlab.run(case.data, preset="recommended", **case.options))


@pytest.mark.slow
def test_a_wide_table(agrees):
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 200))).add_prefix("x")
    result = adlab.run(frame, preset="chapter", rule="contamination:share=0.3")
    assert agrees(frame, result)["flagged"].any()


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"detector": "knn"}, "“kNN”"), ({"detector": "pca"}, "“PCA”"), ({"steps": "rank-normal"}, "“Rank to normal”")],
)
def test_a_refusal_names_its_cause_and_offers_the_short_rule(frame, options, cause):
    with pytest.raises(AdlabError, match=f"{cause} cannot be written as SQL.*short-rule"):
        adlab.sql(run(frame, **options))


def test_a_step_that_needs_other_rows_is_refused():
    with pytest.raises(AdlabError, match="“Within a group” cannot be written as SQL"):
        adlab.sql(adlab.run("cards", detector="gaussian", steps="within-group"))


def test_scores_that_differ_only_by_rounding_are_not_split():
    frame = pd.DataFrame({"x": [0.1, 0.2, -0.3, 0.5, 2.0, 2.0 + 2e-15, 0.0, 0.4]})
    result = adlab.run(frame, detector="gaussian", steps="none")
    with pytest.raises(AdlabError, match="differ only by rounding"):
        adlab.sql(at(result, result.scores[4]))
