import numpy as np
import pandas as pd
import pytest

from adlab.detectors import DETECTORS
from adlab.preprocessing import STEPS, Preparation
from adlab.preprocessing.categories import surprises


def prepare(train, *steps):
    return Preparation(train, [(STEPS[key], {}) for key in steps])


def scores_from_commonest_to_unseen(detector, seed, *steps):
    rng = np.random.default_rng(seed)
    counts = np.unique(rng.geometric(0.02, rng.integers(3, 9)) ** 2 // 40 + 1)[::-1]
    counts[0] += 50
    names = [f"kind {i}" for i in range(len(counts))]
    train = pd.DataFrame({"kind": rng.permutation(np.repeat(names, counts)), "size": 0.0})
    preparation, entry = prepare(train, *steps), DETECTORS[detector]
    new = preparation.code(pd.DataFrame({"kind": [*names, "unseen"], "size": 0.0}))
    return entry.train(preparation.prepared_train, entry.complete({}), 0).score(preparation.transform(new))


@pytest.mark.parametrize("seed", range(20))
def test_surprise_never_falls_with_rarity(seed):
    codes = np.unique(np.random.default_rng(seed).zipf(1.2 + seed / 10, 300), return_inverse=True)[1]
    table = surprises(codes)
    assert np.all(np.diff(table[np.argsort(-np.bincount(codes))]) >= 0) and table[-1] > table[:-1].max()


@pytest.mark.parametrize("detector", ["gaussian", "knn"])
def test_a_rarer_value_never_scores_lower(detector):
    for seed in range(8):
        assert np.all(np.diff(scores_from_commonest_to_unseen(detector, seed, "surprise")) >= -1e-9)


@pytest.mark.parametrize("steps", [(), ("surprise",)])
@pytest.mark.parametrize("detector", ["gaussian", "knn"])
def test_an_unseen_value_scores_highest(detector, steps):
    for seed in range(8):
        scores = scores_from_commonest_to_unseen(detector, seed, *steps)
        assert scores[-1] >= scores.max() - 1e-9


def test_a_number_is_compared_within_the_category_that_it_depends_on():
    rng = np.random.default_rng(0)
    train = pd.DataFrame({"size": ["small", "large"] * 50, "amps": np.tile([100, 400], 50) + rng.normal(0, 5, 100)})
    preparation = prepare(
        train.assign(noise=rng.normal(size=100), empty=pd.Series(dtype="str")), "surprise", "within-category"
    )
    assert preparation.names[-2:] == ["Surprise of empty", "amps for its size"]
    new = {"size": ["small", "large", "new", None, "small"], "amps": [400, 400, 400, 100, np.nan]}
    coded = preparation.code(pd.DataFrame(new).assign(noise=0.0, empty="x"))
    odd, usual, *unknown = preparation.transform(coded)[:, -1]
    assert odd > 6 and abs(usual) < 1 and unknown == [0, 0, 0]
