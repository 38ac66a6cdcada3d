"""What every entry of the catalogue promises."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from adlab.core.errors import AdlabError
from adlab.detectors import DETECTORS

RNG = np.random.default_rng(0)
TRAIN = RNG.normal(size=(200, 4))
ROWS = np.vstack([RNG.normal(size=(30, 4)) * 0.5, TRAIN[:5], [[9, -9, 9, 9]]])
FRESH, FAR = RNG.normal(size=(100, 4)), RNG.choice([-9.0, 9.0], (12, 4))
AWKWARD = {
    "constant column": np.column_stack([TRAIN[:60], np.full(60, 0.1)]),
    "all constant": np.ones((60, 3)),
    "duplicates": np.repeat(TRAIN[:3], 30, axis=0),
    "five rows": TRAIN[:5],
    "more columns than rows": RNG.normal(size=(25, 40)),
    "one column": TRAIN[:60, :1],
    "huge": TRAIN[:60] * 1e200,
}
TOO_FEW = "needs at least \\d+ training rows"
REFUSALS = {
    "five rows": dict.fromkeys(["knn", "lof", "ensemble"], TOO_FEW),
    "all constant": {"lof": TOO_FEW, "deep-svdd": "cannot handle this data"},
    "huge": dict.fromkeys(["gaussian", "multivariate-gaussian", "gmm", "dagmm", "goad", "dte", "ensemble"], "overflows")
    | dict.fromkeys(["knn", "lof", "ocsvm", "deep-svdd"], "Try a scaling step"),
}


@pytest.fixture(params=[entry.key for entry in DETECTORS if not (entry.supervised or not entry.takes_steps)])
def key(request):
    return request.param


@pytest.fixture
def train(key):
    entry = DETECTORS[key]
    if not entry.available:
        pytest.skip("needs torch")

    def trained(X, epochs=2):
        return entry.train(X, {"epochs": min(epochs, entry.param("epochs").default)} if entry.neural else {}, seed=3)

    return trained


def test_an_obvious_outlier_outranks_typical_rows(train):
    trained = train(TRAIN, epochs=40)
    typical, far = trained.score(FRESH), trained.score(FAR)
    assert np.isfinite(typical).all() and np.isfinite(far).all()
    assert far.min() > np.quantile(typical, 0.95)


def test_scores_repeat_with_the_seed_and_integers_score_as_floats(train):
    whole, rows = (TRAIN * 10).astype(int), (ROWS * 10).astype(int)
    assert np.array_equal(train(whole).score(rows), train(whole.astype(float)).score(rows.astype(float)))


@pytest.mark.parametrize("width", [1, 6], ids=["narrow", "wide"])
def test_a_row_scores_the_same_alone_in_a_batch_and_from_threads(train, width):
    trained, rows = train(np.tile(TRAIN, width)), np.tile(ROWS, width)[-12:]
    together = trained.score(rows)
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(trained.score, rows[:, None])))
    np.testing.assert_allclose(alone, together, rtol=1e-8)
    np.testing.assert_allclose(trained.score(np.repeat(rows, 20, axis=0))[::20], together, rtol=1e-8)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_finite_scores_or_the_expected_refusal(train, key, case):
    X = AWKWARD[case]
    if refusal := REFUSALS.get(case, {}).get(key):
        with pytest.raises(AdlabError, match=refusal):
            train(X).score(np.vstack([X, X[:1] + 1]))
    else:
        scores = train(X).score(np.vstack([X, X[:1] + 1]))
        assert scores.shape == (len(X) + 1,) and np.isfinite(scores).all()


@pytest.mark.parametrize("entry", list(DETECTORS), ids=DETECTORS.keys())
def test_each_says_how_it_thinks_and_where_it_fails(entry):
    assert entry.summary.endswith(".") and entry.fails.endswith(".")
    assert all(param.check(param.default) == param.default for param in entry.params)
