import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

import adlab
from adlab.explanation.inside import parts_of

WITH_PARTS = ["gaussian", "gaussian:combine=mean", "multivariate-gaussian", "iforest", "knn", "lof", "quantiles"]


@pytest.mark.parametrize("dataset", ["wisconsin", "hypothyroid", "annulus", "water-flow"])
@pytest.mark.parametrize("detector", WITH_PARTS)
def test_the_parts_recombine_to_the_detectors_score(dataset, detector):
    fit = adlab.run(dataset, detector=detector).fit
    for row in (0, 17, fit.scores.argmax(), fit.scores.argmin()):
        parts = parts_of(fit, fit.prepared.coded[row])
        assert parts.score == pytest.approx(fit.scores[row], rel=1e-6)
        assert parts.formula[-1].endswith(f"= {fit.scale.text(fit.scores[row], 3)}") or fit.scores[row] >= 100


def test_the_bells_and_the_ellipse_are_scipys():
    fit = adlab.run("correlated", steps="none").fit
    train, row = fit.preparation.prepared_train, fit.prepared.coded[5]
    assert parts_of(fit, row).log_densities == pytest.approx(norm(train.mean(axis=0), train.std(axis=0)).logpdf(row))
    ellipse = parts_of(adlab.run("correlated", steps="none", detector="multivariate-gaussian").fit, row)
    density = multivariate_normal(train.mean(axis=0), np.cov(train.T, bias=True)).pdf
    assert density(ellipse.outline()[:, np.argsort(ellipse.pair)]) == pytest.approx(density(row), rel=1e-3)


def test_the_named_neighbours_lie_at_the_distances_shown():
    fit = adlab.run("wisconsin", steps="none", detector="lof").fit
    parts = parts_of(fit, fit.prepared.coded[3])
    assert np.linalg.norm(fit.prepared.coded[parts.rows] - fit.prepared.coded[3], axis=1) == pytest.approx(
        parts.distances
    )
    assert len(set(parts.rows)) == 20


def test_each_cut_holds_for_the_row_in_the_tables_own_units():
    fit = adlab.run("units", detector="iforest").fit
    row = fit.prepared.coded[fit.split.train[0]]
    cuts = [cut for tree in range(20) for cut in parts_of(fit, row).cuts(tree)]
    assert cuts and all((row[cut.column] > cut.at) == cut.is_above for cut in cuts)
