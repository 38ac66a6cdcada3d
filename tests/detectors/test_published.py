"""ROC-AUC against the table of Livernoche and others (arXiv 2305.18593)."""

import numpy as np
import pandas as pd
import pytest

import adlab


@pytest.fixture
def distance(shared):
    published = pd.read_csv(shared / "published-roc-auc.csv")
    figures = published.set_index([published["detector"].str.lower().str.removesuffix("-c"), "dataset"])["roc_auc"]

    def measure(detector, seeds=(0,), datasets=None):
        def one(name):
            data = adlab.load(next((shared / "adbench").glob(f"*_{name}.npz")))
            areas = [adlab.run(data, detector=detector, split="dte-paper", seed=seed).test.roc_auc for seed in seeds]
            return abs(np.mean(areas) - figures[detector, name])

        return np.array([one(name) for name in datasets or published["dataset"].unique()])

    return measure


@pytest.mark.parametrize("detector", ["knn", "lof", "ocsvm"])
def test_exact_detectors_match_on_all_ten_sets(distance, detector):
    assert (distance(detector) <= 0.001).sum() == 10


@pytest.mark.slow
def test_isolation_forest_matches_on_eight(distance):
    assert (distance("iforest", range(5)) <= 0.03).sum() >= 8


@pytest.mark.slow
@pytest.mark.parametrize("detector, seeds", [("goad", range(3)), ("dte", [0])])
def test_neural_detectors_come_close(distance, detector, seeds):
    pytest.importorskip("torch")
    assert distance(detector, seeds, ["cardio", "vowels", "yeast", "fault"]).max() <= 0.05
