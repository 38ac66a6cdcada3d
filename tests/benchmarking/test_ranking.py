from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2
from statsmodels.stats.multitest import multipletests

import adlab
from adlab.benchmarking import results, slices
from adlab.benchmarking.ranking import Ranking, holm


@pytest.fixture(scope="module")
def stored():
    return slices.described(results.stored()).query("steps == 'standard'")


def exact_wilcoxon(differences):
    ranks = np.abs(differences).argsort().argsort() + 1
    sums = np.array(list(product([0, 1], repeat=len(ranks)))) @ ranks
    return min(1, 2 * np.mean(sums <= min(ranks[differences > 0].sum(), ranks[differences < 0].sum())))


@pytest.mark.parametrize("seed", range(5))
def test_ranks_and_tests_equal_the_textbook_formulas_in_any_order(seed):
    rng, n, k = np.random.default_rng(seed), 12, 4
    figures = pd.DataFrame(rng.normal([0, 0.3, 1.5, 3], 1, (n, k)), columns=list("abcd"))
    ranking = Ranking(figures.iloc[rng.permutation(n), rng.permutation(k)])
    ranks = (1 + (figures.to_numpy()[:, None, :] > figures.to_numpy()[:, :, None]).sum(axis=2)).mean(axis=0)
    assert ranking.mean_ranks[list("abcd")].to_numpy() == pytest.approx(ranks)
    assert ranking.friedman_p == pytest.approx(
        chi2.sf(12 * n / (k * (k + 1)) * np.sum((ranks - (k + 1) / 2) ** 2), k - 1)
    )
    p = [exact_wilcoxon((figures[a] - figures[b]).to_numpy()) for a, b in ranking.pairs[["Ahead", "Behind"]].to_numpy()]
    assert ranking.pairs["p"].tolist() == pytest.approx(p)
    assert ranking.pairs["Significant"].tolist() == multipletests(p, method="holm")[0].tolist()


@settings(max_examples=25)  # statsmodels collects garbage on every call
@given(st.lists(st.floats(0, 0.06), min_size=1, max_size=10))
def test_holm_equals_statsmodels(p):
    assert holm(np.array(p)).tolist() == multipletests(p, method="holm")[0].tolist()


def test_six_detectors_on_nine_datasets_are_too_few():
    ranking = Ranking(pd.DataFrame(np.arange(6) * np.arange(1, 10)[:, None], columns=list("abcdef")))
    assert "too few datasets" in ranking.verdict and ranking.groups == [list("fedcba")]


def test_ties_share_a_rank_and_groups_join_what_does_not_differ():
    noise = np.random.default_rng(0).random(20)
    ranking = Ranking(pd.DataFrame({"a": 2 + noise, "b": 2 + noise, "c": noise / 2}))
    assert ranking.mean_ranks.tolist() == [1.5, 1.5, 3] and ranking.groups == [["a", "b"]]


def test_the_stored_results_cover_every_set_and_detector(stored):
    real = stored[stored["anomaly_type"] == "real"]
    assert real.groupby(["name", "dataset"]).size().value_counts().to_dict() == {3: 17 * 43}


def test_the_order_of_result_rows_does_not_matter(stored):
    first, second = (
        slices.ranking(table, slices.USUAL, "roc_auc") for table in (stored, stored.sample(frac=1, random_state=0))
    )
    assert first.pairs.equals(second.pairs) and first.friedman_p == second.friedman_p


def test_lof_overtakes_knn_on_local_anomalies(stored):
    found = slices.reversals(stored, slices.USUAL, "roc_auc")
    assert len(found.query("Slice == 'local' and `Ahead here` == 'LOF' and `Ahead overall` == 'kNN'")) == 1


@pytest.mark.parametrize("file, kind", [("14_glass", "real"), ("29_Pima", "real"), ("39_vertebral", "dependency")])
def test_a_sample_of_the_stored_results_recomputes(shared, file, kind):
    options = {"anomaly_types": [kind], "max_rows": 10_000 if kind == "real" else 1000, "seeds": [1], "jobs": 1}
    fresh = adlab.benchmark(
        [shared / "adbench" / f"{file}.npz"], detectors=["gaussian", "knn", "iforest", "ecod"], **options
    )
    both = fresh.merge(
        results.stored(), on=["dataset", "anomaly_type", "split", "steps", "detector", "seed", "data_digest"]
    )
    assert len(both) == 4 and both["roc_auc_x"].tolist() == pytest.approx(both["roc_auc_y"].tolist(), abs=1e-6)
