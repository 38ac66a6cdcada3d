import re
from itertools import combinations, product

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
from adlab.charts.ranks import critical_difference, ranks_as_rows
from adlab.teaching.lessons.facts import of_ranking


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
    pairs = ranking.pairs[["Detector", "Against"]].to_numpy()
    p = [exact_wilcoxon((figures[a] - figures[b]).to_numpy()) for a, b in pairs]
    assert ranking.pairs["p"].tolist() == pytest.approx(p)
    assert ranking.pairs["Significant"].tolist() == multipletests(p, method="holm")[0].tolist()


@pytest.mark.slow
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
    assert ranking.verdict == (
        "On 20 datasets, a and b share the best mean rank (1.50). "
        "a does not differ significantly from b. b does not differ significantly from a."
    )
    assert ranking.place_in_words("b") == "shares place 1 of 3 with a"
    assert ranking.place_in_words("c") == "comes in place 3 of 3"
    assert (of_ranking(ranking, "b")["place"], of_ranking(ranking, "b")["leader"]) == (1, "a and b")


def joined_in_both_diagrams(ranking):
    """The pairs with dots on one line, read from what is drawn."""
    wide, narrow = critical_difference(ranking), ranks_as_rows(ranking)
    labels = [re.search("<b>(.*)</b>", note.text)[1] for note in wide.layout.annotations]
    at_x = {stem.x[2]: label for stem, label in zip(wide.data, labels, strict=False)}
    at_y = dict(zip(narrow.layout.yaxis.tickvals, narrow.layout.yaxis.ticktext, strict=True))
    found = []
    for chart, axis, names in ((wide, "x", at_x), (narrow, "y", at_y)):
        lines = [[names[dot] for dot in line[axis]] for line in chart.data if line.mode == "lines+markers"]
        found.append({frozenset(pair) for line in lines for pair in combinations(line, 2)})
    assert found[0] == found[1]
    return found[0]


def test_a_line_skips_a_detector_that_differs_from_the_leader():
    # a always beats b: p = 2 / 2¹², below 0.05 / 3. c loses nine times by a little, and wins three times by a lot, so
    # its wins have the rank sum 10 + 11 + 12 = 33, near the 39 of chance. The mean ranks are 15, 27 and 30 twelfths.
    a = np.full(12, 50.0)
    c = a + np.array([*range(-21, -12), 30, 31, 32])
    ranking = Ranking(pd.DataFrame({"a": a, "b": a - np.arange(1, 13), "c": c}))
    assert ranking.mean_ranks.to_dict() == {"a": 1.25, "b": 2.25, "c": 2.5}
    assert joined_in_both_diagrams(ranking) == {frozenset("ac"), frozenset("bc")}
    assert ranking.verdict.endswith("a has the best mean rank (1.25), but does not differ significantly from c.")


@pytest.mark.slow
@pytest.mark.parametrize("steps, metric", list(product(["standard", "none"], results.METRICS)))
def test_the_sentence_the_diagram_and_the_table_agree_in_every_slice(steps, metric):
    table = slices.described(results.stored()).query("steps == @steps")
    cuts = [(facet, value) for facet in slices.FACETS for value in slices.slice_values(table, facet)]
    rankings = [slices.ranking(table, slices.USUAL, metric, *cut) for cut in [(None, ""), *cuts]]
    for ranking in [*rankings, slices.ranking(table, slices.figure_1_names(table), metric)]:
        joined, verdict = joined_in_both_diagrams(ranking), ranking.verdict
        alike = ranking.pairs.query("not Significant")[["Detector", "Against"]].to_numpy()
        assert joined == set(map(frozenset, alike))
        leaders = re.split(", | and ", re.search(", (.*) (has|share) the best", verdict)[1])
        assert set(leaders) == set(ranking.mean_ranks.nsmallest(1, keep="all").index)
        if "too few" in verdict:
            assert len(alike) == len(ranking.pairs)
            continue
        for leader, named in zip(leaders, re.findall(r"significantly from (.*?)\.", verdict), strict=True):
            said = {frozenset((leader, name)) for name in re.split(", | and ", named) if name != "all the others"}
            assert said == {pair for pair in joined if leader in pair}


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


@pytest.mark.slow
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
