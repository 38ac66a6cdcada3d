import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.datasets.bundled import BUNDLED
from adlab.experiment.queue import ORDINARY, SLOW, is_heavy, queue_for

BASE = adlab.run("blob").experiment


def test_the_real_size_of_the_work_decides():
    long = adlab.load("blob:rows=400000")
    assert not is_heavy(BASE, long) and is_heavy(BASE.but(detector="eif:trees=1000"), long)
    assert is_heavy(BASE.but(detector="ensemble:members=gaussian+knn"), long)
    codes = pd.DataFrame(np.random.default_rng(0).integers(20, size=(20_000, 45))).add_prefix("c")
    assert not is_heavy(BASE, adlab.Dataset("numbers", codes, codes.astype(float), np.zeros(20_000)))
    assert is_heavy(BASE, adlab.Dataset("categories", codes, codes.astype("str"), np.zeros(20_000)))


def test_a_study_counts_as_the_sum_of_its_fits():
    forest, data = BASE.but(detector="iforest"), adlab.load("wine")
    assert queue_for([forest] * 30, data) is ORDINARY and queue_for([forest] * 1000, data) is SLOW


@pytest.mark.parametrize("entry", BUNDLED, ids=lambda entry: entry.key)
def test_the_first_view_of_a_bundled_table_never_queues(entry):
    assert not is_heavy(BASE, adlab.load(entry.key))


@pytest.mark.parametrize(
    "change, message",
    [
        ({"seed": -1}, "“seed” must be at least 0."),
        ({"seed": "x"}, "“seed” must be a whole number."),
        ({"steps": ["log"] * 13}, "“steps” may have at most 12 items."),
        ({"costs": {"prevalence": 1}}, "“costs.prevalence” must be below 1"),
    ],
)
def test_a_refused_setting_is_named_in_a_plain_sentence(change, message):
    with pytest.raises(adlab.AdlabError, match=f"^The experiment's setting {message}"):
        BASE.but(**change)
