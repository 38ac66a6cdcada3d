import numpy as np

from adlab.studies.features import profile


def test_classes_that_lie_apart_do_not_overlap():
    found = profile("x", np.repeat([0.0, 1, 9], 10), np.repeat([0, 0, 1], 10))
    assert found.overlap == 0 and found.tallest == 1


def test_a_lone_anomaly_gives_no_overlap_and_does_not_flatten_the_normal_rows():
    found = profile("x", np.append(np.arange(20.0), 7), np.append(np.zeros(20, int), 1))
    assert found.overlap is None and found.tallest == 1 / 20
