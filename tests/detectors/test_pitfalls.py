"""Inputs on which library detectors go wrong, each with the right answer."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

import adlab
from adlab.detectors import DETECTORS
from adlab.explanation.reasons import Explainer

RNG = np.random.default_rng(1)
CLOUD, NEW = RNG.normal(size=(300, 10)), RNG.normal(size=(40, 10))


def train(key, X, **params):
    return DETECTORS[key].train(np.asarray(X), params, seed=0)


def column(*values):
    return np.array(values, float).reshape(-1, 1)


def test_ecod_depends_on_the_training_rows_alone():
    ecod = train("ecod", column(*range(1, 21)))
    assert ecod.score(column(100))[0] == pytest.approx(3.04, abs=0.005)
    assert ecod.score(column(*[100] * 20)) == pytest.approx(np.log(21))


def test_pca_ranks_a_point_off_the_line_first():
    line = np.linspace(-3, 3, 100)[:, None] * [1, 1]
    pca = train("pca", line)
    assert pca.score(np.array([[0.5, -0.5]]))[0] > pca.score(line).max()


def test_duplicates_do_not_blow_up_lof_and_are_announced():
    X = column(*[0] * 25, *np.linspace(0.1, 5, 50), 100)
    lof = train("lof", X)
    scores = lof.score(X)
    assert scores.argmax() == 75 and scores[25] < 10 and "duplicate" in lof.notes[0]


@pytest.mark.parametrize("key", ["knn", "lof"])
def test_too_few_neighbours_are_refused_in_plain_words(key):
    with pytest.raises(adlab.AdlabError, match=r"needs at least \d+ training rows, and there are 4"):
        train(key, CLOUD[:4])


def test_gmm_scores_an_integer_as_its_float():
    gmm = train("gmm", CLOUD[:, :1] * 3)
    assert gmm.score(np.array([[1]])) == gmm.score(np.array([[1.0]]))


@pytest.mark.parametrize("copies", [1, 3], ids=["tree", "brute force"])
def test_a_row_is_not_its_own_neighbour_and_scores_equal_scikit_learns(copies):
    X, new = np.tile(CLOUD, copies), np.tile(NEW, copies)
    index, reference = NearestNeighbors(n_neighbors=5).fit(X), LocalOutlierFactor(novelty=True).fit(X)
    assert train("knn", X).score(X) == pytest.approx(index.kneighbors()[0][:, -1])
    assert train("knn", X).score(new) == pytest.approx(index.kneighbors(new)[0][:, -1])
    assert train("lof", X).score(X) == pytest.approx(-reference.negative_outlier_factor_)
    assert train("lof", X).score(new) == pytest.approx(-reference.score_samples(new))


@pytest.mark.parametrize("key", ["iforest", "ecod", "hbos"])
@pytest.mark.parametrize("column, value", [(3, 1e6), (10, 500)])
def test_a_value_outside_the_training_range_is_pointed_out(key, column, value):
    result = adlab.run(np.column_stack([CLOUD, np.full(300, 5.0)]), detector=key)
    row = np.append(np.zeros(10), 5)
    assert not Explainer(result.fit).range_warning(row)
    row[column] = value
    assert f"Outside the training range: Column {column + 1} " in Explainer(result.fit).range_warning(row)


@pytest.mark.parametrize("X", [CLOUD * 1000, np.column_stack([CLOUD, 1.7e9 + RNG.permutation(300) * 1e5])])
def test_large_values_are_standardised_by_default_and_flat_scores_are_announced(X):
    assert not adlab.run(X, detector="ocsvm").notes
    assert any("flat" in note for note in adlab.run(X, detector="ocsvm", steps="none", split="unsupervised").notes)


def test_a_product_of_many_small_densities_does_not_vanish():
    result = adlab.run(RNG.normal(0, 1000, (200, 100)), steps="none")
    assert len(np.unique(result.scores)) == 200 and "e-3" in result.line.text
    assert result.fit.scale.parse(result.line.text) == pytest.approx(result.line.score, abs=1e-3)


def test_the_multivariate_gaussian_takes_constant_summed_and_unlike_columns():
    X = np.column_stack([np.full(300, 0.1), CLOUD[:, 0] * 1e6, CLOUD[:, 1], CLOUD[:, 2], CLOUD[:, 1] + CLOUD[:, 2]])
    model = train("multivariate-gaussian", X)
    assert model.score(X[:1] + np.array([0, 0, 0, 0, 0.1]))[0] > model.score(X).max()
    assert model.score(X[:1] + np.array([1e-16, 0, 0, 0, 0])) == pytest.approx(model.score(X[:1]))


def test_the_gaussians_equal_scipys_densities():
    each = stats.norm.pdf(NEW, CLOUD.mean(axis=0), CLOUD.std(axis=0))
    joint = stats.multivariate_normal(CLOUD.mean(axis=0), np.cov(CLOUD.T, bias=True))
    assert np.exp(-train("gaussian", CLOUD).score(NEW)) == pytest.approx(each.prod(axis=1))
    assert np.exp(-train("gaussian", CLOUD, combine="mean").score(NEW)) == pytest.approx(each.mean(axis=1))
    assert -train("multivariate-gaussian", CLOUD).score(NEW) == pytest.approx(joint.logpdf(NEW), rel=1e-5)


def test_quantiles_counts_values_strictly_outside():
    quantiles = train("quantiles", np.arange(101.0)[:, None] * [1, 1])
    assert quantiles.score(np.array([[5, 95], [4.9, 95], [0, 96]])).tolist() == [0, 0.5, 1]


@pytest.mark.parametrize("combine, join", [("mean", np.mean), ("maximum", np.max)])
def test_an_ensemble_joins_scores_standardised_on_the_training_rows(combine, join):
    members = [train(key, CLOUD) for key in ("gaussian", "knn")]
    standard = [(each.score(NEW) - each.score(CLOUD).mean()) / each.score(CLOUD).std() for each in members]
    assert train("ensemble", CLOUD, members="gaussian+knn", combine=combine).score(NEW) == pytest.approx(
        join(standard, 0)
    )


def test_a_quadratic_detector_says_that_it_sampled():
    assert "sample of 10,000 of the 10,001" in train("knn", RNG.normal(size=(10_001, 2))).notes[0]


def test_a_users_own_detector_points_the_right_way():
    from pyod.models.knn import KNN

    table = pd.DataFrame(np.vstack([CLOUD, np.full(10, 9)]))
    for own in (KNN(), LocalOutlierFactor(novelty=True)):
        assert adlab.run(table, detector=own).scores.argmax() == 300
    with pytest.raises(adlab.AdlabError, match="novelty=True"):
        adlab.run(table, detector=LocalOutlierFactor())
