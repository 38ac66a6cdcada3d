"""Units, lone rows and flat signals do not hide an anomaly."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.detectors import DETECTORS

FAULTS = Path(__file__).parent / "faults"


def scores(key, X, **params):
    return DETECTORS[key].train(X, params, seed=0).score(X)


@pytest.mark.parametrize(
    "file, options, row",
    [
        ("gmm-lone-outlier", {"detector": "gmm"}, 5),
        ("lof-flat-signal", {"detector": "lof"}, 30),
        ("tiny-unit", {"detector": "gaussian", "steps": "none"}, 5),
    ],
)
def test_the_odd_row_is_first_and_flagged(file, options, row):
    result = adlab.run(pd.read_csv(FAULTS / f"{file}.csv"), **options)
    assert result.scores.argmax() == row and result.flagged[row]


@pytest.mark.parametrize("key", ["hbos", "iforest", "gaussian"])
@pytest.mark.parametrize("unit, offset", [(1e-12, 0), (1e-5, 0), (1e5, 0), (1e12, 0), (1, 1.7e9), (1e3, -1e12)])
def test_a_columns_unit_and_offset_do_not_matter(key, unit, offset):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=200), rng.integers(0, 11, 200), rng.exponential(size=200)])
    usual = scores(key, X)
    for changed in np.eye(3, dtype=bool):
        other = scores(key, np.where(changed, X * unit + offset, X))
        assert other - other.min() == pytest.approx(usual - usual.min(), abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_several_lone_rows_lead_the_mixtures_ranking(seed):
    X = np.random.default_rng(seed).normal(size=(200, 3))
    X[:3] = [[90, 0, 0], [90, 0, 0], [0, -70, 0]]
    assert set(np.argsort(scores("gmm", X))[-3:]) == {0, 1, 2}


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_lof_finds_glitches_in_a_signal_with_two_levels(unit):
    found = scores("lof", np.array([0] * 50 + [55] * 50 + [51, 3])[:, None] * float(unit))
    assert found[100:].min() > 2 * found[:100].max()


@pytest.mark.parametrize("steps, advice", [("standard", "another detector"), ("none", "Standardise")])
def test_advice_on_flat_scores_names_no_step_that_is_on(steps, advice):
    result = adlab.run(np.tile([[0.0], [1.0]], (30, 1)), detector="knn", steps=steps)
    assert any("flat" in note and advice in note for note in result.notes)


def test_pca_says_when_it_ranks_as_the_multivariate_gaussian():
    X = np.random.default_rng(0).normal(size=(100, 4))
    assert np.array_equal(scores("pca", X).argsort(), scores("multivariate-gaussian", X).argsort())
    assert "multivariate Gaussian" in DETECTORS["pca"].train(X, {}, 0).notes[0]
    assert not DETECTORS["pca"].train(X, {"skip": 1}, 0).notes


@pytest.mark.parametrize("bins", [3, 10, 100])
def test_hbos_equals_pyods_on_standardised_columns(bins):
    from pyod.models.hbos import HBOS

    rng = np.random.default_rng(bins)
    train = rng.exponential(size=(300, 4))
    train, new = (train - train.mean(axis=0)) / train.std(axis=0), rng.normal(0, 4, size=(500, 4))
    ours = DETECTORS["hbos"].train(train, {"bins": bins}, seed=0).score(new)
    assert ours == pytest.approx(HBOS(n_bins=bins).fit(train).decision_function(new))
