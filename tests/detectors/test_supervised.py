import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

import adlab
from adlab.choosing.changes import with_detector
from adlab.choosing.presets import from_preset
from adlab.detectors import DETECTORS


def test_new_rows_get_the_forests_vote_and_training_rows_are_not_known_by_heart():
    rng = np.random.default_rng(0)
    X, new, labels = rng.normal(size=(300, 4)), rng.normal(size=(20, 4)), rng.integers(0, 2, 300)
    trained = DETECTORS["supervised"].train(X, {"trees": 40}, 1, labels)
    forest = RandomForestClassifier(40, criterion="entropy", random_state=1).fit(X, labels)
    np.testing.assert_allclose(trained.score(new), forest.predict_proba(new)[:, 1])
    assert abs(np.corrcoef(trained.score(X), labels)[0, 1]) < 0.2


@pytest.mark.parametrize("preset", ["chapter", "recommended"])
def test_it_keeps_the_training_anomalies_and_the_same_held_out_rows(preset):
    usual, ours = (adlab.run("wisconsin", preset=preset, detector=key) for key in ("gaussian", "supervised"))
    assert np.array_equal(usual.fit.split.test, ours.fit.split.test)
    assert sum(map(len, ours.fit.split.named.values())) == len(ours.data)
    start = from_preset(preset, ours.data, "wisconsin")
    there = with_detector(start, ours.data, "supervised")
    assert there.split == ours.experiment.split and there.preset == preset
    assert with_detector(there, ours.data, "gaussian") == start


def test_it_refuses_training_rows_without_anomalies():
    with pytest.raises(adlab.AdlabError, match="needs labelled anomalies"):
        adlab.run("wisconsin", detector="supervised", split="normal-only")
    with pytest.raises(adlab.AdlabError, match="needs labelled anomalies"):
        adlab.run(adlab.load("wisconsin").features, detector="supervised")
